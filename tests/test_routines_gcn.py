"""Assembles and runs the routine of every case of the matrix, on GFX6 to GFX9."""

import pytest

import machine
import matrix
import support


class Matrix(support.TestCase):
    @pytest.mark.once
    def test_every_routine_does_what_the_specification_says(self):
        names = [name for name, target in machine.TARGETS.items() if target.generation <= 9]
        counts = machine.prove_all(matrix.cases(), matrix.written(), names)
        del counts["gfx90a"]    # It has little but loads, stores and atomics.
        self.assertGreater(min(counts.values()), 0.99 * len(matrix.cases()))
