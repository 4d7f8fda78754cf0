"""The counts of set-up instructions, ours beside those of Mesa 25's RADV."""

import machine
import matrix
import radv
import support
from matrix import SHAPES, Case

TARGETS = ("gfx803", "gfx900", "gfx1030", "gfx1100")
# Ours/RADV's on each target, and the operation.
OPERATIONS = {
    "texture, 2D": ("0/1 0/1 0/0 0/0", Case("sample", SHAPES["2D"])),
    "texture, 1D": ("0/0 1/1 0/0 0/0", Case("sample", SHAPES["1D"])),
    "texture, 2D array": ("1/1 1/1 1/1 1/1", Case("sample", SHAPES["2DArray"])),
    "texture, cube": ("7/7 7/7 7/7 7/7", Case("sample", SHAPES["Cube"])),
    "texture, cube array": ("11/13 11/12 10/12 10/12", Case("sample", SHAPES["CubeArray"])),
    "textureGrad, cube": ("33/42 33/42 33/42 33/42", Case("sample", SHAPES["Cube"], lod="grad")),
    "textureLod, cube": ("7/8 7/8 7/7 7/7", Case("sample", SHAPES["Cube"], lod="lod")),
    "textureProj, 2D shadow":
        ("4/4 4/4 4/4 4/4", Case("sample", SHAPES["2D"], dref=True, proj=True)),
    "textureOffset, 2D": ("1/2 1/2 1/1 1/1", Case("sample", SHAPES["2D"], offset="const")),
    "textureGatherOffset, run-time offset":
        ("3/5 3/4 3/3 3/3", Case("gather", SHAPES["2D"], offset="dynamic")),
    "textureGatherOffsets": ("3/11 3/11 3/3 3/3", Case("gather", SHAPES["2D"], offset="four")),
    "textureGather, integer 2D": ("11/13 0/1 0/0 0/0", Case("gather", SHAPES["2D"], "u32")),
    "textureGather, integer cube": ("20/23 7/7 7/7 7/7", Case("gather", SHAPES["Cube"], "u32")),
    "texelFetchOffset, 2D":
        ("2/2 2/2 2/2 2/2", Case("fetch", SHAPES["2D"], lod="lod", offset="const")),
    # On GFX10 RADV zeroes two registers with one shift, which is as long as our two moves.
    "sparseTextureARB, 2D": ("5/7 5/7 5/3 5/5", Case("sample", SHAPES["2D"], sparse=True)),
    "subpassLoad": ("2/3 2/3 2/3 2/3", Case("read", SHAPES["Subpass"])),
}
# What RADV does to get its operands and descriptors, and its waits. All scalar moves are among
# them, though some of them are set-up.
NOT_SET_UP = ("BB", "v_interp", "lds_param", "v_mov_b32_dpp", "s_load", "s_mov", "s_wqm",
              "s_clause", "s_wait", "s_nop", "s_delay", "image_")
CLEARS_A_SAMPLER_BIT = "0xf7ffffff"     # which only RADV's own samplers have set


def radv_set_up(code):
    lines = [line.split(";")[0].strip() for line in code.splitlines()]
    last = max(index for index, line in enumerate(lines) if line.startswith("image_"))
    return sum(bool(line) and not line.startswith(NOT_SET_UP) and CLEARS_A_SAMPLER_BIT not in line
               for line in lines[:last])


def our_set_up(text):
    """The header's count, once it is seen to be all that the ALUs do before the last access."""
    routine = machine.parse_routine(text)
    units = [instruction.unit for instruction in routine.code]
    before = units[:len(units) - units[::-1].index("memory")]
    if routine.size[1] != before.count("valu") + before.count("salu"):
        raise AssertionError("the header miscounts the set-up:\n" + text)
    return routine.size[1]


class Counts(support.TestCase):
    maxDiff = None

    def test_the_counts(self):
        paths = matrix.write([case for _, case in OPERATIONS.values()], self.folder)
        columns = []
        for target in TARGETS:
            theirs = radv.assemble(target, paths)
            ours = machine.routines_by_module(target, self.folder)
            columns.append([f"{our_set_up(text)}/{radv_set_up(theirs[str(path)])}"
                            for text, path in zip(ours, paths, strict=True)])
        self.assertEqual({name: " ".join(row) for name, *row in zip(OPERATIONS, *columns)},
                         {name: counts for name, (counts, _) in OPERATIONS.items()})
