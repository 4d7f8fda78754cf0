"""Baselines and comparisons: what is a change, what is worse, and what is a bad baseline."""

import re
import shutil
from dataclasses import replace

import sketch
import support
from sketch import AWKWARD, UNKNOWN, Call

SAME, NO_WORSE, WORSE = (0, 0), (1, 0), (1, 1)  # the statuses with --fail-on any and worse
SAMPLE = "image_sample dmask:0xf dim:SQ_RSRC_IMG_2D address=2 data=4"


class Comparison(sketch.TestCase):
    def compare(self, old, new, verdict, *options):
        """Compares two inputs directly and through a baseline, which must agree."""
        self.spv2mimg(old, "--save-baseline", "base", *options)
        outputs = []
        for mode, status in zip(["any", "worse"], verdict):
            for arguments in (["--diff", old, new], ["--baseline", "base", new]):
                done = self.spv2mimg(*arguments, "--fail-on", mode, *options, status=status)
                self.assertEqual(done.stderr, "")
                self.assertEqual(done.stdout == "", verdict == SAME, done.stdout)
                outputs.append(done.stdout)
        return outputs[0]

    def change(self, before, after, verdict, *options):
        self.shader(f"old/{AWKWARD}.spv", *before)
        self.shader(f"new/{AWKWARD}.spv", *after)
        return self.compare("old", "new", verdict, *options)


class NoChange(Comparison):
    CALLS = [Call(), Call("bias", binding=1, name="normal"), Call(loops=(UNKNOWN,))]

    def test_order_ids_lines_and_names(self):
        self.change(self.CALLS, [replace(call, line=77, name=AWKWARD)
                                 for call in reversed(self.CALLS)], SAME)

    def test_stripped_names(self):
        self.shader("old/a.spv", *self.CALLS)
        self.shader("new/a.spv", *self.CALLS, debug=False)
        self.compare("old", "new", SAME)

    def test_unrolling(self):
        self.change([Call(loops=(3,))], [Call()] * 3, SAME)

    def test_order_in_a_large_shader(self):
        calls = [Call(binding=i % 700) for i in range(1400)]
        self.change(calls, reversed(calls), SAME)

    def test_a_new_shader_without_image_operations(self):
        self.shader("new/plain.spv")
        self.change([Call()], [Call()], SAME)

    def test_moving_calls_into_a_helper(self):
        head = """#version 450
            layout(binding = 0) uniform sampler2D a;
            layout(binding = 1) uniform sampler2D b;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 colour;
            vec4 look(sampler2D s, vec2 at) { return texture(s, at); }
            """.replace("vec4 look", "HELPER vec4 look")
        main = """void main() {
                colour = look(a, uv) + look(b, uv) + look(b, uv.yx);
                for (int i = 0; i < int(uv.x); i++) colour += look(a, uv + float(i));
            }"""
        inlined = head.replace("HELPER", "//") + main.replace("look", "texture")
        old = self.compile_glsl(inlined, "old/a.frag")
        new = self.compile_glsl(head.replace("HELPER", "") + main, "new/a.frag")
        self.compare(old, new, SAME)


class Changes(Comparison):
    def test_the_report(self):
        before = [Call(loops=(9,)), Call(binding=1, name="normal", line=11)]
        after = [Call("bias", loops=(9,), line=20), Call(binding=2, name="mask", channels=1)]
        self.shader("a.spv", *before)
        self.shader("b.spv", *after)
        self.assertEqual(self.spv2mimg("--diff", "a.spv", "b.spv", status=1).stdout, f"""\
changed b.spv on gfx1030: worse (more address dwords)
  changed x.frag:20  main: albedo (set 0, binding 0)
    - x9 {SAMPLE}
    + x9 image_sample_b dmask:0xf dim:SQ_RSRC_IMG_2D address=3 data=4
  removed x.frag:11  main: normal (set 0, binding 1)
    - x1 {SAMPLE}
  added   x.frag:10  main: mask (set 0, binding 2)
    + x1 image_sample dmask:0x1 dim:SQ_RSRC_IMG_2D address=2 data=1
  address dwords: 20 -> 29 (+9)
  data dwords: 40 -> 37 (-3)

1 shader changed, 0 added, 0 removed; 1 worse
""")

    def test_each_cost_up_and_down(self):
        for dearer, reason in [([Call(), Call(channels=1)], "image instructions"),
                               ([Call(channels=1, loops=(2,))], "image instructions"),
                               ([Call("bias", channels=1)], "address dwords"),
                               ([Call()], "data dwords"),
                               ([Call(channels=1, non_uniform=True)], "waterfall loops")]:
            with self.subTest(reason):
                self.assertIn(f"worse (more {reason})",
                              self.change([Call(channels=1)], dearer, WORSE))
                self.change(dearer, [Call(channels=1)], NO_WORSE)

    def test_the_same_cost_in_another_way(self):
        self.change([Call()], [Call(binding=1)], NO_WORSE)
        self.change([Call("bias")], [Call("lod")], NO_WORSE)
        self.change([Call(loops=(UNKNOWN,))], [Call(binding=1, loops=(UNKNOWN,))], NO_WORSE)

    def test_fewer_instructions_may_trade_address_dwords_for_data(self):
        two_samples = [Call(channels=1, loops=(2,))]
        self.change(two_samples, [Call("gather")], NO_WORSE)
        self.change(two_samples, [Call("bias")], WORSE)

    def test_entering_a_loop_of_unknown_count(self):
        for before, after in [((100,), (UNKNOWN,)), ((UNKNOWN,), (UNKNOWN, UNKNOWN))]:
            self.assertIn("entered a loop of unknown count",
                          self.change([Call(loops=before)], [Call(loops=after)], WORSE))
            self.change([Call(loops=after)], [Call(loops=before)], NO_WORSE)

    def test_a_loop_of_unknown_count_hides_nothing(self):
        looped = Call(loops=(UNKNOWN,))
        self.change([looped], [looped, Call()], WORSE)
        self.change([looped], [replace(looped, operation="bias")], WORSE)
        self.change([looped], [Call(loops=(4,)), Call(binding=1)], WORSE)
        self.change([Call(loops=(9, UNKNOWN))], [Call(loops=(25, UNKNOWN))], WORSE)

    def test_joining_others_in_a_second_loop_of_unknown_count(self):
        outer, inner = Call(loops=(UNKNOWN,)), Call(loops=(UNKNOWN, UNKNOWN))
        self.assertIn("entered a loop", self.change([outer, inner], [inner, inner], WORSE))
        self.change([inner, inner], [outer, inner], NO_WORSE)
        self.assertIn("more image instructions", self.change([inner], [inner, inner], WORSE))

    def test_leaving_a_loop_of_unknown_count_excuses_nothing_that_stays(self):
        thin = Call(loops=(UNKNOWN,), channels=1)
        self.change([thin, thin], [Call(channels=1), thin], NO_WORSE)
        self.change([thin, thin], [Call(channels=1), Call("bias", loops=(UNKNOWN,))], WORSE)
        self.change([Call(loops=(UNKNOWN, UNKNOWN))], [Call(loops=(4, UNKNOWN))], NO_WORSE)

    def test_a_loop_that_a_specialization_constant_empties_counts(self):
        for side, inner in (("old", 1), ("new", 25)):
            text = sketch.text(Call(loops=(inner, 0))).replace("%enabled SpecId", "%bound_0 SpecId")
            self.write(f"{side}/a.spv",
                       sketch.assemble(text.replace("%bound_0 = OpC", "%bound_0 = OpSpecC")))
        self.assertIn("image instructions: 1 -> 25", self.compare("old", "new", WORSE))

    def test_unused_operations_and_size_queries_are_totalled_apart(self):
        self.assertIn("unused: 0 -> 1", self.change([Call()], [Call(), Call(channels=0)], NO_WORSE))
        self.assertIn("size queries: 0 -> 1",
                      self.change([Call()], [Call(), Call("levels")], NO_WORSE))
        self.change([Call(channels=0)], [Call()], WORSE)

    def test_what_a_specialization_constant_rules_out_counts(self):
        self.change([Call()], [Call(), Call(optional=True)], WORSE)
        self.change([Call(optional=True, loops=(2,))], [Call(optional=True, loops=(3,))], WORSE)

    def test_a_choice_of_images_counts_once(self):
        text = sketch.text(Call(binding=5, channels=0), Call(binding=2)).replace(
            "%texture_1 = OpLoad %sampled %pointer_1",
            """%near = OpSLessThan %bool %limit %int_4
               %picked = OpSelect %to_texture %near %pointer_0 %pointer_1
               %texture_1 = OpLoad %sampled %picked""")
        self.write("choice.spvasm", text)
        self.assertIn(f" 0.2|0.5 x1 {SAMPLE}",
                      self.spv2mimg("choice.spvasm", "--save-baseline", "-").stdout)
        self.shader("one.spv", Call())
        self.assertIn("(set 0, binding 2 or set 0, binding 5)",
                      self.spv2mimg("--diff", "one.spv", "choice.spvasm", status=1).stdout)

    def test_an_image_without_a_binding_or_a_name(self):
        for name, call in [("a.spvasm", Call()), ("b.spvasm", Call("bias"))]:
            self.write(name, re.sub("OpDecorate %binding.*", "", sketch.text(call, debug=False)))
        self.assertRegex(self.spv2mimg("--diff", "a.spvasm", "b.spvasm", status=1).stdout,
                         r"changed b.spvasm:\d+  unnamed image\n")

    def test_refusals(self):
        targets = "-tgfx90a,gfx1030"
        self.assertIn("on gfx90a: worse (a new refusal)",
                      self.change([Call()], [Call("gather")], WORSE, targets))
        self.change([Call("gather")], [Call("gather")], SAME, targets)
        self.change([Call("gather")], [Call()], NO_WORSE, targets)

    def test_added_removed_and_renamed_shaders(self):
        for name in ["old/a.spv", "new/a.spv", "new/b.spv", "other/a.spv", "other/c.spv"]:
            self.shader(name, Call("bias" if name.endswith("a.spv") else "lod"))
        self.assertRegex(self.compare("old", "new", WORSE), "^added b.spv on gfx1030")
        self.assertRegex(self.compare("new", "old", NO_WORSE), "^removed b.spv on gfx1030")
        self.assertRegex(self.compare("new", "other", NO_WORSE), "^renamed b.spv to c.spv")
        done = self.spv2mimg("--diff", "new", "other", status=1, env={"GITHUB_ACTIONS": "true"})
        self.assertIn("\n::error file=other/c.spv,", done.stdout)
        self.shader("other/c.spv", Call("lod", loops=(2,)))
        self.assertIn("0 shaders changed, 1 added, 1 removed", self.compare("new", "other", WORSE))

    def test_a_shader_that_moved_and_changed(self):
        self.shader("old/a.spv", Call(loops=(9,)))
        self.shader("new/ui/a.spv", Call(loops=(4,)))
        self.assertRegex(self.compare("old", "new", NO_WORSE),
                         "^renamed a.spv to ui/a.spv\n\nchanged ui/a.spv")
        self.compare("new", "old", WORSE)

    def test_the_four_edits(self):
        """The counts are those of the instructions that RADV compiles."""
        for edit, counts, verdict in [("shadow-range", "57 -> 153", WORSE),
                                      ("blur-range", "25 -> 81", WORSE),
                                      ("helper-loop", "4 -> 11", WORSE),
                                      ("blur-gathers", "25 -> 9", NO_WORSE)]:
            sides = [self.compile_glsl(
                (support.ROOT / f"shaders/edits/{edit}.{side}.frag").read_text(),
                f"{side} {AWKWARD}/{edit}.frag") for side in ("before", "after")]
            self.assertIn(f"image instructions: {counts} ", self.compare(*sides, verdict))

    def test_a_failed_input_is_trouble_and_not_a_removal(self):
        self.change([Call()], [Call()], SAME)
        self.write(f"new/{AWKWARD}.spv", b"\0")
        for arguments in (["--diff", "old", "new"], ["--baseline", "base", "new"]):
            self.assertEqual(self.assertRefuses(arguments, "not SPIR-V").stdout, "")

    def test_sides_that_cannot_be_compared(self):
        self.change([Call()], [Call()], SAME)
        (self.folder / "empty").mkdir()
        self.assertRefuses(["--diff", "old", "gone"], "gone: error: No such file")
        self.assertRefuses(["--diff", "old", "base"], "two shaders or two folders")
        for arguments in (["--diff", "old", "empty"], ["--diff", "empty", "old"],
                          ["--baseline", "base", "empty"]):
            self.assertEqual(self.assertRefuses(arguments, "no shader found").stdout, "")

    def test_annotations(self):
        self.shader("old/a.spv", Call(), Call(binding=1), Call(binding=2))
        self.shader("new/a.spv", Call(line=5, loops=(9,)), Call(line=6),
                    Call(binding=1, channels=1), file="./a,b:\n%.frag")
        arguments = ["--diff", "old", "new", "--fail-on=worse", "-tgfx900,gfx1030"]
        self.assertNotIn("::", self.spv2mimg(*arguments, status=1).stdout)
        lines = self.spv2mimg(*arguments, status=1, env={"GITHUB_ACTIONS": "true"}).stdout
        file = "file=a%2Cb%3A%0A%25.frag"
        self.assertEqual([line.split("::")[1] for line in lines.splitlines() if line[:2] == "::"],
                         [f"error {file},line=5,title=spv2mimg",
                          f"error {file},line=6,title=spv2mimg",
                          f"notice {file},line=10,title=spv2mimg",
                          "notice file=new/a.spv,title=spv2mimg"])

    def test_an_annotation_s_path_is_direct_and_valid_text(self):
        self.shader("old/a.spv", Call())
        for file, shown in [("s/x/./../inc/h.glsl", "s/inc/h.glsl"), ("../../a/../b", "../../b"),
                            ("/s/../../h", "/../h"), ("\u00e9\udcff", "\u00e9%FF")]:
            self.shader("new/a.spv", Call("bias"), file=file)
            done = self.spv2mimg("--diff", "old", "new", status=1, env={"GITHUB_ACTIONS": "true"})
            self.assertIn(f"::error file={shown},line=10,", done.stdout)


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


class Format(sketch.TestCase):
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

    def test_what_is_written(self):
        self.assertEqual(self.spv2mimg("--save-baseline", "-", *self.OPTIONS).stdout, VERSION_1)

    def test_it_does_not_depend_on_where_the_tree_is(self):
        moved = shutil.copytree(self.folder / "in", self.folder / "else where")
        for spelling in (moved, "./in/", "in/sub/.."):
            done = self.spv2mimg("--save-baseline", "-", spelling, *self.OPTIONS[1:])
            self.assertEqual(done.stdout, VERSION_1)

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
            ("baseline 1", "baseline 2", "version 2, newer"),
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
            ("image_sample", "sample", "expected an instruction"),
            ("waterfall", "waterfal", "address= and data="),
        ]:
            with self.subTest(new[:40]):
                self.assertIn(message, self.read(VERSION_1.replace(old, new, 1), status=2))
        self.assertEqual(self.read(VERSION_1 + ";" * 65536), "")
        self.assertIn("UTF-16", self.read(VERSION_1.encode("utf-16"), status=2))
        self.assertRefuses(["--baseline", "gone", "in"], "gone: error: cannot read the baseline")
        self.assertRefuses(["--baseline", "in", "in"], "in: error: Is a directory")

    def test_options_that_change_the_tally_are_recorded(self):
        for option in ["-O0", "--relaxed-precision", "--entry=main", "--lang=hlsl", "-Sfrag", "-DX",
                       "-X-w", "--include=*", "--exclude=x"]:
            self.assertIn("other options", self.read(VERSION_1, option, status=2), option)
        self.assertEqual(self.read(VERSION_1, "-j3", "-Iheaders", "--color=never"), "")
        self.assertRefuses(["in", "--save-baseline=b", "-D" + "x" * 65536], "options are too long")

    def test_one_run_can_compare_save_and_list(self):
        self.write("base", VERSION_1.replace(" x9 ", " x8 "))
        done = self.spv2mimg("--baseline=base", "--save-baseline=base", "--emit=table", "-otable",
                             *self.OPTIONS, status=1)
        self.assertIn("image instructions: 8+1?^2 -> 9+1?^2 (+1)", done.stdout)
        self.assertEqual((self.folder / "base").read_text(), VERSION_1)
        self.assertIn("refused", (self.folder / "table").read_text())
