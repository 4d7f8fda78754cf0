"""mimg_length against llvm-mc, on seeded instructions of every encoding and generation."""

import ctypes
import functools
import random
import re
import struct

import pytest

from mimg.tools import LLVM_MC, bracketed, code_of, feed, instruction_lines, text_of
from support import BUILD

pytestmark = pytest.mark.once

CASES_PER_PREFIX = 16
SDWA = 249
EXTENDING_SOURCES = [255, 255, SDWA, 250, 233, 234]
LATER_WORDS = [0x12345678, 0x1100e401, 0x00000102]  # a literal, a DPP control, two VGPRs
# What random words do not give. Each target assembles those that it has.
UNREACHED_LINES = ["s_load_dword s0, s[2:3], 0xff", "s_load_dword s0, s[2:3], 0x100",
                   "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]"]

# What the cases must reach: a pattern of the text, and the lengths in words that it must show.
ALWAYS = {
    r"s_(add|sub|and|or)_": {1, 2}, r"s_cmp_": {1, 2}, r"s_(c?mov|not|brev)_b": {1, 2},
    r"s_(movk|addk|mulk|cmovk|cmpk)": {1}, r"s_setreg_imm32": {2}, r"s_c?branch": {1},
    r"v_(add|mul|max)_f32_e32": {1, 2}, r"v_cvt_\w+_e32": {1, 2}, r"v_cmp_\w+_e32": {1, 2},
    r"v_(mad|fma)[am]k_f32": {2},
}
UP_TO_11 = {r"buffer_": {2}, r"tbuffer_": {2}}
BEFORE_10 = {r"v_\w+_e64": {2}, r"image_": {2}}
FROM_8 = {r"s_(buffer_)?load": {2}, r"v_(?!.*e64)\w+_dpp .*row_mask": {2}}
FROM_10 = {r"v_\w+_e64 ": {2, 3}, r"v_pk_(?!fmac)": {2, 3}, r"v_(?!.*e64).*dpp8": {2}}
FROM_11 = {r"v_dual_.* :: ": {2, 3}, r"v_dual_.*fma[am]k": {3}, r"v_\w+_e64_dpp .*dpp8": {3},
           r"v_\w+_e64_dpp .*row_mask": {3}, r"v_interp": {2}, r"l?ds_(param|direct)_load": {1},
           r"s_sendmsg_rtn": {1}}
UP_TO_10 = {r"v_interp_(p[12]|mov)_f32(_e32)? ": {1}, r"ds_": {2}, r"exp ": {2}}
GCN = ALWAYS | UP_TO_11 | UP_TO_10 | BEFORE_10
GFX8 = GCN | FROM_8 | {r"v_\w+_sdwa": {2}, r"flat_": {2}, r"v_mad[am]k_f16": {2}}
GFX9 = GFX8 | {r"v_pk_(?!fmac)": {2}, r"global_": {2}}
GFX10 = (ALWAYS | UP_TO_11 | UP_TO_10 | FROM_8 | FROM_10
         | {r"v_\w+_sdwa": {2}, r"global_": {2}, r"image_": {2, 3, 4, 5}})
GFX11 = (ALWAYS | UP_TO_11 | FROM_8 | FROM_10 | FROM_11
         | {r"ds_(add|load|store)": {2}, r"exp ": {2}, r"global_": {2}, r"image_": {2, 3}})
REACHED = {
    "gfx600": GCN | {r"s_(buffer_)?load": {1}},
    "gfx700": GCN | {r"s_(buffer_)?load": {1, 2}, r"flat_": {2}},
    "gfx803": GFX8,
    "gfx900": GFX9,
    "gfx90a": {pattern: lengths for pattern, lengths in GFX9.items()
               if not pattern.startswith(("exp", "v_interp"))} | {r"v_mfma": {2}},
    "gfx1010": GFX10,
    "gfx1030": GFX10,
    "gfx1100": GFX11,
    "gfx1150": GFX11 | {r"s_fma[am]k": {2}},
    "gfx1200": ALWAYS | FROM_8 | FROM_10 | FROM_11 | {
        r"s_fma[am]k": {2}, r"ds_(add|load|store)": {2}, r"export ": {2}, r"global_": {3},
        r"buffer_": {3}, r"tbuffer_": {3}, r"image_sample": {3}, r"image_(load|store|atomic)": {3}},
}


def sparse(rng, bits):
    """Most encodings have bits that must be zero."""
    return functools.reduce(int.__and__, [rng.getrandbits(bits) for _ in range(rng.randint(1, 4))])


def with_source(rng, word, shifts, width):
    if rng.random() < 0.4:
        return word
    shift = rng.choice(shifts)
    return word & ~((1 << width) - 1 << shift) | rng.choice(EXTENDING_SOURCES) << shift


def random_words(rng, prefix):
    first = prefix << 23 | sparse(rng, 23)
    second = sparse(rng, 32)
    if prefix < 0x100 or prefix >> 3 == 0x32:
        first = with_source(rng, first, [0], 9)
    elif prefix < 0x180:
        first = with_source(rng, first, [0, 8], 8)
    elif rng.random() < 0.5:
        first |= rng.getrandbits(10) << 16
    if prefix >> 3 in (0x32, 0x33, 0x35):
        second = with_source(rng, second | 0x100, [0, 0, 9, 18], 9)
    return [first, second, *[rng.choice(LATER_WORDS)] * 3]


def crashes_llvm(first, second):
    selectors = [second >> shift & 7 for shift in (8, 16, 24)] + [(second >> 11 & 3) + 4]
    return any([
        first & 0x1ff == SDWA and 7 in selectors,
        second >> 24 == 0xff,                                       # a literal as a buffer's offset
        first >> 23 == 0x17d and 0x4e <= first >> 8 & 0xff <= 0x57,  # a barrier's operand
        first >> 25 == 0x3f and first >> 9 & 0xff == 0x52,          # gfx90a's v_accvgpr_mov_b32
        first >> 22 == 0xd3c >> 2])                                 # and its matrix instructions


def candidates():
    """Each value of the top nine bits, and more of those that hold many opcodes or operands."""
    rng = random.Random(15)
    prefixes = [*range(0x200), *range(0x180, 0x200),
                *[0x17d, 0x17e, 0x17f, *range(0xf8, 0x100)] * 8,
                *[*range(0x190, 0x1b0), *range(0x1e0, 0x1e4), 0x198] * 3]
    cases = [random_words(rng, prefix) for prefix in prefixes for _ in range(CASES_PER_PREFIX)]
    for opcode in range(256):
        cases += [[first, second, later, later, later] for first, second, later in [
            (0xbe8000ff | opcode << 8, 0x12345678, 0),              # SOP1, a literal
            (0x7e0000ff | opcode << 9, 0x12345678, 0),              # VOP1, a literal
            (0xd5000000 | opcode << 16, 0x000202fa, 0x1100e401),    # VOP3, DPP
            (0xf0000116 | opcode << 18, 0, 0x01020304)]]            # MIMG, the longest NSA
    return [words for words in cases if not crashes_llvm(*words[:2])]


@functools.cache
def disassembled(target):
    """The valid instructions that llvm-mc finds among the candidates."""
    lines = [bracketed(struct.pack("<5I", *words)) for words in candidates()]
    done = feed([*LLVM_MC, f"-mcpu={target}", "--disassemble"], lines, (0, 1))
    return sorted({text_of(line) for line in instruction_lines(done.stdout)})


def assembled(target):
    """Each instruction's text and words. Assembling clears the bits that LLVM would ignore."""
    if target in ("gfx600", "gfx700"):  # llvm-mc cannot disassemble these
        lines = disassembled("gfx803") + disassembled("gfx1010")
    else:
        lines = disassembled(target)
    lines = lines + UNREACHED_LINES
    done = feed([*LLVM_MC, f"-mcpu={target}"], lines, (0, 1))
    return [(text_of(line), [word for (word,) in struct.iter_unpack("<I", code_of(line))])
            for line in instruction_lines(done.stdout)]


@functools.cache
def library():
    libmimg = ctypes.CDLL(str(max(BUILD.glob("libmimg.so.*"))))
    libmimg.mimg_find_target.restype = ctypes.c_void_p
    return libmimg


def our_length(target, words):
    """None unless the status is MIMG_OK."""
    length = ctypes.c_size_t()
    status = library().mimg_length(
        ctypes.c_void_p(library().mimg_find_target(target.encode())),
        (ctypes.c_uint32 * len(words))(*words), ctypes.c_size_t(len(words)), ctypes.byref(length))
    return None if status else length.value


@pytest.mark.parametrize("target", REACHED)
def test_lengths_are_llvms(target):
    cases = assembled(target)
    wrong = [f"{text}: {len(words)}, not {our_length(target, words)}" for text, words in cases
             if our_length(target, words) != len(words) or our_length(target, words[:-1])]
    assert not wrong, f"{len(wrong)} of {len(cases)} differ:\n" + "\n".join(wrong[:10])
    reached = {pattern: {len(words) for text, words in cases if re.match(pattern, text)}
               for pattern in REACHED[target]}
    assert reached == REACHED[target]
