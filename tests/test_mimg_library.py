"""The folder mimg/ taken alone, and the examples of its manual page."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import pytest

from mimg.tools import code_of, llvm_encode
from support import MIMG, ROOT, run

pytestmark = pytest.mark.once

MANUAL = (ROOT / "docs/reference/libmimg.md").read_text()
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)[1]


class Alone(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(shutil.copytree(ROOT / "mimg", Path(scratch.name, "mimg")))
        # Without PIC, a constant table of pointers is plainly read-only.
        run("cc", "-std=c11", *STRICT, "-fno-pic", "-r", "-o", "libmimg.o",
            *cls.folder.glob("*.c"), cwd=cls.folder)

    def test_it_has_no_heap_no_io_no_mutable_global_and_only_names_of_its_own(self):
        symbols = re.findall(r" (\w) (\S+)$", run("nm", self.folder / "libmimg.o").stdout, re.M)
        self.assertIn(("T", "mimg_encode"), symbols)
        for kind, name in symbols:
            self.assertIn(kind, "UTtRr", name)
            if kind == "U":
                self.assertRegex(name, r"^(mem|str(len|n?cmp|chr|str)|__stack_chk)")
            elif kind.isupper():
                self.assertRegex(name, r"^mimg_")

    def test_the_example_prints_what_the_manual_says_as_c_and_as_cpp(self):
        for compiler, standard, name in [("cc", "c11", "use.c"), ("c++", "c++11", "use.cc")]:
            (self.folder / name).write_text(block("c"))
            run(compiler, f"-std={standard}", *STRICT, "-I.", "-no-pie", name, "libmimg.o", "-o",
                "example", cwd=self.folder)
            self.assertEqual(run(self.folder / "example").stdout, block("text"))


class Manual(unittest.TestCase):
    def test_llvm_mc_agrees_with_the_example(self):
        words, text = block("text").splitlines()[-2:]
        code = b"".join(bytes.fromhex(word)[::-1] for word in words.split())
        self.assertEqual(code_of(llvm_encode("gfx1030", [text])[0]), code)

    def test_the_commands_print_what_is_shown(self):
        page = (ROOT / "docs/reference/mimg.md").read_text()
        shown = re.findall(r"^\$ (.*)\n((?:(?![$`]).*\n)*)", page, re.MULTILINE)
        self.assertEqual(len(shown), 3)
        for command, output in shown:
            done = run("sh", "-c", command, status=None,
                       env={"PATH": f"{MIMG.parent}:{os.environ['PATH']}"})
            self.assertEqual(done.stdout + done.stderr, output)
