"""Each folder includes only what docs/internals/architecture.md allows it."""

import fnmatch
import re

import pytest

import support
from support import ROOT

C11 = [f"<{name}.h>" for name in """assert ctype errno float inttypes limits locale math setjmp
       stdalign stdarg stdbool stddef stdint stdio stdlib stdnoreturn string time""".split()]
SPIRV_HEADERS = "<spirv/unified1/*>"
PUBLIC = ["mimg/mimg.h", "translate/spv2mimg*.h"]
FACTS = ["spirv/access.h", "spirv/problem.h", "analysis/analysis.h", "analysis/facts.h",
         "analysis/paths.h"]
PROGRAM = [*C11, "<getopt.h>", "<stdatomic.h>", "support/*", "report/*", "cli/os/*",
           "cli/input/*"]
# What a folder may include besides its own files, directly or through another header.
ALLOWED = {
    "mimg": ["<stdbool.h>", "<stddef.h>", "<stdint.h>", "<string.h>"],
    "support": C11,
    "spirv": [*C11, "support/*", SPIRV_HEADERS, "generated/grammar.inc"],
    "analysis": [*C11, "support/*", "spirv/*", SPIRV_HEADERS],
    "translate": [*C11, "support/*", "mimg/mimg.h", *FACTS],
    "report": [*C11, "support/*", *PUBLIC, "generated/page_*.inc"],
    "cli/os": ["<*>", "support/*"],
    "cli/input": [*PROGRAM, *PUBLIC],
    "cli/mimg": [*PROGRAM, "mimg/mimg.h"],
    "cli/glslang": ["<stdint.h>"],
    "cli/spv2mimg/containers": [*PROGRAM, *PUBLIC, SPIRV_HEADERS, "<zlib.h>", "<cJSON.h>",
                                "cli/spv2mimg/message.h"],
    "cli/spv2mimg": [*PROGRAM, *PUBLIC, SPIRV_HEADERS, "cli/glslang/protocol.h"],
}
# The C library's ways to a file, a terminal or the process.
SYSTEM_CALLS = {"fopen", "freopen", "remove", "rename", "tmpfile", "tmpnam", "system", "getenv"}
OUTPUT_AND_EXIT = {"stdin", "stdout", "stderr", "printf", "puts", "putchar", "fprintf", "fputs",
                   "fputc", "fwrite", "perror", "exit", "_Exit", "abort"}
DEVELOPMENT = ["scripts", "tests", "tools"]
LIBRARY_FOLDERS = ["mimg", "support", "spirv", "analysis", "translate"]


def read_tree():
    """Each C file of the product, without its comments."""
    return {str(path): re.sub(r"(?s)/\*.*?\*/", "", (ROOT / path).read_text())
            for path in support.project_files()
            if path.suffix in (".c", ".h", ".def") and path.parts[0] not in DEVELOPMENT}


TREE = read_tree()


def folder_of(path):
    return next((folder for folder in ALLOWED if path.startswith(f"{folder}/")), None)


def includes(tree, path):
    """Paths from the root, or <names> for the system's headers."""
    for bracket, name in re.findall(r'(?m)^\s*#\s*include\s*([<"])([^>"]+)', tree[path]):
        places = [f"{path.rpartition('/')[0]}/{name}", name, f"mimg/{name}", f"translate/{name}"]
        elsewhere = f"<{name}>" if bracket == "<" else f"generated/{name}"
        yield next((place for place in places if place in tree), elsewhere)


def forbidden_includes(tree, folder):
    """Each as the chain of files that leads to it."""
    allowed = [f"{folder}/*", *ALLOWED[folder]]
    chains = [[path] for path in tree if folder_of(path) == folder]
    seen, found = {path for (path,) in chains}, []
    while chains:
        chain = chains.pop()
        for header in includes(tree, chain[-1]):
            if not any(fnmatch.fnmatchcase(header, pattern) for pattern in allowed):
                found.append(" -> ".join([*chain, header]))
            # The headers of cli/os/ may need the system's for their types.
            elif header in tree and header not in seen and folder_of(header) != "cli/os":
                seen.add(header)
                chains.append([*chain, header])
    return sorted(found)


def test_every_file_is_in_a_layer():
    assert [path for path in TREE if not folder_of(path)] == []


@pytest.mark.parametrize("folder", ALLOWED)
def test_includes(folder):
    found = forbidden_includes(TREE, folder)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("path, header, folder", [
    ("mimg/encode.c", '"support/arena.h"', "mimg"),
    ("mimg/encode.c", "<stdlib.h>", "mimg"),
    ("support/arena.c", "<spirv/unified1/spirv.h>", "support"),
    ("spirv/module.c", '"analysis/facts.h"', "spirv"),
    ("analysis/analysis.c", "<mimg.h>", "analysis"),
    ("translate/plan.c", '"spirv/module.h"', "translate"),
    ("translate/plan.c", '"../analysis/ir/graph.h"', "translate"),
    ("analysis/facts.h", '"analysis/ir/graph.h"', "translate"),
    ("report/report.c", '"plan.h"', "report"),
    ("cli/spv2mimg/main.c", "<sys/types.h>", "cli/spv2mimg"),
])
def test_a_forbidden_include_is_found(path, header, folder):
    edited = {**TREE, path: f"#include {header}\n{TREE[path]}"}
    assert set(forbidden_includes(edited, folder)) > set(forbidden_includes(TREE, folder))


@pytest.mark.once
@pytest.mark.parametrize("folder", sorted(set(ALLOWED) - {"cli/os", "cli/glslang"}))
def test_calls_to_the_c_library(folder):
    """Only cli/os/ reaches files and the environment, and the libraries never print or exit."""
    forbidden = SYSTEM_CALLS | (OUTPUT_AND_EXIT if folder in LIBRARY_FOLDERS else set())
    objects = [f"{path.removesuffix('.c')}.o" for path in TREE
               if folder_of(path) == folder and path.endswith(".c")
               and not path.endswith("no_archives.c")]
    listed = support.run("nm", "--undefined-only", "--print-file-name", *objects,
                         cwd=support.BUILD / "objects").stdout
    found = [line for line in listed.splitlines() if line.split()[-1] in forbidden]
    assert not found, "\n".join(found)
