"""mimg on the instructions of LLVM's own tests, as older releases wrote them."""

import os
import re
import unittest
from pathlib import Path

from mimg.tools import assert_same, code_of, llvm_encode, mimg_decode, mimg_encode, text_of


def read(prefix):
    [path] = Path(os.environ["SPV2MIMG_CORPUS"], "seeds").glob(f"{prefix}_*")
    return path.read_text()


class LlvmTests(unittest.TestCase):
    def test_gfx10_lines_give_the_listed_bytes_and_decode_back(self):
        lines, listed = zip(*re.findall(r"^(image_.*)\n; GFX10: (.*)", read("001"), re.MULTILINE))
        self.assertEqual(len(lines), 123)
        codes = [code_of(" " + " ".join(line.split())) for line in listed]
        encoded = mimg_encode("gfx1010", lines)
        assert_same(lines, codes, [line and code_of(line) for line in encoded])

        decoded, invalid = mimg_decode("gfx1010", codes)
        self.assertEqual(invalid, set())
        assert_same(lines, decoded, llvm_encode("gfx1010", [text_of(line) for line in decoded]))
        # The words do not hold the padding of a range.
        unpadded = [re.sub(r", v\[(\d+):\d+\]", r", v\1", line) for line in encoded + decoded]
        assert_same(lines, unpadded[:123], unpadded[123:])

    def test_gfx11_lines_match_llvm_mc(self):
        lines = re.findall(r"^\d+ (image_[^…]*?) +label$", read("000"), re.MULTILINE)
        self.assertEqual(len(lines), 23)
        expected = llvm_encode("gfx1100", lines)
        self.assertNotIn(None, expected)
        assert_same(lines, expected, mimg_encode("gfx1100", lines))

    def test_padded_gfx6_ranges_are_read(self):
        lines = re.findall(r"^; GCN: (image_.*dmask:0x\w)", read("002"), re.MULTILINE)
        self.assertEqual(len(lines), 40)
        for target in ["gfx600", "gfx900"]:
            encoded = mimg_encode(target, lines)
            self.assertNotIn(None, encoded)
            assert_same(lines, encoded, llvm_encode(target, [text_of(line) for line in encoded]))
