"""The interpreter's arithmetic against LLVM's constant folding."""

import math
import random
import re

import pytest

import support
from machine.arithmetic import SCALAR, VECTOR, decode, encode
from machine.scene import DIRECTIONS

pytestmark = pytest.mark.once

TYPES = {"f16": "half", "f32": "float", "u32": "i32", "u64": "i64"}
EDGES = {"f": (0.0, 1, -1, 0.5, 1.5, 2.5, -0.5, -2.5, 0.499, 1364, 1364.5, 60000),
         "u": (0, 1, 3, 16, 31, 63, 0x8000, 0xffff, 0x80000000, 0xaaaaaaab, 0xffffffff)}


def call(name, kind, count, result=None):
    arguments = ", ".join(f"{kind} %{letter}" for letter in "abc"[:count])
    return f"%r = call {result or kind} @llvm.{name}({arguments})"


def shift(operation):
    return f"%n = and i32 %a, 31\n%r = {operation} i32 %b, %n"


def compare(operation):
    return f"%t = {operation} %a, %b\n%r = zext i1 %t to i32"


# Mnemonics, their sources' type and number, their result's type, and the same in LLVM's IR.
MEANINGS = [
    ("v_mov_b32", "u32", 1, "u32", "%r = or i32 %a, 0"),
    ("v_add_f32", "f32", 2, "f32", "%r = fadd float %a, %b"),
    ("v_mad_f32 v_madak_f32 v_madmk_f32", "f32", 3, "f32",
     "%p = fmul float %a, %b\n%r = fadd float %p, %c"),
    ("v_fma_f32 v_fmaak_f32 v_fmamk_f32", "f32", 3, "f32", call("fma.f32", "float", 3)),
    ("v_med3_f32 v_med3_num_f32", "f32", 3, "f32", call("amdgcn.fmed3.f32", "float", 3)),
    *[row for kind, ir in (("f32", "float"), ("f16", "half")) for row in (
        (f"v_mul_{kind}", kind, 2, kind, f"%r = fmul {ir} %a, %b"),
        (f"v_max_{kind} v_max_num_{kind}", kind, 2, kind, call(f"maxnum.{kind}", ir, 2)),
        (f"v_rcp_{kind}", kind, 1, kind, call(f"amdgcn.rcp.{kind}", ir, 1)),
        (f"v_rndne_{kind}", kind, 1, kind, call(f"roundeven.{kind}", ir, 1)))],
    *[(f"v_cube{part}_f32", "f32", 3, "f32", call(f"amdgcn.cube{part}", "float", 3))
      for part in ("id", "sc", "tc", "ma")],
    ("v_cvt_f32_f16", "f16", 1, "f32", "%r = fpext half %a to float"),
    ("v_cvt_f16_f32", "f32", 1, "f16", "%r = fptrunc float %a to half"),
    ("v_cvt_f32_i32", "u32", 1, "f32", "%r = sitofp i32 %a to float"),
    ("v_cvt_i32_f32", "f32", 1, "u32", call("fptosi.sat.i32.f32", "float", 1, "i32")),
    ("v_add_i32 v_add_u32 v_add_nc_u32", "u32", 2, "u32", "%r = add i32 %a, %b"),
    ("v_mul_hi_u32", "u32", 2, "u32", "%x = zext i32 %a to i64\n%y = zext i32 %b to i64\n"
     "%p = mul i64 %x, %y\n%h = lshr i64 %p, 32\n%r = trunc i64 %h to i32"),
    ("v_and_b32 s_and_b32", "u32", 2, "u32", "%r = and i32 %a, %b"),
    ("s_and_b64", "u64", 2, "u64", "%r = and i64 %a, %b"),
    ("v_or_b32", "u32", 2, "u32", "%r = or i32 %a, %b"),
    ("s_xor_b32", "u32", 2, "u32", "%r = xor i32 %a, %b"),
    ("s_xor_b64", "u64", 2, "u64", "%r = xor i64 %a, %b"),
    ("v_lshlrev_b32", "u32", 2, "u32", shift("shl")),
    ("v_lshrrev_b32", "u32", 2, "u32", shift("lshr")),
    ("v_ffbl_b32", "u32", 1, "u32", "%n = call i32 @llvm.cttz.i32(i32 %a, i1 0)\n"
     "%z = icmp eq i32 %a, 0\n%r = select i1 %z, i32 -1, i32 %n"),
    ("v_bfe_u32", "u32", 3, "u32", call("amdgcn.ubfe.i32", "i32", 3)),
    ("v_bfe_i32", "u32", 3, "u32", call("amdgcn.sbfe.i32", "i32", 3)),
    ("s_bfe_u32", "u32", 2, "u32", "%o = and i32 %b, 31\n%w = lshr i32 %b, 16\n"
     "%r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %o, i32 %w)"),
    ("v_bfi_b32", "u32", 3, "u32",
     "%d = xor i32 %b, %c\n%m = and i32 %a, %d\n%r = xor i32 %m, %c"),
    ("v_perm_b32", "u32", 3, "u32", call("amdgcn.perm", "i32", 3)),
    ("v_cndmask_b32", "u32", 3, "u32", "%t = icmp ne i32 %c, 0\n%r = select i1 %t, i32 %b, i32 %a"),
    ("v_cmp_lt_f32", "f32", 2, "u32", compare("fcmp olt float")),
    ("v_cmp_eq_u32 s_cmp_eq_u32", "u32", 2, "u32", compare("icmp eq i32")),
    ("v_cmp_eq_u64", "u64", 2, "u32", compare("icmp eq i64")),
]


def sources_for(mnemonic, kind, count, rng):
    def draw():
        if kind[0] == "u":
            return rng.getrandbits(int(kind[1:]))
        return math.ldexp(rng.uniform(-1, 1), rng.randint(-9, 15 if kind == "f16" else 34))
    edges = EDGES[kind[0]]
    rows = [[draw() for _ in range(count)] for _ in range(40)]
    rows += [[rng.choice(edges) for _ in range(count)] for _ in range(40)]
    rows += [[edge] * count for edge in edges] + list(DIRECTIONS) * ("cube" in mnemonic)
    for row in rows:
        bits = [encode(value, kind) for value in row]
        if mnemonic == "v_perm_b32":
            bits[2] &= 0x07070707
        elif mnemonic.startswith("v_bfe"):
            bits[2] = bits[2] % 31 + 1
        elif mnemonic == "s_bfe_u32":
            bits[1] &= 0x1f001f
        yield bits


def function_text(name, kind, bits, result, body):
    width = f"i{result[1:]}"
    return "\n".join([
        f"define {width} @{name}() {{",
        *[f"%{letter} = bitcast i{kind[1:]} {value} to {TYPES[kind]}"
          for letter, value in zip("abc", bits)],
        body, f"%bits = bitcast {TYPES[result]} %r to {width}", f"ret {width} %bits", "}"])


class Arithmetic(support.TestCase):
    def test_every_instruction_has_a_meaning(self):
        named = [name for row in MEANINGS for name in row[0].split()]
        self.assertCountEqual(named, [*VECTOR, *SCALAR])

    def test_llvm_folds_to_the_same_bits(self):
        rng = random.Random(7)
        trials = [(names.split(), kind, bits, result, body)
                  for names, kind, count, result, body in MEANINGS
                  for bits in sources_for(names.split()[0], kind, count, rng)]
        module = "\n".join(function_text(f"f{index}", *trial[1:])
                           for index, trial in enumerate(trials))
        folded = support.run("opt-22", "-mtriple=amdgcn", "-mcpu=gfx1030", "-S",
                             "-passes=instcombine<no-verify-fixpoint>", input=module).stdout
        answers = re.findall(r"ret i\d+ (\S+)", folded)
        wrong = []
        for (names, _, bits, result, _), answer in zip(trials, answers, strict=True):
            unsigned = "u" + result[1:]
            for name in names:
                ours = decode({**VECTOR, **SCALAR}[name](*bits), unsigned)
                if ours != encode(int(answer), unsigned):
                    wrong.append((name, [hex(one) for one in bits], hex(ours), answer))
        self.assertEqual(wrong, [])
