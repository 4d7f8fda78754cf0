"""Programs built against release 1.0.0 keep working with today's shared libraries.

The folder 1.0.0 holds that release's headers, and never changes. libabigail reads the released
ABI from a library of stubs that is built from them, so the check suits any architecture.
"""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import installed
import shaders
from support import BUILD, run

pytestmark = pytest.mark.once

FOLDER = Path(__file__).parent
RELEASED = FOLDER / "1.0.0"
LIBRARIES = list(installed.HEADERS)
# The library owns these, or their first member gives their size. Callers allocate all others.
MAY_GROW = re.compile(r"mimg_target|spv2mimg_(?!spec$)\w+")
# abidiff's account of a struct that has gained members and changed in no other way.
INSERTIONS = re.compile(r"(?m)^'struct (\w+)' changed:\n  type size .*\n"
                        r"  \d+ data member insertions?:\n((?:    '.*\n)+)(?! )")
PROTOTYPE = re.compile(r"(?m)^\w[\w *]*\b\w*mimg_\w+\([^()]*\)(?=;)")


def declarations(headers, library):
    text = "".join(path.read_text() for path in sorted(headers.glob(f"{library}*.h")))
    return re.sub(r"(?s)/\*.*?\*/", "", text)


def compile_c(source, headers, output, *flags):
    run("cc", "-std=c11", "-g", f"-I{headers}", "-include", "spv2mimg_routine.h", "-o", output,
        "-x", "c", "-", "-x", "none", *flags, input=source)
    return output


def stub_library(library, headers, output):
    stubs = "".join(f"{prototype} {{ __builtin_trap(); }}\n"
                    for prototype in PROTOTYPE.findall(declarations(headers, library)))
    return compile_c(stubs, headers, output, "-shared", "-fPIC", f"-Wl,-soname,lib{library}.so.1")


def last_member_offsets(library):
    structs = ElementTree.fromstring(run("abidw", library).stdout).iter("class-decl")
    return {struct.get("name"): int(struct[-1].get("layout-offset-in-bits"))
            for struct in structs if len(struct)}


def abi_breaks(old, new):
    """What abidiff reports, other than new functions and new members at the end of a struct."""
    done = run("abidiff", "--leaf-changes-only", "--no-added-syms", "--no-show-locs",
               "--fail-no-debug-info", "--no-default-suppression", old, new, status=None)
    assert not done.returncode & 3, f"abidiff failed; was the build without -g?\n{done.stderr}"
    last = last_member_offsets(old)

    def unless_at_the_end(match):
        first = min(map(int, re.findall(r"at offset (\d+)", match[2])))
        return "" if MAY_GROW.fullmatch(match[1]) and first > last[match[1]] else match[0]
    report = INSERTIONS.sub(unless_at_the_end, done.stdout)
    return re.sub(r"(?m)^.* summary: .*", "", report).strip()


def released_constants(headers, folder):
    """Their values under these headers. abidiff sees no macro, nor an enum of flags."""
    text = "".join(declarations(RELEASED, library) for library in LIBRARIES)
    names = sorted(set(re.findall(r"\b(?:SPV2)?MIMG_(?!VERSION\b|(?:ROUTINE_)?H\b)\w+", text)))
    prints = "".join(f'printf("%llu\\n", (unsigned long long){name});' for name in names)
    program = compile_c(f"#include <stdio.h>\nint main(void) {{ {prints} }}", headers,
                        folder / "constants")
    return dict(zip(names, run(program).stdout.split(), strict=True))


@pytest.fixture
def current_headers(tmp_path):
    (tmp_path / "include").mkdir()
    for header in sum(installed.HEADERS.values(), []):
        shutil.copy(header, tmp_path / "include")
    return tmp_path / "include"


def shared_library(library):
    return BUILD / f"lib{library}.so.{installed.VERSION}"


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_library_offers_the_released_abi(library, tmp_path):
    released = stub_library(library, RELEASED, tmp_path / "released.so")
    assert abi_breaks(released, shared_library(library)) == ""


def test_constants_keep_their_values(current_headers, tmp_path):
    assert released_constants(current_headers, tmp_path) == released_constants(RELEASED, tmp_path)


def test_a_released_program_prints_what_it_did(tmp_path):
    """client.txt is what it prints with the libraries of 1.0.0."""
    for library in LIBRARIES:
        (tmp_path / f"lib{library}.so.1").symlink_to(shared_library(library))
    stubs = [stub_library(library, RELEASED, tmp_path / library) for library in LIBRARIES]
    client = compile_c((FOLDER / "client.c").read_text(), RELEASED, tmp_path / "client", *stubs)
    module = shaders.module(FOLDER / "client.frag")
    done = run(client, module, env={"LD_LIBRARY_PATH": tmp_path})
    assert done.stdout == (FOLDER / "client.txt").read_text()


def edited_headers(folder, old, new):
    """The released headers, with one edit."""
    headers = shutil.copytree(RELEASED, folder / "edited")
    (header,) = [path for path in headers.iterdir() if old in path.read_text()]
    header.write_text(header.read_text().replace(old, new))
    return headers


REMARK_END = "bool warning; /* the shader is probably wrong, not just slow */"
# The library, a text of its headers, what replaces it, and what the check must then name.
EDITS = {
    "a new last member": ("spv2mimg", "size_t spec_count;", "size_t spec_count, more;", None),
    "a new last member in padding": ("spv2mimg", REMARK_END, "bool warning, more;", None),
    "a new function": ("mimg", "struct mimg_opcode;", "struct mimg_opcode;\nint mimg_new(void);",
                       None),
    "a new last enumerator": ("mimg", "MIMG_GFX12,", "MIMG_GFX12, MIMG_GFX13,", None),
    "a new member in the middle": ("spv2mimg", "size_t word;", "size_t more, word;", "more"),
    "a new member in inner padding": ("spv2mimg", "const char *entry;",
                                      "uint32_t more; const char *entry;", "more"),
    "a new last member and a wider one": ("spv2mimg", REMARK_END, "int warning, more;", "warning"),
    "a larger array element": ("spv2mimg", "const char *value;\n", "const char *value, *more;\n",
                               "spv2mimg_spec"),
    "a larger struct of the caller's": ("mimg", "uint32_t reserved[7];",
                                        "uint32_t reserved[7], more[2];", "mimg_inst"),
    "swapped members": ("spv2mimg", "uint32_t vgprs, sgprs;", "uint32_t sgprs, vgprs;", "vgprs"),
    "a lost function": ("mimg", "mimg_role_name(", "mimg_name_of_role(", "mimg_role_name"),
    "another parameter": ("spv2mimg", "target, size_t index);", "target, int index);",
                          "spv2mimg_translate"),
    "a renumbered enumerator": ("spv2mimg", "    SPV2MIMG_UNREAD,",
                                "    SPV2MIMG_MORE, SPV2MIMG_UNREAD,", "SPV2MIMG_UNREAD"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_check_tells_breaks_from_growth(edit, tmp_path):
    library, old, new, named = EDITS[edit]
    breaks = abi_breaks(stub_library(library, RELEASED, tmp_path / "old.so"),
                        stub_library(library, edited_headers(tmp_path, old, new),
                                     tmp_path / "new.so"))
    assert named in breaks if named else breaks == ""


def test_the_check_sees_a_moved_flag(tmp_path):
    edited = edited_headers(tmp_path, "SPV2MIMG_ROUTINES = 1 << 2", "SPV2MIMG_ROUTINES = 1 << 5")
    assert released_constants(edited, tmp_path)["SPV2MIMG_ROUTINES"] == "32"
