"""The comparison with llvm-mc, which two test files run on their halves of the targets."""

import itertools
import re

from mimg.generator import Generator
from mimg.mnemonics import generation_of, mnemonics_of
from mimg.tools import (assert_same, code_of, llvm_encode, llvm_first_lines, mimg_decode,
                        mimg_encode, text_of)

VALID_LINES = 100_000
NEIGHBOURS = 1000
FLIP_ROUNDS = 30


def only_we_accept(line):
    """What these tests can meet of the list in docs/reference/libmimg.md."""
    padded = any(int(last) - int(first) == 15
                 for first, last in re.findall(r" v\[(\d+):(\d+)\], [st]", line))
    return padded or "TH_ATOMIC_0x" in line or line.startswith("buffer_") and "notfe" in line


def is_ours(target, line):
    """Whether llvm-mc calls this a valid image instruction, or a texel buffer's."""
    words = line.split()
    texel_buffer = "idxen" in words and not {"offen", "lds"} & set(words)
    return (words[0] in mnemonics_of(target) and "/*Invalid register" not in line
            and (words[0].startswith("image_") or texel_buffer))


class Agreement:
    targets = []

    def check_valid(self, target, lines):
        """Returns how many of them llvm-mc accepts."""
        expected = llvm_encode(target, lines)
        assert_same(lines, expected, mimg_encode(target, lines))
        printed = list(filter(None, expected))
        self.assertGreater(len(printed), 0.85 * len(lines))
        self.assertEqual({line.partition(" ")[0] for line in itertools.compress(lines, expected)},
                         {line.partition(" ")[0] for line in lines}, "each opcode has a valid line")

        codes = [code_of(line) for line in printed]
        decoded, invalid = mimg_decode(target, codes)
        # LLVM has only a padded range for some samples of this shape, and decodes them wrongly.
        self.assertTrue(all("2D_MSAA_ARRAY" in printed[index] for index in invalid))
        texts = [line if index in invalid else text_of(line or "refused")
                 for index, line in enumerate(decoded)]
        assert_same(printed, codes, [line and code_of(line) for line in mimg_encode(target, texts)])
        return len(printed)

    def test_valid_lines_match_and_their_words_survive_decoding(self):
        count = 0
        for target in self.targets:
            with self.subTest(target):
                count += self.check_valid(target, Generator(target).every_variant())
        # Samples are most of that grid, so the rest goes to the other opcodes.
        share = (VALID_LINES - count) // len(self.targets)
        for target in self.targets:
            with self.subTest(target):
                generator = Generator(target, seed=2)
                others = [opcode for opcode in generator.opcodes if not opcode.sampler]
                lines = [generator.any_line(generator.pick(others))
                         for _ in range(int(1.1 * share))]
                count += self.check_valid(target, lines)
        self.assertGreaterEqual(count, VALID_LINES)

    def test_invalid_neighbours_are_refused_by_both(self):
        for target in self.targets:
            with self.subTest(target):
                lines = [line for line in Generator(target).neighbours(NEIGHBOURS)
                         if not only_we_accept(line)]
                expected = llvm_encode(target, lines)
                assert_same(lines, expected, mimg_encode(target, lines))
                self.assertGreater(expected.count(None), NEIGHBOURS // 2)

    def test_flipped_bits_decode_as_in_llvm_and_encode_back(self):
        for target in self.targets:
            with self.subTest(target):
                generator = Generator(target)
                valid = [code_of(line) for line in
                         mimg_encode(target, generator.some_lines(3)) if line]
                codes = valid + [generator.flipped(code) for code in valid * (FLIP_ROUNDS // 3)]
                decoded, invalid = mimg_decode(target, codes)
                lines = list(filter(None, decoded))
                self.assertGreater(len(lines), len(codes) // 3)
                assert_same(lines, lines, mimg_encode(target, lines))

                # A line that we do not call invalid is one that llvm-mc assembles to these words.
                sound = [line for index, line in enumerate(decoded)
                         if line and index not in invalid and not only_we_accept(line)][::4]
                assert_same(sound, sound, llvm_encode(target, sound))
                if generation_of(target) >= 8:
                    self.check_disassembly(target, codes, decoded, invalid)

    def check_disassembly(self, target, codes, decoded, invalid):
        def is_whole(code, theirs, ours):
            """Words encode to themselves, unless they have padding after their addresses."""
            return code_of(theirs) == code or ours and code_of(ours) != code

        expected = [line if line and is_ours(target, line) and is_whole(code, line, ours) else None
                    for code, line, ours in zip(codes, llvm_first_lines(target, codes), decoded)]
        # We may show words that llvm-mc does not, if we call them invalid.
        actual = [None if index in invalid and not expected[index] else line
                  for index, line in enumerate(decoded)]
        assert_same([code.hex() for code in codes], expected, actual)
