"""The routines of both corpora assemble as they stand, and keep the rules of waits and hazards."""

import corpora
import machine
import support


class Routines(support.TestCase):
    def check(self, modules, at_least):
        for target in machine.TARGETS:
            with self.subTest(target):
                done = support.run(support.SPV2MIMG, "--emit", "asm", "-t", target, *modules,
                                   status=None, errors="surrogateescape")
                self.assertIn(done.returncode, (0, 2))
                count = machine.check_assembly(target, done.stdout, self.folder / "all.o")
                self.assertEqual(count + done.stdout.count("\n; error: "),
                                 done.stdout.count("\n; Op"))
                self.assertGreater(count, at_least)

    def test_samples(self):
        self.check(corpora.samples(), at_least=100)

    def test_glslang(self):
        self.check(corpora.glslang(), at_least=1000)
