"""Assembles and runs the routine of every case of the matrix, on GFX10 to GFX12."""

import machine
import matrix
import support


class Matrix(support.TestCase):
    def test_every_routine_does_what_the_specification_says(self):
        names = [name for name, target in machine.TARGETS.items() if target.generation >= 10]
        counts = machine.prove_all(matrix.cases(), matrix.written(), names)
        self.assertEqual(counts, {"gfx1010": 11307, "gfx1030": 11307, "gfx1100": 10901,
                                  "gfx1150": 10901, "gfx1200": 10934})
