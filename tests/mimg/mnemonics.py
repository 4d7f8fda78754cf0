"""The targets and mnemonics, as llvm-mc tells them. Nothing here reads libmimg's tables."""

import functools
import itertools
import re

from mimg.tools import LLVM_MC, llvm_errors
from support import run

# LLVM 22 lacks these. The numbers are EF_AMDGPU_MACH in its main branch.
NEWER_TARGETS = {"gfx1154": 0x57, "gfx1170": 0x5d, "gfx1171": 0x5e, "gfx1172": 0x5c,
                 "gfx11-7-generic": 0x62}


def spell(*parts):
    """Every choice of one alternative from each part, where `|` divides the alternatives."""
    choices = itertools.product(*[part.split("|") for part in parts])
    return ["_".join(filter(None, words)) for words in choices]


ATOMICS = "swap|cmpswap|add|sub|smin|umin|smax|umax|and|or|xor|inc|dec|fcmpswap|fmin|fmax"
CANDIDATES = sorted({
    *spell("image", "load|store", "|mip", "|pck", "|sgn"),
    *spell("image", "sample", "|c", "|d|cd|l|lz|b", "|cl", "|o", "|g16"),
    *spell("image", "gather4", "|c", "|l|lz|b", "|cl", "|o"),
    *spell("image", "gather4h|get_resinfo|get_lod|msaa_load"),
    *spell("|image", "bvh|bvh64|bvh8|bvh_dual", "intersect_ray"),
    *spell("image_atomic", ATOMICS + "|rsub"),
    *spell("image_atomic", "add|sub|min|max|inc|dec", "int|uint|flt|num_flt"),
    *spell("image|buffer", "atomic_pk_add", "f16|bf16"),
    *spell("buffer", "load|store", "format|format_d16|d16_format", "x|xy|xyz|xyzw"),
    *spell("buffer_atomic", ATOMICS, "|x2"),
    *spell("buffer_atomic", "swap|cmpswap|and|or|xor", "b32|b64|f32"),
    *spell("buffer_atomic", "add|sub|inc|dec|min|max|min_num|max_num", "i32|i64|u32|u64|f32|f64"),
})


def llvm_targets():
    listing = run(*LLVM_MC, "-mcpu=help").stderr.partition("Available features")[0]
    return re.findall(r"^  (\S+) +- Select", listing, re.MULTILINE)


@functools.cache
def all_mnemonics():
    """Those that some target has: LLVM calls any other an invalid instruction."""
    errors = llvm_errors("gfx1030", CANDIDATES)
    return [name for index, name in enumerate(CANDIDATES) if "invalid instr" not in errors[index]]


@functools.cache
def mnemonics_of(target):
    errors = llvm_errors(target, all_mnemonics())
    return [name for index, name in enumerate(all_mnemonics()) if "too few" in errors[index]]


def generation_of(target):
    """Of a name such as gfx90a or gfx10-3-generic."""
    return int(target[3:].partition("-")[0] if "-" in target else target[3:-2])
