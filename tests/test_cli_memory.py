"""Failing each allocation of a run in turn gives an error, and never a leak or a wrong output."""

import os
import re
import shutil

import fossilize
import sketch
import support
from sketch import UNKNOWN, Call
from test_cli_sources import CASES

SANITIZED_STEP = 7


def is_sanitized():
    return b"__asan_init" in support.SPV2MIMG.read_bytes()


class FailingAllocations(sketch.TestCase):
    def setUp(self):
        super().setUp()
        self.heap = self.folder / "failing_heap.so"
        support.run("cc", "-shared", "-fPIC", "-o", self.heap,
                    support.ROOT / "tests/memory/failing_heap.c")
        self.shader("old/a.spv", Call(), Call(binding=1))
        self.shader("new/a.spv", Call("gathers", loops=(UNKNOWN,)), Call(optional=True))

    def run_failing(self, allocation, arguments, env):
        """Returns the number of allocations, the messages, and what a user would keep."""
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0:detect_leaks=0"
        done = self.spv2mimg("-j1", *arguments, status=None, env={
            "LD_PRELOAD": str(self.heap), "FAIL_ALLOCATION": str(allocation),
            "ASAN_OPTIONS": sanitizer, **env})
        summary = re.search(r"(\d+) allocations, 0 leaked\n$", done.stderr)
        self.assertTrue(summary, f"allocation {allocation}: {done.stderr}")
        files = {name: (out / name).read_bytes() for name in self.files("out")}
        return int(summary[1]), done.stderr, (done.returncode, done.stdout, files)

    def fail_each(self, *arguments, status=0, **env):
        count, _, expected = self.run_failing(0, arguments, env)
        self.assertEqual(expected[0], status)
        self.assertGreater(count, 5)
        # A sanitized library allocates each object apart and starts slowly, so it gets a sample.
        for allocation in range(1, count + 1, SANITIZED_STEP if is_sanitized() else 1):
            _, messages, result = self.run_failing(allocation, arguments, env)
            if result != expected:  # qsort and stdio manage without
                self.assertEqual(result[0], 2, allocation)
                self.assertRegex(messages, "error: .*memory", allocation)

    def test_formats(self):
        for format in ("asm", "json", "csv", "table", "stats"):
            with self.subTest(format):
                self.fail_each("new/a.spv", "--emit", format, "--spec", "7=true")

    def test_files(self):
        self.write("new/sub/b.spvasm", sketch.text(Call()))
        (self.folder / "new/link").symlink_to("../old")
        self.fail_each("new", "--out-dir", "out", "--exclude", "x")

    def test_compilers(self):
        self.write("a.frag", "#version 450\n")
        env = self.fake_tool("glslangValidator", 'exec cp new/a.spv "$6"')
        self.fail_each("a.frag", "-DX", "-o", "out/a.s", **env)

    def test_lists(self):
        self.write("list", f"new/a.spv -DA -Ib -e main --spec 7=true\n'{CASES}/embedded.h'\na.x\n")
        self.write("a.x", "text")
        self.fail_each("--inputs", "list", "--compiler", "sh -c 'cp old/a.spv $1' {input} {output}",
                       "--assume", "n=1", "--save-baseline", "out/base")

    def test_containers(self):
        code = (self.folder / "new/a.spv").read_bytes()
        pipeline = fossilize.pipeline(2, fossilize.stage(1, values={7: b"\1"}))
        self.write("a.foz", fossilize.archive(fossilize.module(1, code), pipeline))
        self.write("a.pak", b"head" + code * 2)
        self.fail_each("a.foz", "a.pak", "--emit", "json")

    def test_instances(self):
        source = (support.ROOT / "shaders/helper.frag").read_text()
        self.compile_glsl(source, "b.frag", ("-V", "-g")).rename(self.folder / "old/a.spv")
        self.compile_glsl(source.replace("<= 4", "<= 5"), "b.frag", ("-V", "-g")).rename(
            self.folder / "new/a.spv")
        for format in "listing", "table", "stats":
            self.fail_each("new/a.spv", "--emit", format)
        self.spv2mimg("old", "--save-baseline", "base")
        self.fail_each("new", "--baseline=base", "--emit=markdown", "-oout/summary", status=1,
                       GITHUB_ACTIONS="true")

    def test_history(self):
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        self.shader("old/same.spv", Call())
        for words in ["init", "-q"], ["add", "old"], ["commit", "-qm", "Start"]:
            support.run(*git, *words, cwd=self.folder)
        shutil.copy(self.folder / "new/a.spv", self.folder / "old/a.spv")
        self.fail_each("--since=HEAD", "old", status=1)

    def test_comparisons(self):
        self.spv2mimg("old", "--save-baseline", "base")
        self.fail_each("new", "--baseline", "base", "--save-baseline", "out/base", status=1)
        self.fail_each("--diff", "old/a.spv", "new/a.spv", status=1, GITHUB_ACTIONS="true")
        self.write("new/list", "-I . -DA={0,1}\n*.spv --weight 2")
        self.fail_each("--diff", "old", "new", "--inputs=new/list", status=1)
