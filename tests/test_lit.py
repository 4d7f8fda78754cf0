"""The RUN and CHECK lines of shaders/, through lit and FileCheck."""

import itertools
import re

import shaders
import support
from matrix import assembly


class LitTest(support.TestCase):
    def test_every_shader_passes(self):
        done = support.run("/usr/lib/llvm-22/bin/lit", "--verbose", "--workers=1", "--succinct",
                           "--skip-test-time-recording", shaders.FOLDER, status=None, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, rf"Passed: {len(shaders.sources())} \(100")

    def test_every_sample_and_gather_opcode_has_a_check_line(self):
        """The opcodes are those that llvm-mc knows, less _cd, which no operand selects."""
        spellings = {"".join(parts) for parts in itertools.product(
            ("image_sample", "image_gather4"), ("", "_c"), ("", "_b", "_l", "_lz", "_d"),
            ("", "_cl"), ("", "_o"), ("", "_g16"))}
        opcodes = spellings - assembly.missing_mnemonics("gfx1030", spellings)
        checked = {opcode for source in shaders.sources("variants")
                   for opcode in re.findall(r"CHECK: (image_\w+) ", source.read_text())}
        self.assertEqual(len(opcodes), 64)
        self.assertEqual(checked, opcodes)
