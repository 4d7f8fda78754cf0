"""`mimg scan` on each kind of file, whole and damaged."""

import random
import re
import struct

import pytest

from mimg import dumps
from mimg.dumps import END, SAMPLE, SAMPLE_WORDS, WAIT, column, packed, scan
from mimg.mnemonics import NEWER_TARGETS
from mimg.tools import assemble, code_of, llvm_encode, objdump
from support import MIMG, ROOT, run

SAMPLE_HEX = "f0800f08 00400000"


@pytest.fixture(scope="module")
def elf():
    return assemble("gfx1030", dumps.TWO_FUNCTIONS)


def patched(data, offset, layout, value):
    return data[:offset] + struct.pack(layout, value) + data[offset + struct.calcsize(layout):]


# Text

@pytest.mark.parametrize("name, target, offset, line, text", [
    ("amd-listing", "gfx803", 0x104, 3,
     "image_sample_lz v[9:10], v9, s[16:23], s[24:27] dmask:0x3"),
    ("clrx-listing", "gfx803", 0x40, 2, "image_sample_lz v5, v8, s[12:19], s[20:23] dmask:0x1"),
    ("nsa-padding", "gfx1030", 0, 2, "image_sample_l v[3:6], [v3, v2, v1], s[0:7], s[8:11] "
                                     "dmask:0xf dim:SQ_RSRC_IMG_2D"),
    ("straddle", "gfx1030", 12, 2, SAMPLE),
    ("umr-waves", "gfx900", 0x10, 2, "image_sample_l v[2:3], v6, s[8:15], s[20:23] dmask:0x3")])
def test_pasted_dumps_however_they_are_saved(name, target, offset, line, text):
    saved = (dumps.FOLDER / f"{name}.txt").read_text()
    for variant in saved, "\ufeff" + saved.replace("\n", "\r\n"), saved.replace("\n", "\r").strip():
        result, _ = scan(variant, "-t", target)
        assert column(result, "offset", "line", "text") == [(offset, line, text)]
    for encoding in "utf-16", "utf-16-be":
        assert "UTF-16" in scan(saved.encode(encoding), status=2)[1]


@pytest.mark.parametrize("text", dumps.PASTES, ids=range(len(dumps.PASTES)))
def test_words_are_found_among_other_numbers(text):
    result, messages = scan(text, "-t", "gfx1030")
    assert (column(result, "offset", "text"), messages) == ([(dumps.PASTES[text], SAMPLE)], "")


@pytest.mark.parametrize("command", dumps.COMMANDS)
def test_hex_dumps_of_code_and_of_an_elf(command, elf):
    for tail in range(4):
        data = dumps.REPETITIVE + packed(WAIT) * tail
        result, messages = scan(dumps.dump(command, data))
        assert (column(result, "offset"), messages) == (dumps.REPETITIVE_OFFSETS, "")
        assert set(column(result, "text")) == {SAMPLE}
    assert scan(dumps.dump(command, elf)) == scan(elf)


def test_a_section_as_readelf_dumps_it():
    data = assemble("gfx1030", f"s_nop 0\n{SAMPLE}\n" * 3)
    dump = run("llvm-readelf-22", "-x", ".text", "-", input=data, text=False).stdout
    assert column(scan(dump)[0], "offset") == [4, 16, 28]


def test_the_default_target_gets_a_note_if_the_code_does_not_confirm_it():
    umr = (dumps.FOLDER / "umr-waves.txt").read_text()
    assert re.fullmatch(".*note: .* gfx1030 by default, but may be for .*gfx900.*\n", scan(umr)[1])
    assert scan(umr, "-t", "gfx1030")[1] == scan(packed(WAIT, *SAMPLE_WORDS))[1] == ""


def test_a_dump_without_addresses_cannot_leave_lines_out():
    _, messages = scan(dumps.dump("od -An -tx4", dumps.REPETITIVE), status=2)
    assert "<stdin>:3: error: '*' leaves out an unknown number" in messages


def test_a_repeated_instruction_is_found_each_time():
    result, _ = scan(f"\t{SAMPLE} ; {SAMPLE_HEX}\n\t(then repeated 2 times)\n")
    assert column(result, "offset") == [0, 8, 16]


def test_a_listing_s_line_that_lost_its_end_swallows_nothing():
    result, messages = scan(f"{SAMPLE} ; f0800f08\nv_mov_b32 v0, 0x1234 ; 7e0002ff\n"
                            f"{SAMPLE} ; {SAMPLE_HEX}\n", status=2)
    assert column(result, "line") == [3]
    assert re.findall(r":(\d): error: .* cut short", messages) == ["1", "2"]


def test_a_log_s_unknown_opcode_is_named_by_number():
    assert "image opcode 0xa0 (160)" in scan("MIMG raw=[0xf0800709 0x00600407]", status=2)[1]


def test_a_log_s_instruction_that_is_cut_short_is_reported():
    for text in "pid 7: raw=[0xf0800f08]", "app[7] says bf810000 f0800f08\napp[7] says 00400000":
        assert re.fullmatch("<stdin>:1: error: .* cut short.*\n", scan(text, status=2)[1])


def test_a_target_on_which_the_words_are_cut_short_does_not_fit():
    result, messages = scan("words=f0800109,00c00904", status=2)
    assert result["better_targets"] == [] and "image opcode 0xa0" in messages


def test_an_image_instruction_without_its_words_gets_a_warning():
    _, messages = scan(f"image_store %1, %2\n{SAMPLE}\n{SAMPLE}\ns_endpgm ; bf810000")
    assert re.fullmatch(r"<stdin>:2: warning: .* left out \(2 in all\)\n", messages)


def test_text_without_image_instructions_or_without_words():
    for text in "s_endpgm ; bf810000", "unsupported raw=[0xd7070001 0x00020082]":
        assert scan(text)[0]["instructions"] == []
    for text in SAMPLE, "hello\n", "\n":
        assert "no machine code" in scan(text, status=2)[1]


# ELF

def test_an_elf_s_functions_are_scanned_and_its_data_is_not(elf):
    result, messages = scan(elf)
    assert messages == ""
    assert column(result, "function", "offset", "mnemonic") == [
        (None, 4, "image_sample"), ("first", 20, "image_sample"),
        ("second", 44, "buffer_load_format_x"), ("third", 0, "image_sample")]
    assert result["totals"] == {
        "instructions": 10, "image": 3, "texel_buffer": 1, "samples": 3, "gathers": 0, "loads": 1,
        "stores": 0, "atomics": 0, "queries": 0, "intersections": 0, "errors": 0}


def test_a_linked_and_stripped_code_object(tmp_path):
    source = f".globl main\n.type main,@function\nmain: s_nop 0\n{SAMPLE}\n.size main, .-main"
    (tmp_path / "a.o").write_bytes(assemble("gfx1030", source))
    run("ld.lld", "-shared", "--strip-all", "a.o", "-o", "a.so", cwd=tmp_path)
    linked = (tmp_path / "a.so").read_bytes()
    address = int(re.search(r"image_sample.*// (\w+):", objdump(linked))[1], 16)
    assert address > 4
    for data in linked, objdump(linked):
        assert column(scan(data)[0], "function", "offset") == [("main", address)]


def test_an_old_kernel_s_header_is_not_code():
    source = f".amdgpu_hsa_kernel main\nmain: .fill 64, 4, 0xf0800f08\n{SAMPLE}"
    result, messages = scan(assemble("gfx1030", source))
    assert (column(result, "function", "offset"), messages) == ([("main", 256)], "")


@pytest.mark.once
def test_the_header_names_each_target():
    with_images = run(MIMG, "scan", "--list-targets").stdout.split()
    for target in re.findall(r'"(gfx[\w-]+)"', (ROOT / "mimg/target.c").read_text()):
        data = assemble("gfx1100" if target in NEWER_TARGETS else target, "s_nop 0")
        if target in NEWER_TARGETS:
            data = patched(data, 48, "B", NEWER_TARGETS[target])
        if target in with_images:
            assert scan(data)[0]["target"] == target
        else:
            assert f"for {target}, which has no image" in scan(data, status=2)[1]


def test_the_header_counts_before_the_option_unless_it_names_no_target(elf):
    result, messages = scan(elf, "-t", "gfx900")
    assert result["target"] == "gfx1030" and "warning: the ELF is for gfx1030" in messages
    assert scan(elf, "-t", "navi22")[1] == ""
    result, messages = scan(patched(elf, 48, "<I", 0), "-t", "gfx1031")
    assert result["target"] == "gfx1031" and "warning: the ELF names no known target" in messages


def test_a_processor_that_is_not_known_is_not_guessed(elf):
    result, messages = scan(patched(elf, 48, "B", 0x7e), status=2)
    assert result is None and "unknown processor (EF_AMDGPU_MACH 0x7e)" in messages
    assert scan(patched(elf, 48, "B", 0x7e), "-t", "gfx1030")[0]["totals"]["image"] == 3
    for options in [], ["-t", "gfx1200"]:
        assert "is for gfx1310" in scan(patched(elf, 48, "B", 0x50), *options, status=2)[1]


def test_a_header_that_names_the_wrong_target(elf):
    gfx1200 = 0x48
    _, messages = scan(patched(elf, 48, "B", gfx1200), status=2)
    assert re.search("does not fit gfx1200.* gfx1030", messages)


def test_a_damaged_elf_is_refused_with_the_cause(elf):
    table, = struct.unpack_from("<Q", elf, 40)
    headers = {struct.unpack_from("<I", elf, at + 4)[0]: at
               for at in reversed(range(table, len(elf), 64))}
    text, symbols = headers[1], headers[2]
    symbol = struct.unpack_from("<Q", elf, symbols + 24)[0] + 24
    for data, cause in [
            (elf[:4], "cut short or damaged: the header"),
            (elf[:64], "cut short or damaged: the section table"),
            (elf[:-1], "cut short or damaged: the section table"),
            (patched(elf, 18, "<H", 62), "for machine 62"),
            (patched(elf, 4, "B", 1), "not 64-bit"),
            (patched(elf, 40, "<Q", 2**64 - 1), "the section table"),
            (patched(elf, 58, "<H", 40), "wrong size"),
            (patched(elf, 60, "<H", 0), "no section table"),
            (patched(elf, text + 24, "<Q", len(elf)), "a code section"),
            (patched(elf, symbols + 32, "<Q", 2**63), "the symbol table"),
            (patched(elf, symbol, "<I", 2**31), "a symbol's name"),
            (patched(elf, symbol + 8, "<Q", 2**31), "a symbol lies outside"),
            (assemble("gfx1030", ".data\n.long 1"), "holds no code")]:
        result, messages = scan(data, status=2)
        assert result is None and messages.count("\n") == 1 and cause in messages


def test_names_stay_text(tmp_path):
    name = 'a\x1b[2J\nimage_load "\N{GREEK SMALL LETTER PI}'
    stand_in = "x" * len(name.encode())
    source = f"{stand_in}: {SAMPLE}\n{'y' * 1024}: {SAMPLE}\n{'z' * 1025}: {SAMPLE}\n.long -1"
    path = tmp_path / name
    path.write_bytes(assemble("gfx1030", source).replace(stand_in.encode(), name.encode()))
    result, _ = scan(b"", path, status=2)
    assert result["file"] == str(path)
    assert column(result, "function") == [name, "y" * 1024, "z" * 1024 + "..."]
    escaped = 'a\\x1b[2J\\nimage_load "\N{GREEK SMALL LETTER PI}'
    assert f"; function {escaped}\n" in run(MIMG, "scan", path, status=2).stdout
    for command in "scan", "decode", "encode":
        assert run(MIMG, command, path, status=2).stderr.startswith(f"{tmp_path}/{escaped}:")


# Raw code

def test_a_word_that_cannot_be_placed_gives_one_message():
    for damage in [0xffffffff], [0xffffffff] * 3, [0xf0180f08, 0x00400000], [0xf0800f48, 0]:
        result, messages = scan(packed(WAIT, *SAMPLE_WORDS, *damage, *SAMPLE_WORDS, END), status=2)
        assert column(result, "offset") == [4, 12 + 4 * len(damage)]
        assert re.fullmatch(f"<stdin>: error: offset 0xc: {damage[0]:08x}: .*\n", messages)


def test_code_that_is_cut_anywhere():
    code = packed(*SAMPLE_WORDS, dumps.MOVE_LITERAL, 0, *SAMPLE_WORDS)
    for size in range(9, len(code)):
        for data in code[:size], dumps.dump("od -tx4", code[:size]), dumps.dump("xxd", code[:size]):
            result, messages = scan(data, "-t", "gfx1030", status=0 if size == 16 else 2)
            assert column(result, "offset") == [0]
            assert re.fullmatch(f".*cut short \\({size % 8} of.*\n" if size != 16 else "", messages)


def test_random_bytes_fit_no_target_and_do_not_flood():
    result, messages = scan(random.Random(1).randbytes(1 << 16), status=2)
    assert result["better_targets"] == [] and result["totals"]["errors"] > 100
    assert messages.count(": error: ") == 100 and "only counted" in messages


def test_other_files_are_named():
    for data, cause in [(b"", "empty"), (packed(0x07230203, 0x10000, 0, 9, 0), "SPIR-V"),
                        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS")]:
        result, messages = scan(data, status=2)
        assert result is None and cause in messages


def test_the_limit_of_a_file_and_of_what_it_describes(tmp_path):
    with open(tmp_path / "large", "wb") as file:
        file.truncate((256 << 20) + 1)
    assert "input is larger than 256 MiB" in scan(b"", file.name, status=2)[1]
    assert "code is larger than 256 MiB" in scan("0: bf800000\n*\n10000004: bf800000", status=2)[1]


# Output

def test_the_listing_has_decode_s_lines_and_encodes_again(elf):
    listing = run(MIMG, "scan", input=elf, text=False).stdout.decode()
    line = run(MIMG, "decode", input=SAMPLE_HEX).stdout
    assert (f"; function first\n\n; offset 0x14\n{line};   address:  v0 s  v1 t\n"
            ";   data:     v0 x  v1 y  v2 z  v3 w\n") in listing
    assert listing.endswith("; total: 3 image instructions and 1 texel-buffer instruction among "
                            "10 instructions for gfx1030\n;   3 samples, 1 load\n")
    assert run(MIMG, "encode", input=listing).stdout.count(line) == 3
    assert "[11:8]    dmask" in run(MIMG, "scan", "--fields", input=SAMPLE_HEX).stdout


def test_the_json_says_what_each_register_holds():
    line = "image_sample_b v[4:5], [v9, v2], s[0:7], s[8:11] dmask:0x7 dim:2D a16 d16"
    code = code_of(llvm_encode("gfx1100", [line])[0])
    [found] = scan(code, "-t", "gfx1100")[0]["instructions"]
    assert found == {
        "offset": 0, "line": None, "function": None, "mnemonic": "image_sample_b",
        "text": line.replace("2D", "SQ_RSRC_IMG_2D"), "encoding": code.hex(), "dim": "2D",
        "dmask": 7, "a16": True, "d16": True, "tfe": False,
        "address": [["bias", None], ["s", "t"]], "address_registers": [9, 2],
        "data": [["x", "y"], ["z", None]], "data_register": 4}
    [old] = scan("f09c0100 00a30508", "-t", "gfx803")[0]["instructions"]
    assert (old["dim"], old["address"], old["address_registers"]) == (None, None, [8])
