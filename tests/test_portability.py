"""The libraries are standard C11, for compilers that are not tested, such as MSVC."""

import re

import pytest

import support
from test_layers import LIBRARY_FOLDERS, TREE, folder_of

pytestmark = pytest.mark.once

FILES = [path for path in TREE if folder_of(path) in LIBRARY_FOLDERS]
GNU_BRANCH = re.compile(r"(?ms)^#\s*if(?:def | defined\()__GNUC__\b.*?^#\s*(?:else|elif|endif)")
EXTENSION = re.compile(r"\b(?:__\w+|max_align_t|_[A-Z_]+_SOURCE)\b")
STANDARD_NAMES = {"__cplusplus", "__VA_ARGS__", "__func__", "__FILE__", "__LINE__"}


def test_they_compile_without_posix_or_gnu_c():
    # Without GNU C, glibc spells INFINITY as a literal that overflows.
    support.run("clang", "-std=c11", "-pedantic", "-Wvla", "-Werror", "-Wno-literal-range",
                "-fgnuc-version=0", "-fsyntax-only", "-I.", "-Imimg", "-Itranslate",
                f"-I{support.BUILD}/generated", *(path for path in FILES if path.endswith(".c")),
                cwd=support.ROOT)


def test_extensions_are_only_under_ifdef_gnuc():
    """clang takes builtins and attributes in every mode. MSVC also lacks max_align_t."""
    found = [f"{path}: {name}" for path in FILES
             for name in EXTENSION.findall(GNU_BRANCH.sub("", TREE[path]))
             if name not in STANDARD_NAMES]
    assert not found, "\n".join(found)
