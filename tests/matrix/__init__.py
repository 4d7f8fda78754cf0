"""The one-operation matrix: every legal image operation, each as a module of its own.

    import matrix
    cases = [case for case in matrix.cases() if case.shape.dim == "Cube"]
    paths = matrix.write(cases, folder)         # folder/00000.spv, ... in the order of `cases`
    folder = matrix.written()                   # the same for all cases, kept in the build folder
    one = matrix.build(matrix.Case("sample", matrix.SHAPES["2D"], lod="bias"))      # bytes

case.py says what a Case is, families.py lists them, and module.py writes one as SPIR-V. None of
them knows what a GPU makes of a case.

"Legal" is wider than spirv-val, where front ends or the hardware are: sparse projection, a Dref
gather with a bias or lod, lod 0 on a Rect image, and implicit LOD in a vertex shader.
"""

from .case import CONST_OFFSET, FOUR_OFFSETS, SHAPES, Case, Operand, Shape
from .families import FAMILIES, cases
from .module import build, write, written

__all__ = ["CONST_OFFSET", "FAMILIES", "FOUR_OFFSETS", "SHAPES", "Case", "Operand", "Shape",
           "build", "cases", "write", "written"]
