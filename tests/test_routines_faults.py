"""The interpreter rejects each deliberate fault in a routine's text, and names its cause."""

import re

import machine
import matrix
import support
from machine import Fault
from matrix import SHAPES, Case

PROJECTED = Case("sample", SHAPES["2D"], dref=True, proj=True)
CUBE = Case("sample", SHAPES["CubeArray"], lod="grad")
LAYERED = Case("sample", SHAPES["2DArray"])
HALVES = Case("sample", SHAPES["2D"], "f16", coord_bits=16)
OFFSET = Case("gather", SHAPES["2D"], offset="dynamic")
FOUR = Case("gather", SHAPES["2D"], sparse=True, offset="four")
SPARSE = Case("fetch", SHAPES["2D"], sparse=True)
INTEGER_CUBE = Case("gather", SHAPES["Cube"], "u32", nonuniform=True)
BIASED_LOOP = Case("gather", SHAPES["2DArray"], "i32", lod="bias", nonuniform=True)
LOOP = Case("sample", SHAPES["3D"], lod="grad", proj=True, min_lod=True, nonuniform=True)
BUFFER_LOOP = Case("read", SHAPES["Buffer"], nonuniform=True)
STORE = Case("write", SHAPES["2D"])
SWAP = Case("atomic", SHAPES["2D"], "u32", atomic="CompareExchange")
CASES = (PROJECTED, CUBE, LAYERED, HALVES, OFFSET, FOUR, SPARSE, INTEGER_CUBE, LOOP, BUFFER_LOOP,
         BIASED_LOOP, STORE, SWAP)

# The fault, where it goes, a pattern and its replacement, and what the interpreter must say.
FAULTS = [
    ("two slots swapped", "gfx1030", PROJECTED, r"v\[1:3\], s", "[v1, v3, v2], s", "s is"),
    ("two halves swapped", "gfx1030", HALVES, "0x05040100", "0x01000504", "s is"),
    ("a gradient's sign", "gfx900", CUBE, r", -v", ", v", "d[st]d[xy] is"),
    ("the sign of q", "gfx700", PROJECTED, r"(v_rcp_f32 v\d+), (v\d+)", r"\1, |\2|", "dref is"),
    ("the sign of a cube's ma", "gfx1200", CUBE, r"\|(v\d+)\|", r"\1", " is "),
    ("no rounding", "gfx803", LAYERED, r" +v_rndne.*\n", "", "layer is"),
    ("six faces to a layer", "gfx1100", CUBE, "0x41000000", "0x40c00000", "face is"),
    ("no clamp of the layer", "gfx1030", CUBE, "0x44aa8000", "0x7f000000", "face is"),
    ("an offset of five bits", "gfx1010", OFFSET, ", 63,", ", 31,", "offset is wrong"),
    ("statuses not merged", "gfx1030", FOUR, "v_or_b32", "v_and_b32", "status 0 is"),
    ("no zeroing for tfe", "gfx900", SPARSE, r" +v_mov_b32 v4, 0\n", "", "not written"),
    ("no half-texel shift", "gfx803", INTEGER_CUBE, "-0.5", "0", "s is"),
    ("a shift in the round's lanes only", "gfx803", BIASED_LOOP, r" +s_mov_b64 exec, .*\n", "",
     "neighbour's [st] is not written"),
    ("a coordinate as a temporary", "gfx803", BIASED_LOOP,
     r"(?s)(v_add_f32 v\d+, s\d+, (v\d+).*?)(    s_xor_b64)", r"\1    v_mov_b32 \2, 0\n\3",
     "neighbour's s is"),
    ("the comparator first", "gfx1030", SWAP, r"v0 texel u32, v1 comparator",
     "v1 texel u32, v0 comparator", "convention"),
    ("no wait", "gfx1030", HALVES, r" +s_waitcnt.*\n", "", "does not wait"),
    ("the wrong counter", "gfx1200", LAYERED, "samplecnt", "loadcnt", "waits for nothing"),
    ("a wait that lets one by", "gfx900", LAYERED, r"vmcnt\(0\)", "vmcnt(1)", "does not wait"),
    ("no wait for a store's data", "gfx600", STORE, r" expcnt\(0\)", "", "exp counter"),
    ("no wait for a reciprocal", "gfx1100", PROJECTED, r" +s_waitcnt_depctr.*\n", "", "too soon"),
    ("no wait for a descriptor", "gfx803", BUFFER_LOOP, r" +s_nop.*\n", "", "too soon"),
    ("no wait for a mask", "gfx1200", CUBE, r" +s_wait_alu.*\n", "", "needs depctr"),
    ("half a descriptor compared", "gfx1030", BUFFER_LOOP, r"s\[2:3\], v\[\d+:\d+\]",
     "s[2:3], s[2:3]", "wrong image descriptor|dead"),
    ("exec not restored", "gfx900", LOOP, r"s_mov_b64 exec, .*", "s_mov_b64 exec, -1", "exec"),
    ("a clobber not declared", "gfx900", CUBE, r"clobbers  [^,]*, ", "clobbers  ", "no clobbers"),
    ("a dead instruction", "gfx900", LAYERED, r"( +v_rndne.*\n)", r"    v_mov_b32 v0, 0\n\1",
     "dead"),
    ("no whole-quad mode", "gfx900", LAYERED, "in whole-quad mode", "whole-quad mode not needed",
     "should say"),
]


class DeliberateFaults(support.TestCase):
    def setUp(self):
        super().setUp()
        matrix.write(CASES, self.folder)

    def texts(self, target):
        return dict(zip(CASES, machine.routines_by_module(target, self.folder), strict=True))

    def check(self, name, case, text):
        """With the count of instructions put right, which would give away every deletion."""
        routine, target = machine.parse_routine(text), machine.TARGETS[name]
        count = sum(instruction.unit != "label" for instruction in routine.code)
        routine = routine._replace(size=(count, *routine.size[1:]))
        for seed in machine.SEEDS:
            machine.prove(machine.Scene(case, seed), target, routine)
        machine.check_rules(routine, target)

    def test_each_fault_is_caught(self):
        texts = {name: self.texts(name) for name in {row[1] for row in FAULTS}}
        for fault, name, case, pattern, replacement, complaint in FAULTS:
            with self.subTest(fault):
                self.check(name, case, texts[name][case])
                faulty, count = re.subn(pattern, replacement, texts[name][case], count=1)
                self.assertEqual(count, 1, texts[name][case])
                with self.assertRaisesRegex(Fault, complaint):
                    self.check(name, case, faulty)

    def test_no_instruction_can_be_left_out(self):
        spare = []
        for name in "gfx600", "gfx900", "gfx1030", "gfx1100", "gfx1200":
            for case, text in self.texts(name).items():
                lines = text.splitlines(keepends=True)
                for index, line in enumerate(lines[:-1]):
                    try:
                        if line.startswith("    "):
                            self.check(name, case, "".join(lines[:index] + lines[index + 1:]))
                            spare.append((name, str(case), line))
                    except Fault:
                        pass
        self.assertEqual(spare, [])
