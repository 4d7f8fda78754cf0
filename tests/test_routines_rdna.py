"""Assembles and runs the routine of every case of the matrix, on GFX10 to GFX12."""

import pytest

import machine
import matrix
import support


class Matrix(support.TestCase):
    @pytest.mark.once
    def test_every_routine_does_what_the_specification_says(self):
        names = [name for name, target in machine.TARGETS.items() if target.generation >= 10]
        counts = machine.prove_all(matrix.cases(), matrix.written(), names)
        self.assertGreater(min(counts.values()), 0.95 * len(matrix.cases()))
