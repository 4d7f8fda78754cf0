"""Assembles and runs the routine of every case of the matrix, on GFX6 to GFX9."""

import machine
import matrix
import support


class Matrix(support.TestCase):
    def test_every_routine_does_what_the_specification_says(self):
        names = [name for name, target in machine.TARGETS.items() if target.generation <= 9]
        counts = machine.prove_all(matrix.cases(), matrix.written(), names)
        self.assertEqual(counts, {"gfx600": 11307, "gfx700": 11307, "gfx803": 11281,
                                  "gfx810": 11281, "gfx900": 11281, "gfx90a": 1775})
