"""Folders, threads, output files and the terminal."""

import json
import os
import pty
import resource
import signal
import subprocess
import time

import sketch
import support
from sketch import AWKWARD, Call

FORMATS = ["listing", "asm", "bin", "json", "csv", "stats", "table"]


class Folders(sketch.TestCase):
    def paths(self, *arguments, status=0):
        done = self.spv2mimg("--emit", "json", *arguments, status=status)
        return [module["path"] for module in json.loads(done.stdout)["modules"]]

    def test_arguments_keep_their_order_and_folders_are_sorted(self):
        for name in ["in/b.spv", "in/a/z.spv", "in/C.SPV", f"in/{AWKWARD}.spv", "z.spv"]:
            self.shader(name, Call())
        self.assertEqual(self.paths("z.spv", "in/", "z.spv"),
                         ["z.spv", "in/C.SPV", "in/a/z.spv", f"in/{AWKWARD}.spv", "in/b.spv",
                          "z.spv"])

    def test_what_is_no_shader_is_skipped(self):
        for name in ["README.md", "common.glsl", "Game.cs", "spv", "._a.spv", ".git/b.spv"]:
            self.write(f"in/{name}", "not a shader")
        os.mkfifo(self.folder / "in/pipe.spv")
        self.assertRefuses(["in"], "in: error: no shader found")
        self.assertEqual(self.paths("in", self.shader("in/a.spv", Call())), ["in/a.spv"] * 2)

    def test_links_are_followed_but_not_round_a_loop(self):
        self.shader("in/sub/a.spv", Call())
        self.shader("elsewhere/b.spv", Call())
        for name, target in [("sub/up", ".."), ("self", "self"), ("c.spv", "sub/a.spv"),
                             ("one", "../elsewhere"), ("two", "../elsewhere"), ("gone", "nowhere")]:
            (self.folder / "in" / name).symlink_to(target)
        self.assertEqual(self.paths("in"), ["in/c.spv", "in/one/b.spv", "in/sub/a.spv"])
        (self.folder / "in/gone.spv").symlink_to("nowhere")
        self.assertRefuses(["in"], "in/gone.spv: error: No such file")

    def test_a_source_beside_its_module_counts_once(self):
        for name in ["a.frag", "b.frag.glsl", "c.spvasm"]:
            self.write(f"in/{name}", "not a shader")
        modules = [self.shader(f"in/{name}.spv", Call()) for name in ["a.frag", "b.frag", "c"]]
        self.assertEqual(self.paths("in"), modules)
        self.assertEqual(self.paths("in", "--include", "*.spvasm", status=2), ["in/c.spvasm"])

    def test_filters(self):
        a, b, c = (self.shader(name, Call())
                   for name in ["in/a.frag.spv", "in/old/b.frag.spv", "in/ui/c.vert.spv"])
        for filters, expected in [("--include *.frag.spv", [a, b]), ("--exclude old", [a, c]),
                                  ("--exclude old/", [a, c]), ("--exclude ./old", [a, c]),
                                  ("--exclude ./in/old/", [a, c]),
                                  ("--include ui/* --include a.*", [a, c]),
                                  ("--include *.frag.spv --exclude in/old/*", [a])]:
            self.assertEqual(self.paths("in", *filters.split()), expected, filters)
        self.assertEqual(self.paths(a, c, "--exclude", "*.vert.spv"), [a])
        self.assertRefuses(["in", "--include", "*.comp"], "no shader found")


class Threads(sketch.TestCase):
    def test_output_does_not_depend_on_their_number(self):
        """Large modules among small ones make threads finish out of turn and fill their buffers."""
        kinds = [sketch.module(Call()), sketch.module(), sketch.module(Call("gather", loops=(3,))),
                 sketch.module(Call("ill-typed")), b"damaged\0"]
        large = sketch.module(*(Call(binding=i % 7, line=i + 1) for i in range(600)))
        for i in range(300):
            self.write(f"in/{i % 3}/{i}.spv", large if i % 100 == 1 else kinds[i % len(kinds)])
        for arguments in [["--emit", format] for format in FORMATS]:
            one, *more = (self.spv2mimg("in", "-j", jobs, *arguments, status=2, text=False)
                          for jobs in (1, 2, 7))
            self.assertGreater(len(one.stdout), 1000)
            for done in more:
                self.assertTrue((done.stdout, done.stderr) == (one.stdout, one.stderr), arguments)

    def test_files_and_baselines_do_not_either(self):
        for i in range(100):
            self.shader(f"in/{i % 9}/{i}.spv", Call(binding=i % 4))
        for jobs in (1, 5):
            self.spv2mimg("in", "-j", jobs, f"--out-dir={jobs}", f"--save-baseline={jobs}/base")
        self.assertEqual(len(self.files("5")), 101)
        support.run("diff", "-r", self.folder / "1", self.folder / "5")


class Outputs(sketch.TestCase):
    def test_out_dir_mirrors_the_tree(self):
        self.shader(f"in/{AWKWARD}/a.spv", Call())
        self.shader("in/plain.spv")
        self.write("in/bad.spv", b"\0")
        done = self.spv2mimg("in", "--out-dir", "out/new", "-t", "gfx900,gfx1200", status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("1 converted, 1 without image operations, 1 failed", done.stderr)
        self.assertEqual(self.files("out/new"),
                         [f"{name}.spv.{target}.s" for name in (f"{AWKWARD}/a", "plain")
                          for target in ("gfx1200", "gfx900")])
        self.assertEqual((self.folder / f"out/new/{AWKWARD}/a.spv.gfx900.s").read_text(),
                         self.spv2mimg(f"in/{AWKWARD}/a.spv", "-t", "gfx900").stdout)

    def test_each_format_s_file_is_its_standard_output(self):
        name = self.shader("a.spv", Call())
        suffixes = ["gfx1030.s", "gfx1030.s", "gfx1030.bin", "json", "csv", "stats.txt",
                    "table.txt"]
        for format, suffix in zip(FORMATS, suffixes, strict=True):
            self.spv2mimg(name, "--emit", format, "--out-dir", "out")
            self.spv2mimg(name, "--emit", format, "-o", "one")
            expected = self.spv2mimg(name, "--emit", format, text=False).stdout
            self.assertEqual((self.folder / f"out/a.spv.{suffix}").read_bytes(), expected)
            self.assertEqual((self.folder / "one").read_bytes(), expected)

    def test_outputs_neither_collide_nor_leave_the_folder(self):
        self.shader("x/a.spv", Call())
        self.shader("y/a.spv", Call())
        self.spv2mimg("a.spv", "../y/a.spv", "--out-dir", "../out", cwd=self.folder / "x")
        self.assertEqual(self.files(),
                         ["out/x/a.spv.gfx1030.s", "out/y/a.spv.gfx1030.s", "x/a.spv", "y/a.spv"])

    def test_a_link_and_a_mode_survive(self):
        real = self.write("real.s", "old")
        real.chmod(0o640)
        (self.folder / "link.s").symlink_to("real.s")
        self.spv2mimg(self.shader("a.spv", Call()), "-o", "link.s")
        self.assertIn("image_sample", real.read_text())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)

    def test_a_read_only_file_is_not_replaced(self):
        old = self.write("old.s", "old")
        old.chmod(0o444)
        self.assertRefuses([self.shader("a.spv", Call()), "-o", old], "cannot write: Permission")
        self.assertEqual(old.read_text(), "old")

    def test_a_dangling_link_is_written_through(self):
        (self.folder / "links").mkdir()
        for name, target in [("one", "two"), ("two", "../real.s"), ("loop", "loop")]:
            (self.folder / "links" / name).symlink_to(target)
        self.spv2mimg(self.shader("a.spv", Call()), "-o", "links/one")
        self.assertIn("image_sample", (self.folder / "real.s").read_text())
        self.assertRefuses(["a.spv", "-o", "links/loop"], "cannot write: Too many levels")

    def test_the_owner_survives(self):
        """Only root can give a file away; anyone else tests with another of their groups."""
        old = self.write("old.s", "old")
        owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups()))
        os.chown(old, *owner)
        old.chmod(0o666)
        # Without the right to change owners, root too must write into the old file.
        restrictions = [["setpriv", "--bounding-set=-chown"]] if os.geteuid() == 0 else []
        for prefix in [[], *restrictions]:
            old.write_text("old" * 1000)
            support.run(*prefix, support.SPV2MIMG, self.shader("a.spv", Call()), "-o", old,
                        cwd=self.folder)
            self.assertEqual(old.read_text(), self.spv2mimg("a.spv").stdout)
            self.assertEqual((old.stat().st_uid, old.stat().st_gid), owner)
            self.assertEqual(self.files(), ["a.spv", "old.s"])

    def test_closed_streams_leave_the_output_alone(self):
        text = sketch.text(Call(non_uniform=True)).replace("%texture_0 NonU", "%limit NonU")
        self.write("a.spvasm", text)
        expected = self.spv2mimg("a.spvasm")
        self.assertIn("warning", expected.stderr)
        for closed in ("2>&-", "<&- >&- 2>&-"):
            support.run("sh", "-c", f'"$0" a.spvasm -o out.s {closed}', support.SPV2MIMG,
                        cwd=self.folder)
            self.assertEqual((self.folder / "out.s").read_text(), expected.stdout)
        support.run("sh", "-c", '"$0" a.spvasm >&-', support.SPV2MIMG, cwd=self.folder, status=2)

    def test_an_input_is_never_replaced(self):
        for option in ("-o", "--save-baseline"):
            name = self.shader("a.spv", Call())
            self.assertRefuses([name, option, f"./{name}"], "would replace an input")
            self.assertRefuses([".", option, name], "would replace a shader")
        self.spv2mimg(name, "--save-baseline", "base")
        self.assertRefuses([name, "--baseline", "base", "-o", "base"], "would replace a baseline")

    def test_a_parent_that_ignores_its_children(self):
        source = self.write("a.spvasm", sketch.text(Call()))
        done = self.spv2mimg(source,
                             preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertIn("image_sample", done.stdout)

    def test_places_that_cannot_be_written(self):
        name = self.shader("a.spv", Call())
        for option, place in [("-o", "no/x"), ("-o", "/dev/full"), ("--save-baseline", "no/x"),
                              ("--out-dir", "a.spv/x")]:
            self.assertRegex(self.spv2mimg(name, option, place, status=2).stderr,
                             f"^{place}.*: error: cannot write: ")
        with open("/dev/full", "w") as full:
            done = subprocess.run([support.SPV2MIMG, self.folder / name], stdout=full, timeout=60,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)


class OldOutputsStayWhole(sketch.TestCase):
    OPTIONS = [("-o", "out/a.spv.gfx1030.s"), ("--save-baseline", "out/base"), ("--out-dir", "out")]
    OLD = {"a.spv.gfx1030.s": "old", "base": "spv2mimg baseline 2\nold"}

    def setUp(self):
        super().setUp()
        for name, text in self.OLD.items():
            self.write(f"out/{name}", text)

    def assertWhole(self):
        self.assertEqual({name: (self.folder / "out" / name).read_text()
                          for name in self.files("out")}, self.OLD)

    def test_after_a_failed_input(self):
        for option in self.OPTIONS:
            self.spv2mimg(self.shader("a.spv", Call(), Call("ill-typed")), *option, status=2)
            self.assertWhole()

    def test_after_finding_no_shader(self):
        (self.folder / "empty").mkdir()
        for option in self.OPTIONS:
            self.assertRefuses(["empty", *option], "no shader found")
            self.assertWhole()

    def test_on_a_full_disk(self):
        def allow_few_bytes():
            resource.setrlimit(resource.RLIMIT_FSIZE, (60, 60))
        for option in self.OPTIONS:
            # A coverage build must not cut its own records short.
            self.assertRefuses([self.shader("a.spv", Call()), *option], "cannot write",
                               preexec_fn=allow_few_bytes,
                               env={"GCOV_PREFIX": str(self.folder / "coverage")})
            self.assertWhole()

    def test_after_an_interrupt(self):
        os.mkfifo(self.folder / "slow.spv")
        self.shader("a.spv", Call())
        for option in self.OPTIONS:
            for number in (signal.SIGINT, signal.SIGTERM):
                process = subprocess.Popen(
                    [support.SPV2MIMG, "-j1", "slow.spv", "a.spv", *option], cwd=self.folder,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                with process, open(self.folder / "slow.spv", "wb"):
                    process.send_signal(number)
                    self.assertEqual(process.wait(60), -number)
                self.assertWhole()


class Terminal(sketch.TestCase):
    def on_terminal(self, *arguments, meanwhile=lambda: None, **env):
        ours, theirs = pty.openpty()
        process = subprocess.Popen([support.SPV2MIMG, *arguments], cwd=self.folder, stdout=theirs,
                                   stderr=theirs, env=self.environment(**env))
        os.close(theirs)
        meanwhile()
        process.wait(60)
        with open(ours, "rb", buffering=0) as screen:
            return screen.read(1 << 16).decode()

    def test_colour(self):
        name = self.shader("a.spv", Call())
        for format in ("listing", "table", "stats"):
            self.assertIn("\x1b[", self.on_terminal(name, "--emit", format))
            self.assertNotIn("\x1b", self.on_terminal(name, "--emit", format, NO_COLOR="1"))
            self.assertNotIn("\x1b", self.spv2mimg(name, "--emit", format).stdout)
        for format in ("json", "csv"):
            self.assertNotIn("\x1b", self.on_terminal(name, "--emit", format))
        self.assertNotIn("\x1b", self.on_terminal(name, "--color", "never"))
        self.assertIn("\x1b[", self.spv2mimg(name, "--color", "always").stdout)

    def test_a_long_run_shows_progress_and_erases_it(self):
        def feed_slowly():
            with open(self.folder / "slow.spv", "wb") as pipe:
                time.sleep(0.6)
                pipe.write(sketch.module(Call()))
        os.mkfifo(self.folder / "slow.spv")
        self.assertEqual(self.on_terminal("slow.spv", "--out-dir", "out", meanwhile=feed_slowly),
                         "\r\x1b[Kspv2mimg: 1 done\r\x1b[K"
                         "spv2mimg: 1 converted, 0 without image operations, 0 failed\r\n")
