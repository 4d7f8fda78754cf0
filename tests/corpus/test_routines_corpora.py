"""The routines of both corpora assemble as they stand, and keep the rules of waits and hazards."""

import re

import corpora
import machine
import support

OPERATION_LABEL = re.compile(r"(?m)^routine_\d+_\d+:")


class Routines(support.TestCase):
    def assembly(self, *arguments):
        done = support.run(support.SPV2MIMG, "--emit", "asm", *arguments, status=None,
                           errors="surrogateescape")
        self.assertIn(done.returncode, (0, 2))
        return done.stdout

    def check(self, modules, at_least):
        """An operation has a routine or an error, and at -O2 it keeps that routine's label."""
        for target in machine.TARGETS:
            with self.subTest(target):
                summarised, expanded = (self.assembly(level, "-t", target, *modules)
                                        for level in ("-O1", "-O2"))
                labels = OPERATION_LABEL.findall(summarised)
                self.assertEqual(len(labels) + summarised.count("\n; error: "),
                                 summarised.count("\n; Op"))
                self.assertEqual(set(labels) - set(OPERATION_LABEL.findall(expanded)), set())
                count = machine.check_assembly(target, expanded, self.folder / "all.o")
                self.assertGreater(count, at_least)

    def test_samples(self):
        self.check(corpora.samples(), at_least=100)

    def test_glslang(self):
        self.check(corpora.glslang(), at_least=1000)
