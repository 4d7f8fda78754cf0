"""`mimg scan` finds exactly the image instructions that RADV and llc emit, in any kind of file."""

import random
import re

import pytest

import cache
import shaders
from matrix import families, intrinsics, llc
from mimg import compiled
from mimg.dumps import column, scan
from mimg.mnemonics import generation_of, mnemonics_of
from mimg.tools import assemble, code_of, llvm_encode
from radv import driver
from support import run

pytestmark = pytest.mark.once

# For the others RADV prints no machine words.
RADV_TARGETS = ["gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100"]
# For each generation, the first that has its encodings.
ENCODINGS = {6: 6, 7: 6, 8: 8, 9: 8, 10: 10, 11: 11, 12: 12}
# Literals that look like image instructions, LDS, a division, and buffers that are not texels.
OTHER_WORK = """
@shared = addrspace(3) global i32 undef
define amdgpu_cs void @other(<4 x i32> inreg %buffer, i32 %a, float %x, float %y) {
  %b = xor i32 %a, u0xf0800f08
  %c = add i32 %b, u0xe4000000
  %d = atomicrmw add ptr addrspace(3) @shared, i32 %c monotonic
  %e = call float @llvm.amdgcn.struct.buffer.load(<4 x i32> %buffer, i32 %d, i32 0, i32 0, i32 0)
  %f = call float @llvm.fmuladd(float %e, float %x, float 0xC6100000C0000000)
  %g = call float @llvm.fmuladd(float %y, float 0xC6100000C0000000, float %x)
  %h = fdiv float %f, %g
  call void @llvm.amdgcn.raw.buffer.store.format(float %h, <4 x i32> %buffer, i32 %a, i32 0, i32 0)
  ret void
}
"""


def llc_source(target):
    """llc reads no SPIR-V, so it gets a sample of the operations of the one-operation matrix.

    Those with tfe or 16-bit data are left out, as llc gets some wrong: see test_llc.py.
    """
    rng = random.Random(15)
    calls = [call for family in families.FAMILIES for case in rng.sample(families.cases(family), 12)
             for call in intrinsics.calls(case, intrinsics.TARGETS[target])
             if llc.mnemonic(call) in mnemonics_of(target) and not call.tfe
             and call.element != "half"]
    source = [OTHER_WORK]
    for start in range(0, len(calls), 16):
        function = llc.Function()
        for call in calls[start:start + 16]:
            function.add(call)
        source += [f"define amdgpu_cs void @f{start}({llc.SIGNATURE}) {{", *function.lines,
                   "ret void", "}"]
    return "\n".join(source)


def check_other_generations(target, code):
    """It names the right target, and no target of a generation with other encodings."""
    family = ENCODINGS[generation_of(target)]
    for wrong in "gfx700", "gfx900", "gfx1030", "gfx1100", "gfx1200":
        if ENCODINGS[generation_of(wrong)] == family:
            continue
        result, messages = scan(code, "-t", wrong, status=2)
        assert {ENCODINGS[generation_of(name)] for name in result["better_targets"]} == {family}
        assert generation_of(target) in map(generation_of, result["better_targets"])
        first = result["better_targets"][0]
        assert re.match(f".*does not fit {wrong}.*would fit {first}", messages)
        assert messages.count("error:") <= 6


@pytest.mark.parametrize("target", ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx1010",
                                    "gfx1030", "gfx1100", "gfx1150", "gfx1200"])
def test_llc(target):
    listing = cache.output(["llc-22", "-mtriple=amdgcn--amdpal", f"-mcpu={target}"],
                           llc_source(target))
    lines = [line for line in listing.splitlines() if compiled.OURS.match(line)]
    elf = assemble(target, listing)
    code = run("llvm-objcopy-22", "-O", "binary", "-j", ".text", "-", "-", input=elf,
               text=False).stdout
    emitted, offset = [], 0
    for line in llvm_encode(target, lines):
        offset = code.index(code_of(line), offset)
        emitted.append((offset, code_of(line).hex()))
        offset += len(code_of(line))
    compiled.check_every_kind_of_file(target, emitted, code, elf)
    assert set(column(scan(elf)[0], "function")) == set(re.findall(r"(?m)^(f\d+):", listing))
    check_other_generations(target, code)


@pytest.mark.parametrize("target", RADV_TARGETS)
def test_radv(target):
    listings = driver.assemble(target, map(shaders.module, shaders.sources())).values()
    assert len(listings) > 30
    check_other_generations(target, compiled.check_radv(target, listings))
