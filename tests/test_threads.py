"""Threads change no result. tests/check.py also runs this file under ThreadSanitizer."""

import shutil

import shaders
import support


class Threads(support.TestCase):
    def setUp(self):
        super().setUp()
        self.modules = [shaders.module(source) for source in shaders.sources()]

    def test_the_library_from_eight_threads(self):
        count = 8 * len(self.modules)
        self.assertEqual(support.run(support.BUILD / "library/threads", *self.modules).stdout,
                         f"{count} of {count}\n")

    def test_the_batch_on_every_kind_of_output(self):
        self.write("in/10 damaged.spv", self.modules[0].read_bytes()[:-4])
        for i, module in enumerate(self.modules * 2):
            shutil.copy(module, self.folder / f"in/{i}.spv")
        for arguments in (["--emit=asm"], ["--emit=json"], ["--emit=stats", "-tgfx900,gfx1100"],
                          ["--emit=html"], ["--out-dir=out"], ["--diff", "in"]):
            with self.subTest(arguments):
                # What fails on both sides of a comparison is only a warning.
                status, severity = (0, "warning") if "--diff" in arguments else (2, "error")
                one, many = (support.run(support.SPV2MIMG, "-j", jobs, *arguments, "in",
                                         status=status, cwd=self.folder) for jobs in (1, 6))
                self.assertIn(f"10 damaged.spv: {severity}", one.stderr)
                self.assertEqual((many.stdout, many.stderr), (one.stdout, one.stderr))
