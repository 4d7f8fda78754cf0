"""Comparisons: what is a change, what is worse, and which shader is which."""

import re
from dataclasses import replace

import comparisons
import sketch
import support
from comparisons import NO_WORSE, SAME, SAMPLE, WORSE
from sketch import AWKWARD, UNKNOWN, Call


class NoChange(comparisons.TestCase):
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


class Changes(comparisons.TestCase):
    def test_the_report(self):
        before = [Call(loops=(9,)), Call(binding=1, name="normal", line=11)]
        after = [Call("bias", loops=(9,), line=20), Call(binding=2, name="mask", channels=1)]
        self.shader("a.spv", *before)
        self.shader("b.spv", *after)
        report = self.spv2mimg(self.LEVEL, "--diff", "a.spv", "b.spv", status=1).stdout
        self.assertEqual(report, f"""\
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
        for expensive, reason in [([Call(), Call(channels=1)], "image instructions"),
                                  ([Call(channels=1, loops=(2,))], "image instructions"),
                                  ([Call("bias", channels=1)], "address dwords"),
                                  ([Call()], "data dwords"),
                                  ([Call(channels=1, non_uniform=True)], "waterfall loops")]:
            with self.subTest(reason):
                self.assertIn(f"worse (more {reason})",
                              self.change([Call(channels=1)], expensive, WORSE))
                self.change(expensive, [Call(channels=1)], NO_WORSE)

    def test_the_same_cost_in_another_way(self):
        self.change([Call()], [Call(binding=1)], NO_WORSE)
        self.change([Call("bias")], [Call("lod")], NO_WORSE)
        self.change([Call(loops=(UNKNOWN,))], [Call(binding=1, loops=(UNKNOWN,))], NO_WORSE)

    def test_fewer_instructions_may_trade_address_dwords_for_data(self):
        two_samples = [Call(channels=1, loops=(2,))]
        self.assertIn(": better (", self.change(two_samples, [Call("gather")], NO_WORSE))
        self.assertIn(": unclear (a saving is paid for with more dwords",
                      self.change(two_samples, [Call("bias")], NO_WORSE))

    def test_entering_a_loop_of_unknown_count(self):
        for before, after in [((), (UNKNOWN,)), ((UNKNOWN,), (UNKNOWN, UNKNOWN))]:
            self.assertIn("entered a loop of unknown count",
                          self.change([Call(loops=before)], [Call(loops=after)], WORSE))
            self.assertIn(": better (",
                          self.change([Call(loops=after)], [Call(loops=before)], NO_WORSE))

    def test_a_count_that_is_known_on_one_side_only(self):
        known, unknown = [Call(loops=(100,))], [Call(loops=(UNKNOWN,))]
        for sides in (known, unknown), (unknown, known):
            self.assertIn(": unclear (a count is known on one side only: bound the loop",
                          self.change(*sides, NO_WORSE))
        self.change(known, [*unknown, Call(binding=1, loops=(100,))], WORSE)

    def test_a_loop_of_unknown_count_hides_nothing(self):
        looped = Call(loops=(UNKNOWN,))
        self.change([looped], [looped, Call()], WORSE)
        self.change([looped], [replace(looped, operation="bias")], WORSE)
        self.change([looped, Call(binding=1, loops=(9,))], [looped, looped], WORSE)
        self.change([Call(loops=(9, UNKNOWN))], [Call(loops=(25, UNKNOWN))], WORSE)

    def test_joining_others_in_a_second_loop_of_unknown_count(self):
        outer, inner = Call(loops=(UNKNOWN,)), Call(loops=(UNKNOWN, UNKNOWN))
        self.assertIn("entered a loop", self.change([outer, inner], [inner, inner], WORSE))
        self.change([inner, inner], [outer, inner], NO_WORSE)
        self.assertIn("more image instructions", self.change([inner], [inner, inner], WORSE))

    def test_leaving_a_loop_of_unknown_count_does_not_hide_what_stays(self):
        thin = Call(loops=(UNKNOWN,), channels=1)
        self.change([thin, thin], [Call(channels=1), thin], NO_WORSE)
        self.assertIn(": unclear (", self.change(
            [thin, thin], [Call(channels=1), Call("bias", loops=(UNKNOWN,))], NO_WORSE))
        self.change([Call(loops=(UNKNOWN, UNKNOWN))], [Call(loops=(4, UNKNOWN))], NO_WORSE)

    def test_a_loop_that_a_specialization_constant_empties_counts(self):
        for side, inner in (("old", 1), ("new", 25)):
            text = comparisons.distinct(Call(loops=(inner, 0)))
            text = text.replace("%enabled SpecId", "%bound_0 SpecId")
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
        remark = "nonuniform-missing " if self.LEVEL == "-O2" else ""
        self.assertIn(f" 0.2|0.5 x1 {remark}{SAMPLE}",
                      self.spv2mimg(self.LEVEL, "choice.spvasm", "--save-baseline", "-").stdout)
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
        done = self.spv2mimg("--diff", "new", "other", status=1, env=comparisons.GITHUB)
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


class NoChangeWithoutInstances(NoChange):
    LEVEL = "-O1"


class ChangesWithoutInstances(Changes):
    LEVEL = "-O1"


class Paths(comparisons.TestCase):
    TAPS = "for (int i = 0; i < 8; i++) o += textureLod(a, uv * i, 0.0);"

    def test_a_fast_path_is_free_only_if_the_whole_wave_takes_it(self):
        for condition, verdict in ("p.n == 0", NO_WORSE), ("id == 0", WORSE):
            self.edit(f"void main() {{ {self.TAPS} }}", f"""void main() {{
                if ({condition}) o = textureLod(b, uv, 0.0); else {self.TAPS} }}""")
            report = self.compare("old", "new", verdict)
            self.assertIn("  image instructions: 8 -> 9 (+1)\n", report)
            self.assertIn("shortest path: image instructions 8 -> 1 (-7)", report)

    def test_a_dropped_early_out_changes_only_a_path(self):
        self.edit(f"void main() {{ if (id > 0) {self.TAPS} }}", f"void main() {{ {self.TAPS} }}")
        self.assertIn("worse (more image instructions on the shortest path)",
                      self.compare("old", "new", WORSE))
        self.compare("new", "old", NO_WORSE)

    def test_hoisting_out_of_a_loop_of_unknown_count(self):
        self.edit("void main() { for (int i = 0; i < p.n; i++) o += texture(a, uv); }",
                  "void main() { o = texture(a, uv) * p.n; }")
        self.compare("old", "new", NO_WORSE)

    def test_a_saturated_path_hides_nothing(self):
        huge = Call(loops=(1 << 30,) * 3)
        self.change([huge], [huge, Call(binding=1)], WORSE)

    def test_non_uniform_is_no_cost_and_its_lack_no_saving(self):
        self.edit("void main() { o = texture(maps[nonuniformEXT(id)], uv); }",
                  "void main() { o = texture(maps[id], uv); }")
        self.assertIn("worse (a new warning: nonuniform-missing)", self.compare(
            "old", "new", WORSE, policy=["--tolerance=1000"]))
        self.compare("new", "old", NO_WORSE)
        self.compare("new", "new", SAME)


class Pairing(comparisons.TestCase):
    BLUR, COPY = Call(loops=(9,)), Call()

    def trees(self, old, new):
        for side, shaders in ("old", old), ("new", new):
            for name, call in {"fixed.spv": Call("bias"), **shaders}.items():
                self.shader(f"{side}/{name}", *[call] if call else [])

    def test_a_moved_shader_that_became_as_cheap_as_another(self):
        self.trees({"post/blur.spv": self.BLUR, "post/copy.spv": self.COPY},
                   {"effects/blur.spv": self.COPY, "effects/copy.spv": self.COPY})
        self.assertIn("renamed post/blur.spv to effects/blur.spv\n",
                      self.compare("old", "new", NO_WORSE))

    def test_a_moved_shader_that_became_as_expensive_as_a_deleted_one(self):
        self.trees({"post/blur.spv": self.BLUR, "post/copy.spv": self.COPY},
                   {"effects/copy.spv": self.BLUR})
        self.assertIn("removed post/blur.spv", self.compare("old", "new", WORSE))

    def test_equal_file_names_are_told_apart_by_their_folders(self):
        self.trees({"blur/main.spv": self.BLUR, "copy/main.spv": self.COPY},
                   {"x/blur/main.spv": self.COPY, "x/copy/main.spv": self.BLUR})
        self.assertIn("changed x/copy/main.spv on gfx1030: worse",
                      self.compare("old", "new", WORSE))

    def test_a_moved_shader_that_had_no_image_operations_is_not_new(self):
        self.trees({"post/copy.spv": None}, {"effects/copy.spv": self.COPY})
        self.compare("old", "new", WORSE, policy=["--allow-new"])

    def test_two_files_are_paired_by_entry_point(self):
        for name, call in ("a.spv", Call()), ("b.spv", Call("bias")):
            self.write(name, sketch.assemble(sketch.text(call).replace(
                "OpExecutionMode", 'OpEntryPoint Fragment %main "other"\nOpExecutionMode')))
        self.assertIn("2 shaders changed, 0 added, 0 removed; 2 worse", self.spv2mimg(
            "--diff", "a.spv", "b.spv", "-emain", "-eother", status=1).stdout)


class Policy(comparisons.TestCase):
    def test_a_new_shader_can_be_allowed(self):
        self.change([Call()], [Call()], SAME)
        self.shader("new/b.spv", Call(loops=(UNKNOWN,)))
        self.assertIn("added b.spv on gfx1030: allowed by --allow-new",
                      self.compare("old", "new", NO_WORSE, policy=["--allow-new"]))
        self.compare("old", "new", WORSE, policy=["--tolerance=1000"])
        self.change([Call()], [Call("bias")], WORSE, policy=["--allow-new"])

    def test_both_sides_of_the_tolerance(self):
        rest = Call(binding=1, loops=(900,))
        for count, verdict in (107, NO_WORSE), (108, WORSE):
            report = self.change([rest, Call(loops=(100,))], [rest, Call(loops=(count,))], verdict,
                                 policy=["--tolerance=0.7"])
            self.assertEqual("allowed by --tolerance" in report, verdict == NO_WORSE)

    def test_the_tolerance_in_a_loop_of_unknown_count(self):
        for count, verdict in (11, NO_WORSE), (12, WORSE):
            self.change([Call(loops=(10, UNKNOWN))], [Call(loops=(count, UNKNOWN))], verdict,
                        policy=["--tolerance=10"])

    def test_no_tolerance_covers_a_refusal_or_an_unknown_count(self):
        policy = ["--tolerance=1000"]
        self.change([Call()], [Call("gather")], WORSE, "-tgfx90a", policy=policy)
        self.change([Call()], [Call(loops=(UNKNOWN,))], WORSE, policy=policy)


class PolicyWithoutInstances(Policy):
    LEVEL = "-O1"
