"""Runs the routines of operations that the matrix lacks, and of its cases under other options."""

import re

import machine
import matrix
import support
from machine import variants


class Variants(support.TestCase):
    def prove(self, cases, *options, seeds=1):
        cases = list(cases)
        variants.write(cases, self.folder)
        counts = machine.prove_all(cases, self.folder, list(machine.TARGETS), options, seeds)
        self.assertGreater(counts["gfx1030"], 0.9 * len(cases))

    def test_constant_operands(self):
        self.prove(variants.with_constants(400))

    def test_constant_operands_without_folding(self):
        self.prove(variants.with_constants(60), "-O0")

    def test_constant_zeros_cost_nothing(self):
        """The counts are those of the formulas in routines.md, without their zero terms."""
        def with_zeros(case, **components):
            return variants.variant(case, constants={
                (name, i): 0 for name, indices in components.items() for i in indices})

        shapes, cube = matrix.SHAPES, 7     # four v_cube*, 1/|ma|, s and t
        flat = matrix.Case("sample", shapes["2D"], offset="dynamic")
        deep = flat._replace(shape=shapes["3D"])
        gradients = matrix.Case("sample", shapes["Cube"], lod="grad")
        counts = [(with_zeros(matrix.Case("sample", shapes["CubeArray"]), coordinate=[3]), cube),
                  (with_zeros(flat, offset=[1]), 1), (with_zeros(flat, offset=[0]), 2),
                  (with_zeros(deep, offset=[1, 2]), 1), (with_zeros(deep, offset=[0, 1]), 2),
                  (with_zeros(deep, offset=[1]), 3),
                  (with_zeros(gradients, ddx=range(3), ddy=range(3)), cube + 1)]    # one v_mov of 0
        self.prove([case for case, _ in counts] + [with_zeros(gradients, ddx=range(3))], seeds=4)
        texts = machine.routines_by_module("gfx1030", self.folder)
        for (case, count), text in zip(counts, texts):
            self.assertEqual(machine.parse_routine(text).size[1], count, f"{case}\n{text}")

    def test_stores_that_lose_components(self):
        self.prove(variants.narrowed_stores(), seeds=2)
        for target, dmasks in ("gfx1100", range(1, 16)), ("gfx1200", range(1, 16, 2)):
            text = machine.assembly_of(target, self.folder)
            self.assertEqual({int(mask, 16) for mask in re.findall(r"dmask:(\w+)", text)},
                             set(dmasks))

    def test_operands_that_fold_only_at_o2(self):
        cases = list(variants.with_folded_operands())
        self.prove(cases, seeds=4)
        for case, text in zip(cases, machine.routines_by_module("gfx1030", self.folder)):
            self.assertIn(" a16", text, case)
            self.assertEqual(" d16" in text, case.op == "write", case)

    def test_packed_atomics(self):
        """The targets are those for which llvm-mc assembles the instruction."""
        for shapes, count, wanted in [(("2D", "2DMSArray"), 2, {"gfx1200": 16}),
                                      (("2D",), 4, {"gfx1200": 8}),
                                      (("Buffer",), 2, {"gfx90a": 4, "gfx1200": 8}),
                                      (("Buffer",), 4, {})]:
            cases = list(variants.packed_atomics(shapes, count))
            folder = self.folder / f"{shapes[0]}-{count}"
            folder.mkdir()
            variants.write(cases, folder)
            counts = machine.prove_all(cases, folder, list(machine.TARGETS))
            self.assertEqual({name: n for name, n in counts.items() if n}, wanted)

    def test_other_types(self):
        self.prove(variants.with_other_types())

    def test_multiview_run_time_offsets_and_separate_samplers(self):
        self.prove(variants.with_other_surroundings(), seeds=4)

    def test_waterfall_loops(self):
        self.prove(variants.in_loops(16))

    def test_derivatives_in_waterfall_loops(self):
        self.prove(variants.with_derivatives_in_loops(), seeds=2)

    def test_relaxed_precision(self):
        cases = [matrix.Case(op, matrix.SHAPES["2D"], used=used)
                 for op in ("sample", "gather", "fetch") for used in (0xf, 0x6, 0x8)]
        self.prove([variants.variant(case, relaxed=True) for case in cases], "--relaxed-precision")
        listing = support.run(support.SPV2MIMG, "--emit", "asm", "--relaxed-precision", self.folder)
        self.assertEqual(listing.stdout.count(" d16\n"), len(cases))

    def test_every_edge_value_meets_every_formula(self):
        """The matrix gives a case one seed. These get all, and so every face, tie and edge."""
        shapes = matrix.SHAPES
        cases = [matrix.Case("sample", shapes["CubeArray"], lod="grad"),
                 matrix.Case("sample", shapes["3D"], proj=True, dref=True, offset="dynamic"),
                 matrix.Case("sample", shapes["2DArray"], coord_bits=16),
                 matrix.Case("sample", shapes["1DArray"]),
                 matrix.Case("gather", shapes["Cube"], "i32"),
                 matrix.Case("gather", shapes["2D"], "u32", nonuniform=True),
                 matrix.Case("query_size", shapes["Buffer"]),
                 matrix.Case("query_size", shapes["CubeArray"], lod="lod"),
                 matrix.Case("query_samples", shapes["2DMS"])]
        self.prove(map(variants.variant, cases), seeds=len(machine.SEEDS))
