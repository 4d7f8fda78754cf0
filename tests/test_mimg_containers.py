"""`mimg scan` on ELFs inside other files, and on code among data."""

import random
import re
import struct

import pytest

from mimg.dumps import END, SAMPLE, SAMPLE_WORDS, WAIT, column, dump, packed, scan
from mimg.tools import assemble, code_of, llvm_encode
from support import MIMG, ROOT, run

CASES = ROOT / "tests/containers"
BUNDLE = (CASES / "two-targets.co").read_bytes()
BOTH = [(target, mnemonic) for target in ("gfx1030", "gfx1100")
        for mnemonic in ("image_sample_lz", "image_store")]


def code_for(target, *lines):
    return b"".join(map(code_of, llvm_encode(target, lines)))


def notes_of_data(messages):
    return [(int(offset, 16), int(size))
            for offset, size in re.findall(r"note: offset (\w+): (\d+) bytes after", messages)]


# ELFs

def test_each_elf_of_a_bundle_is_read_for_its_own_processor(tmp_path):
    (tmp_path / "bundle").write_bytes(BUNDLE)
    run("objcopy", "--add-section", ".hip_fatbin=bundle", "/bin/true", "program", cwd=tmp_path)
    for file in BUNDLE, b"odd" + BUNDLE, (tmp_path / "program").read_bytes(), dump("xxd", BUNDLE):
        result, messages = scan(file)
        assert (column(result, "target", "mnemonic"), messages) == (BOTH, "")
        assert (result["target"], result["totals"]["image"]) == (None, 4)
    listing = run(MIMG, "scan", CASES / "two-targets.co").stdout
    assert re.findall("; ELF at (.*)", listing) == ["0x100, for gfx1030", "0x2a8, for gfx1100"]


def test_the_option_picks_one():
    for name, expected in ("gfx1100", BOTH[2:]), ("navi22", BOTH[:2]), ("gfx1030:xnack-", BOTH[:2]):
        result, messages = scan(BUNDLE, "-t", name)
        assert (column(result, "target", "mnemonic"), messages) == (expected, "")
    assert "no ELF in it is for gfx900" in scan(BUNDLE, "-t", "gfx900", status=2)[1]
    twins = assemble("gfx1030", SAMPLE) + assemble("gfx1031", SAMPLE)
    assert column(scan(twins, "-t", "gfx1031")[0], "target") == ["gfx1031"]


def test_a_bad_elf_costs_itself_alone():
    good = assemble("gfx1030", SAMPLE)
    for bad, status, cause in [(good[:-9], 2, "error: ELF at 0x0: the ELF is cut short"),
                               (good[:48] + b"\x7e" + good[49:], 2, "unknown processor"),
                               (assemble("gfx942", "s_nop 0"), 0, "note: .* gfx942")]:
        result, messages = scan(bad + good, status=status)
        assert column(result, "elf_offset") == [len(bad)] and re.search(cause, messages)
    assert "no ELF in it" in scan(b"x" + assemble("gfx942", "s_nop 0"), status=2)[1]


def test_containers_without_readable_code_are_named():
    compressed = b"CCOB" + struct.pack("<HHII", 2, 1, 40, 1000) + bytes(24)
    with open("/bin/true", "rb") as program:
        host = program.read()
    for file, cause in [(compressed, "is compressed"), (host + compressed, "is compressed"),
                        (host, "holds none"), (BUNDLE[:0x100], "holds no AMDGPU ELF")]:
        result, messages = scan(file, status=2)
        assert result is None and cause in messages


def test_a_processor_that_llvm_22_lacks():
    result, messages = scan((CASES / "gfx1170.o").read_bytes())
    assert (result["target"], messages) == ("gfx1170", "")
    assert column(result, "mnemonic") == ["image_sample_lz", "image_store"]


# Data

def test_a_console_shader_s_footer():
    shader = (CASES / "code-then-footer.bin").read_bytes()
    result, messages = scan(shader, "-t", "gfx700")
    assert (column(result, "offset"), notes_of_data(messages)) == ([8], [(24, 28)])
    assert column(scan(shader * 3, "-t", "gfx700")[0], "offset") == [8, 60, 112]


@pytest.mark.parametrize("target, wait", [
    ("gfx700", "s_waitcnt 0"), ("gfx900", "s_waitcnt 0"), ("gfx1030", "s_waitcnt 0"),
    ("gfx1100", "s_waitcnt 0"), ("gfx1200", "s_wait_samplecnt 0")])
def test_what_follows_an_s_endpgm(target, wait):
    sample = SAMPLE if len(target) > len("gfx900") else SAMPLE.partition(" dim")[0]
    if target == "gfx1200":
        sample = sample.replace("v[0:1]", "[v0, v1]")
    shader, image = code_for(target, sample, wait, "s_endpgm"), code_for(target, sample)
    for code in shader, code_for(target, sample, wait), code_for(target, sample, "s_branch -3"), \
            code_for(target, sample, "s_setpc_b64 s[30:31]"):
        for padding in b"", bytes(12), code_for(target, "s_nop 0"):
            result, messages = scan(shader + padding + code, "-t", target)
            assert column(result, "offset") == [0, len(shader + padding)]
            assert notes_of_data(messages) == []
    for data in image, image + b"\xff" * 4, b"name" + image + bytes(4), b"\xff" * 4 + image, b"ab":
        result, messages = scan(shader + data, "-t", target)
        assert (column(result, "offset"), result["totals"]["errors"]) == ([0], 0)
        assert notes_of_data(messages) == [(len(shader), len(data))]
    result, messages = scan((shader + image + b"\xff" * 4) * 2, "-t", target)
    assert column(result, "offset") == [0, len(shader + image) + 4]

    # Compilers put rare blocks after the end.
    rare_block = code_for(target, wait, "s_cbranch_execz 1", "s_endpgm", sample, "s_branch -4")
    result, messages = scan((rare_block + b"\xff" * 4 + image + bytes(4)) * 2, "-t", target)
    assert (len(column(result, "offset")), len(notes_of_data(messages))) == (2, 2)

    # What a branch reaches is code, so its damage is an error.
    early_exit = code_for(target, "s_cbranch_execz 1", "s_endpgm") + b"\xff" * 4 + shader
    assert "no instruction" in scan(early_exit, "-t", target, status=2)[1]


@pytest.mark.parametrize("line, offsets, note", [
    ("v_fma_f32 v0, v1, v2, v3", [0, 20], "4 bytes after"),
    ("v_fmaak_f32 v0, v1, v2, 0x1234", [0], "if this is data, its literal")])
def test_data_that_swallows_the_first_word_of_a_shader(line, offsets, note):
    shader = packed(*SAMPLE_WORDS, WAIT, END)
    result, messages = scan(shader + code_for("gfx1030", line)[:4] + shader, "-t", "gfx1030")
    assert column(result, "offset") == offsets and f"offset 0x10: {note}" in messages


def test_random_footers_between_shaders():
    rng, shader = random.Random(2), packed(*SAMPLE_WORDS, WAIT, END)
    file, offsets = b"", []
    for _ in range(300):
        offsets.append(len(file))
        file += shader + b"\xff" * 4 + rng.randbytes(4 * rng.randrange(40))
    assert column(scan(file, "-t", "gfx1030")[0], "offset") == offsets
