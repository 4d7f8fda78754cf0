"""The libraries are standard C11, for compilers that are not tested, such as MSVC."""

import re

import pytest

import support
from test_layers import LIBRARY_FOLDERS, TREE, folder_of

pytestmark = pytest.mark.once

FILES = [path for path in TREE if folder_of(path) in LIBRARY_FOLDERS]
# A branch that only a compiler with some macro of its own takes, such as __GNUC__.
COMPILER_BRANCH = re.compile(r"(?ms)^#(?:ifdef |(?:el)?if defined\()__.*?^(?=#(?:else|elif|endif))")
EXTENSION = re.compile(r"\b(?:__\w+|max_align_t|_[A-Z_]+_SOURCE)\b")
STANDARD_NAMES = {"__VA_ARGS__", "__func__", "__FILE__", "__LINE__"}


def test_they_compile_without_posix_or_gnu_c():
    # Without GNU C, glibc spells INFINITY as a literal that overflows.
    support.run("clang", "-std=c11", "-pedantic", "-Wvla", "-Werror", "-Wno-literal-range",
                "-fgnuc-version=0", "-fsyntax-only", "-I.", "-Imimg", "-Itranslate",
                f"-I{support.BUILD}/generated", *(path for path in FILES if path.endswith(".c")),
                cwd=support.ROOT)


def test_extensions_are_only_for_the_compilers_that_have_them():
    """clang takes builtins and attributes in every mode. MSVC also lacks max_align_t."""
    found = [f"{path}: {name}" for path in FILES
             for name in EXTENSION.findall(COMPILER_BRANCH.sub("", TREE[path]))
             if name not in STANDARD_NAMES]
    assert not found, "\n".join(found)
