"""The manual's counts of set-up instructions, ours and RADV's, are what the two programs give."""

import itertools

import machine
import matrix
import radv
import support
from matrix import SHAPES, Case

TARGETS = ("gfx803", "gfx900", "gfx1030", "gfx1100")
OPERATIONS = {
    "`texture`, 2D": Case("sample", SHAPES["2D"]),
    "`texture`, 1D": Case("sample", SHAPES["1D"]),
    "`texture`, 2D array": Case("sample", SHAPES["2DArray"]),
    "`texture`, cube": Case("sample", SHAPES["Cube"]),
    "`texture`, cube array": Case("sample", SHAPES["CubeArray"]),
    "`textureGrad`, cube": Case("sample", SHAPES["Cube"], lod="grad"),
    "`textureLod`, cube": Case("sample", SHAPES["Cube"], lod="lod"),
    "`textureProj`, 2D shadow": Case("sample", SHAPES["2D"], dref=True, proj=True),
    "`textureOffset`, 2D": Case("sample", SHAPES["2D"], offset="const"),
    "`textureGatherOffset`, run-time offset": Case("gather", SHAPES["2D"], offset="dynamic"),
    "`textureGatherOffsets`": Case("gather", SHAPES["2D"], offset="four"),
    "`textureGather`, integer 2D": Case("gather", SHAPES["2D"], "u32"),
    "`textureGather`, integer cube": Case("gather", SHAPES["Cube"], "u32"),
    "`texelFetchOffset`, 2D": Case("fetch", SHAPES["2D"], lod="lod", offset="const"),
    "`sparseTextureARB`, 2D": Case("sample", SHAPES["2D"], sparse=True),
    "`subpassLoad`": Case("read", SHAPES["Subpass"]),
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


def manual_rows():
    lines = (support.ROOT / "docs/reference/routines.md").read_text().splitlines()
    start = lines.index(f"| Operation | {' | '.join(TARGETS)} | Why more |") + 2
    rows = [[cell.strip() for cell in line.split("|")[1:-1]]
            for line in itertools.takewhile(bool, lines[start:])]
    return {row[0]: (row[1:-1], bool(row[-1])) for row in rows}


class Counts(support.TestCase):
    maxDiff = None

    def test_the_manual_has_the_counts_and_a_reason_where_ours_is_higher(self):
        paths = matrix.write(OPERATIONS.values(), self.folder)
        columns = []
        for target in TARGETS:
            theirs = radv.assemble(target, paths)
            ours = machine.routines_by_module(target, self.folder)
            columns.append([(our_set_up(text), radv_set_up(theirs[str(path)]))
                            for text, path in zip(ours, paths, strict=True)])
        measured = {name: ([f"{ours} / {theirs}" for ours, theirs in pairs],
                           any(ours > theirs for ours, theirs in pairs))
                    for name, *pairs in zip(OPERATIONS, *columns)}
        self.assertEqual(manual_rows(), measured)
