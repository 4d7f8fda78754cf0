"""Baselines: what is written, what is read, and what is refused."""

import re
import shutil

import comparisons
import support
from comparisons import SAMPLE
from sketch import UNKNOWN, Call

# Version 1, as released. Every later release must read it.
VERSION_1 = f"""\
spv2mimg baseline 1
targets gfx90a,gfx1030
options --spec 7=true

shader "a \\"b\\"\\n\\\\\\x1b\u00e9.spv"
  gfx90a  0.2 x1 refused OpImageGather, 2D ; main: albedo
  gfx1030 0.2 x1 image_gather4_lz dmask:0x1 dim:SQ_RSRC_IMG_2D address=2 data=4 ; main: albedo

shader "plain.spv"

shader "sub/b.spv"
  gfx90a  0.2 x9 image_sample dmask:0xf address=2 data=4 waterfall ; main: albedo
  gfx90a  0.2 x1?^2 image_sample dmask:0xf address=2 data=4 waterfall ; main: albedo
  gfx90a  0.10 x1 query image_get_resinfo dmask:0x8 unorm address=1 data=1 ; main: mask
  gfx90a  0.10 x1 unused image_sample dmask:0xf address=2 data=4 ; main: mask
  gfx1030 0.2 x9 {SAMPLE} waterfall ; main: albedo
  gfx1030 0.2 x1?^2 {SAMPLE} waterfall ; main: albedo
  gfx1030 0.10 x1 query image_get_resinfo dmask:0x8 dim:SQ_RSRC_IMG_2D unorm address=1 data=1 \
; main: mask
  gfx1030 0.10 x1 unused {SAMPLE} ; main: mask

end
"""

RELEASE = support.run(support.SPV2MIMG, "--version").stdout.split()[1]
# Nothing in it is shared, so only its head and its empty shader differ.
VERSION_3 = (VERSION_1.replace("baseline 1", f"baseline 3\nrelease {RELEASE}")
             .replace("options", "options -O1").replace("gfx90a  ", "gfx90a ")
             .replace('"plain.spv"', '"plain.spv"\n  no image operations'))


class Shaders(comparisons.TestCase):
    OPTIONS = ["in", "-t", "gfx1030,gfx90a", "--spec", "7=true"]

    def setUp(self):
        super().setUp()
        self.shader('in/a "b"\n\\\x1b\u00e9.spv', Call("gather", binding=2))
        self.shader("in/plain.spv")
        self.shader("in/sub/b.spv", Call(binding=10, name="mask", channels=0),
                    Call("levels", binding=10, name="mask"),
                    Call(binding=2, loops=(9,), non_uniform=True),
                    Call(binding=2, loops=(UNKNOWN, UNKNOWN), non_uniform=True))

    def read(self, baseline, *options, status=0):
        self.write("base", baseline)
        done = self.spv2mimg("--baseline", "base", *self.OPTIONS, *options, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr


class Version1(Shaders):
    OPTIONS = [*Shaders.OPTIONS, "-O1"]

    def test_what_is_written(self):
        self.assertEqual(self.spv2mimg("--save-baseline", "-", *self.OPTIONS).stdout, VERSION_3)

    def test_it_does_not_depend_on_where_the_tree_is(self):
        moved = shutil.copytree(self.folder / "in", self.folder / "else where")
        for spelling in (moved, "./in/", "in/sub/.."):
            done = self.spv2mimg("--save-baseline", "-", spelling, *self.OPTIONS[1:])
            self.assertEqual(done.stdout, VERSION_3)

    def test_editors_change_nothing(self):
        for baseline in [VERSION_1, VERSION_1.replace("\n", "\r\n"), "\ufeff" + VERSION_1,
                         VERSION_1.replace("\n", "\r"),
                         "\n" + VERSION_1.replace("\n", " \n\n\t"), VERSION_1.rstrip(),
                         VERSION_1.replace("\n\n", "\n; a comment\n")]:
            self.assertEqual(self.read(baseline), "")

    def test_each_fault_is_named(self):
        for old, new, message in [
            (VERSION_1, "", "base: error: the baseline is empty"),
            ("spv2mimg baseline", "shopping list", "base:1: error: not a spv2mimg baseline"),
            ("baseline 1", "baseline 4", "version 4, newer"),
            ("baseline 1", "baseline one", "damaged: its version"),
            ("targets", "tragets", "base:2: error: the baseline is damaged"),
            ("gfx90a,", "", "other targets: gfx1030; this run has gfx90a,gfx1030"),
            (" --spec 7=true", "", "other options: none; this run has --spec 7=true"),
            ('shader "plain', '<<<<<<< HEAD\nshader "plain', ":9: error: the baseline holds merge"),
            ("end\n", "", "cut short"),
            ("end\n", "end\nend\n", "more after 'end'"),
            ("end\n", "\0", "NUL"),
            ("end\n", ";" * 65537, "longer than the limit of 65536"),
            ("plain.spv", "sub/b.spv", "a shader is listed twice"),
            ('shader "sub/b.spv"\n', 'shader "sub/b.spv"\ngfx90a 0.10 x2 unused image_sample '
                                     'dmask:0xf address=2 data=4\n', "twice under sub/b.spv"),
            ('"plain.spv"', '"plain.spv', "quotes"),
            ('"plain.spv"', "plain.spv", "quotes"),
            ("plain.spv", r"plain\q", "quotes"),
            ("plain.spv", r"plain\x00", "quotes"),
            ("\n\nshader", "\ngfx90a\nshader", "expected 'shader' or 'end'"),
            ("gfx90a  0.2", "gfx900 0.2", "one of its targets"),
            ("0.10", "0.4294967296", "set and binding"),
            *[("x1?^2", count, "count of executions")
              for count in ["9", "x0", "x-1", "x9+1", "x9+?", "x9?^", "x9?x", "x" + "9" * 30]],
            ("address=2 data=4", "address=2", "address= and data="),
            ("image_sample", "image_\x1asample", "expected an instruction"),
            ("image_sample", "image_##[sample", "expected an instruction"),
            ("image_sample", "sample", "expected an instruction"),
            ("waterfall", "waterfal", "address= and data="),
        ]:
            with self.subTest(new[:40]):
                self.assertIn(message, self.read(VERSION_1.replace(old, new, 1), status=2))
        self.assertEqual(self.read(VERSION_1 + ";" * 65536), "")
        self.assertIn("UTF-16", self.read(VERSION_1.encode("utf-16"), status=2))
        self.assertRefuses(["--baseline", "gone", "in"], "gone: error: cannot read the baseline")
        self.assertRefuses(["--baseline", "in", "in"],
                           "in: error: cannot read the baseline: Is a directory")

    def test_options_that_change_the_tally_are_recorded(self):
        for option in ["-O0", "-O2", "--assume=n=1", "--compiler=cc {input} {output}",
                       "--relaxed-precision", "--entry=main", "--lang=hlsl", "-Sfrag", "-DX",
                       "-X-w", "--include=*", "--exclude=x"]:
            self.assertIn("other options", self.read(VERSION_1, option, status=2), option)
        self.assertEqual(self.read(VERSION_1, "-j3", "-Iheaders", "--color=never"), "")
        self.assertRefuses(["in", "--save-baseline=b", "-D" + "x" * 65536], "options are too long")

    def test_one_run_can_compare_save_and_list(self):
        self.write("base", VERSION_1.replace(" x9 ", " x8 "))
        done = self.spv2mimg("--baseline=base", "--save-baseline=base", "--emit=table", "-otable",
                             *self.OPTIONS, status=1)
        self.assertIn("image instructions: 8+1?^2 -> 9+1?^2 (+1)", done.stdout)
        self.assertEqual((self.folder / "base").read_text(), VERSION_3)
        self.assertIn("refused", (self.folder / "table").read_text())


class Version3(Shaders):
    def saved(self, *options):
        return self.spv2mimg("--save-baseline", "-", *self.OPTIONS, *options).stdout

    def test_it_adds_the_paths_at_level_2(self):
        baseline = self.saved()
        self.assertEqual(re.sub(".*instructions=.*\n", "", baseline),
                         VERSION_3.replace("-O1", "-O2"))
        self.assertIn("  gfx1030 longest  instructions=9+1?^2 address=18+2?^2 data=36+4?^2 "
                      "waterfalls=9+1?^2 depth=", baseline)

    def test_another_release_is_named_only_beside_changes(self):
        older = self.saved().replace(f"release {RELEASE}", "release 0.9")
        self.assertEqual(self.read(older), "")
        for baseline, is_named in (older, True), (self.saved(), False):
            self.write("base", baseline.replace(" x9 ", " x8 "))
            for emit in [], ["--emit=markdown"]:
                report = self.spv2mimg("--baseline=base", *self.OPTIONS, *emit, status=1).stdout
                self.assertEqual(bool(re.search("release 0.9, so the upgrade .*--save-baseline",
                                                report)), is_named)

    def test_a_save_says_how_many_shaders_it_drops(self):
        self.write("base", VERSION_1)
        for input, note in [("in", ""), ("in/sub", "drops 3 shaders"), ("in/sub", "")]:
            stderr = self.spv2mimg(input, "--save-baseline", "base").stderr
            self.assertRegex(stderr, note or "^$")

    def test_a_baseline_is_compared_at_its_own_level(self):
        self.assertEqual(self.read(self.saved()), "")
        for level in "-O0", "-O1":
            baseline = self.saved(level)
            self.assertRegex(self.read(baseline), f"^base: note: .*{level}.*--save-baseline.*\n$")
            self.assertEqual(self.read(baseline, level), "")
        self.assertIn("other options: -O2; this run has -O1",
                      self.read(self.saved(), "-O1", status=2))

    def test_assumptions_are_recorded(self):
        self.edit(*["void main() { for (int i = 0; i < p.n; i++) o += texture(a, uv * i); }"] * 2)
        self.spv2mimg("old", "--assume", "p.n=8", "--save-baseline", "base")
        baseline = (self.folder / "base").read_text()
        self.assertIn("\noptions -O2 --assume p.n=8\n", baseline)
        self.assertIn(f" x8 {SAMPLE}", baseline)
        self.spv2mimg("new", "--assume", "p.n=8", "--baseline", "base")
        self.assertRefuses(["new", "--baseline", "base"], "other options: --assume p.n=8; ")
        self.assertIn(f" x1 unused {SAMPLE}",
                      self.spv2mimg("old", "--assume=p.n=0", "--save-baseline=-").stdout)
        self.assertIn(": x0", self.spv2mimg("old", "--assume=p.n=0").stdout)

    def test_each_fault_is_named(self):
        baseline = self.saved()
        [path] = [line for line in baseline.splitlines(True) if "longest  instructions=1 " in line]
        for old, new, message in [
            ("options -O2", "options", "do not start with -O0, -O1 or -O2"),
            (path, "", "a path is missing under a "),
            (path, path * 2, "a path is listed twice"),
            *[(path, path.replace(" data=4", data), "expected a path's")
              for data in ["", " data=", " data=0?", " data=0+4?", " data=4 data=4"]],
            ("release", "relapse", "expected its 'release ' line"),
            ('"plain.spv"', '"plain{a,b.spv"', "braces"),
            ('"plain.spv"', '"plain{a,a}"', "listed twice"),
            ('"plain.spv"', '"' + "{0,1}" * 70 + '"', "names pass the limit"),
            ("no image operations", "weight 0", "a weight above 0"),
            ("no image operations", "weight nan", "a weight above 0"),
            ("no image operations", "discards some", "a number of discards"),
            ("gfx90a ", "gfx90a,gfx900 ", "one of its targets"),
        ]:
            with self.subTest(new):
                self.assertIn(message, self.read(baseline.replace(old, new, 1), status=2))
        self.assertEqual(self.read(baseline.replace(path, path + "; sites damaged\n")), "")


class EqualResults(comparisons.TestCase):
    def test_they_are_stored_once_and_every_name_comes_back(self):
        self.write("a.frag", comparisons.GLSL + """void main() {
            for (int i = 0; i < N; i++) o += texture(a, uv + i); }""")
        lines = [f"a.frag -DA={a} -DN={n} '-DB={b}'" for a in "012" for n in (4, 9)
                 for b in ("x", "y", "f(1,2)", "{3,4}")]
        self.write("list", "\n".join(lines[:-1]))
        arguments = ["--inputs", "list", "-tgfx1030,gfx1100"]
        self.spv2mimg(*arguments, "--save-baseline", "base")
        baseline = (self.folder / "base").read_text()
        self.assertEqual(re.findall(r"(\S+) 0.0 (x\d+) image_sample", baseline),
                         [("gfx1030,gfx1100", "x4"), ("gfx1030,gfx1100", "x9")])
        self.assertIn('shader "a.frag[-DA={0,1,2} -DB={x,y} -DN=4]"\n', baseline)
        self.spv2mimg(*arguments, "--baseline", "base")
        self.write("list", "\n".join(lines))
        self.assertIn("0 shaders changed, 1 added, 0 removed;",
                      self.spv2mimg(*arguments, "--baseline", "base", status=1).stdout)
