"""scripts/convert-glslang-tests on the shaders of glslang's Test/ folder."""

import re
import unittest

import corpora
import support


class Convert(unittest.TestCase):
    def test_every_shader_is_converted_or_told_apart(self):
        out = corpora.converted()
        printed = (out / "stdout.txt").read_text()
        converted, plain, rejected, crashed, failed = map(
            int, re.findall(r"\b\d+\b", printed.splitlines()[-1]))
        self.assertEqual((converted, plain + rejected + crashed, failed), (187, 10, 0), printed)
        self.assertEqual(sum("\n; Op" in path.read_text() for path in out.glob("*.s")), converted)
        others, _, partial = printed.partition("converted, but for some operations:")
        self.assertEqual(len(re.findall(r"(?m)^  \S+: ", others)), 10)
        # glslang gives the first a fetch with too few coordinates; gfx1030 has no float add.
        self.assertEqual(re.findall(r"(?m)^  (\S+): ", partial),
                         ["hlsl.attributeC11.frag", "spv.atomicFloat.comp"])

    def test_the_output_can_be_saved_as_a_baseline(self):
        """Of 189 modules, only the one with the ill-typed fetch is left out."""
        done = support.run(support.SPV2MIMG, "--save-baseline", "-", corpora.converted())
        self.assertEqual(done.stdout.count('\nshader "'), 188)
