"""The reports of a comparison: text, annotations, JSON and Markdown."""

import json
import re

import pytest

import comparisons
import support
from comparisons import GITHUB, GLSL, WORSE, annotations
from sketch import AWKWARD, UNKNOWN, Call
from test_limits import many_phis


class Targets(comparisons.TestCase):
    def test_the_same_change_is_shown_once(self):
        report = self.change([Call()], [Call("gather"), Call()], WORSE, "-tgfx900,gfx90a,gfx1100")
        self.assertEqual(re.findall(r"(?m)^changed .* on (.*)", report),
                         ["gfx900, gfx1100: worse (more image instructions)",
                          "gfx90a: worse (a new refusal)"])
        self.assertIn("+ x1 image_gather4_lz dmask:0x1 dim:SQ_RSRC_IMG_2D", report)


class SpecializedLoops(comparisons.TestCase):
    LOOP = "for (int i = 0; i < TAPS; i++) o += texture(a, uv * i); }"

    def test_a_literal_in_place_of_the_constant_is_no_change(self):
        self.edit("void main() {" + self.LOOP, "void main() {" + self.LOOP.replace("TAPS", "2"))
        self.compare("old", "new", comparisons.SAME)

    def test_a_dropped_early_out_is_worse(self):
        self.edit("void main() { if (id > 0) discard;" + self.LOOP, "void main() {" + self.LOOP)
        self.assertIn("shortest path: image instructions 0 -> 2", self.compare("old", "new", WORSE))


class CallSites(comparisons.TestCase):
    SHADER = """vec4 tap(vec2 at) { return texture(a, at); }
        vec4 twice(vec2 at) {
            vec4 sum = tap(at * 2.0);
            for (int i = 0; i < 2; i++)
                sum += tap(at * 3.0 + i);
            return sum;
        }
        void main() {
            o = tap(uv);
            o += tap(uv.yx);
            for (int j = 0; j < 3; j++)
                o += tap(uv + p.px * (j + 1));
            o += twice(uv);
        }"""

    def assertPointsAt(self, old, new, text, label="  tap: a "):
        edited = "// Every line moves.\n" + self.SHADER.replace(old, new)
        self.edit(self.SHADER, edited)
        [line] = [number for number, source in enumerate((GLSL + edited).splitlines(), 1)
                  if text in source]
        self.spv2mimg("old", "--save-baseline", "base")
        for arguments in ["--diff", "old", "new"], ["--baseline", "base", "new"]:
            report = self.spv2mimg(*arguments, status=1, env=GITHUB).stdout
            self.assertEqual([found for _, _, found in annotations(report)], [line], report)
            self.assertIn(f"a.frag:{line}{label}", report)

    def test_a_new_call(self):
        self.assertPointsAt("o += tap(uv.yx);", "o += tap(uv.yx);\no += tap(uv.xx);", "uv.xx")

    def test_a_new_call_in_a_helper(self):
        self.assertPointsAt("return sum;", "return sum + tap(at.yy);", "at.yy")

    def test_a_new_call_of_the_outer_helper(self):
        self.assertPointsAt("o += twice(uv);", "o += twice(uv);\no += twice(uv.xx);", "uv.xx")

    def test_a_longer_loop_around_a_call(self):
        self.assertPointsAt("j < 3", "j < 9", "(j + 1)")
        self.assertPointsAt("i < 2", "i < 9", "3.0 + i")

    def test_a_longer_loop_around_the_outer_helper(self):
        self.SHADER = self.SHADER.replace("o += twice(uv);",
                                          "for (int k = 5; k < 7; k++)\no += twice(uv * k * 7);")
        self.assertPointsAt("k < 7", "k < 8", "uv * k")

    def test_a_new_sample_among_others_without_a_helper(self):
        taps = "".join(f"o += texture(a, uv + {i});\n" for i in range(6))
        self.SHADER = "void main() {\n" + taps + "}"
        self.assertPointsAt("}", "o += texture(a, -uv);\n}", "-uv", "  main: a ")

    def test_what_a_dropped_return_skipped(self):
        self.SHADER = "void main() { o = texture(b, uv);\nif (o.a < 0.5) return;\n" \
                      "o += textureLod(a, -uv, 1); }"
        self.assertPointsAt("if (o.a < 0.5) return;", "", "-uv", "\n")

    def test_a_longer_loop_around_or_in_a_helper_with_one_caller(self):
        self.SHADER = """vec4 tap(vec2 at) {
                vec4 texel = texture(a, at);
                return texel * texel;
            }
            void main() {
                for (int j = 0; j < 3; j++)
                    o += tap(uv * j);
            }"""
        self.assertPointsAt("j < 3", "j < 5", "uv * j")
        self.SHADER = self.SHADER.replace("vec4 texel = texture(a, at);", """vec4 texel = vec4(0);
            for (int i = 0; i < 2; i++)
                texel += texture(a, at + p.px * i);""")
        self.assertPointsAt("i < 2", "i < 4", "p.px * i")

    def test_the_getter_itself(self):
        self.assertPointsAt("texture(a, at)", "texture(a, at, 1.0)", "texture(")


class Annotations(comparisons.TestCase):
    def test_annotations(self):
        self.shader("old/a.spv", Call(), Call(binding=1), Call(binding=2))
        self.shader("new/a.spv", Call(line=5, loops=(9,)), Call(line=6),
                    Call(binding=1, channels=1), file="./a,b:\n%.frag")
        arguments = ["--diff", "old", "new", "--fail-on=worse", "-tgfx900,gfx1030"]
        self.assertNotIn("::", self.spv2mimg(*arguments, status=1).stdout)
        lines = self.spv2mimg(*arguments, status=1, env=GITHUB).stdout
        file = "file=a%2Cb%3A%0A%25.frag"
        self.assertEqual([line.split("::")[1] for line in lines.splitlines() if line[:2] == "::"],
                         [f"error {file},line=5,title=spv2mimg",
                          f"error {file},line=6,title=spv2mimg",
                          f"notice {file},line=10,title=spv2mimg",
                          "notice file=new/a.spv,title=spv2mimg"])

    def test_an_annotation_s_path_is_direct_and_valid_text(self):
        self.shader("old/a.spv", Call())
        for file, shown in [("s/x/./../inc/h.glsl", "s/inc/h.glsl"), ("../../a/../b", "../../b"),
                            ("/s/../../h", "/h"), ("\u00e9\udcff", "\u00e9%FF")]:
            self.shader("new/a.spv", Call("bias"), file=file)
            done = self.spv2mimg("--diff", "old", "new", status=1, env=GITHUB)
            self.assertIn(f"::error file={shown},line=10,", done.stdout)

    def test_the_worst_come_first(self):
        counts = {"a": 1, "b": 3, "c": 40, "d": 5, "e": 30}
        for name, count in counts.items():
            self.shader(f"old/{name}.spv", Call(loops=(2,)))
            self.shader(f"new/{name}.spv", Call(loops=(count,)), file=name)
        self.shader("old/f.spv", Call())
        self.shader("new/f.spv", Call("gather"), file="f")
        report = self.spv2mimg("--diff", "old", "new", "-tgfx90a", status=1, env=GITHUB).stdout
        self.assertEqual("".join(file for _, file, _ in annotations(report)), "fcedba")

    def test_an_edit_to_a_header_is_annotated_once(self):
        for name in "abc":
            self.shader(f"old/{name}.spv", Call())
            self.shader(f"new/{name}.spv", Call("bias"))
        report = self.spv2mimg("--diff", "old", "new", status=1, env=GITHUB).stdout
        self.assertEqual(annotations(report), [("error", "x.frag", 10)])

    def test_a_path_that_alone_is_worse_is_annotated(self):
        self.edit("void main() { if (id > 0) o = texture(a, uv); }",
                  "void main() { o = texture(a, uv); }")
        report = self.spv2mimg("--diff", "old", "new", "--fail-on=worse", status=1, env=GITHUB)
        self.assertEqual([(level, line) for level, _, line in annotations(report.stdout)],
                         [("error", GLSL.count("\n") + 1)])

    def test_they_stay_out_of_other_reports(self):
        self.change([Call()], [Call("bias")], WORSE)
        for format in "json", "markdown", "html":
            arguments = ["--diff", "old", "new", "--emit", format]
            report = self.spv2mimg(*arguments, status=1, env=GITHUB).stdout
            self.assertEqual(annotations(report), [])
            log = self.spv2mimg(*arguments, "-o", "report", status=1, env=GITHUB).stdout
            self.assertEqual(len(annotations(log)), 1)
            self.assertEqual((self.folder / "report").read_text(), report)


class WorkflowCommands(comparisons.TestCase):
    def assertHarmless(self, done):
        for line in re.split("[\r\n]", done.stdout + done.stderr):
            self.assertNotIn("##[", line)
            if not re.match("::error file=[^:]*,title=spv2mimg::", line):
                self.assertFalse(line.lstrip().startswith("::"), line)

    def test_names_start_none(self):
        self.shader("old/a.spv", Call())
        for name in ["::warning::x", " \u3000::error::x", "x\n ::error::x", "x##[error]x", ":"]:
            self.shader(f"new/{name}", Call("bias", name=name, line=1), file=name, source=name)
            for format in "listing", "table", "stats", "json", "csv":
                self.assertHarmless(self.spv2mimg("--emit", format, name, "-tgfx90a", status=None,
                                                  cwd=self.folder / "new"))
            for emit in [], ["--emit=json"], ["--emit=markdown"]:
                self.assertHarmless(self.spv2mimg("--diff", "../old/a.spv", name, *emit, status=1,
                                                  cwd=self.folder / "new", env=GITHUB))

    def test_line_directives_and_compilers_start_none(self):
        source = (support.ROOT / "tests/messages/workflow-command.frag").read_text()
        for text, status in (source, 0), (source + "broken", 2):
            done = self.spv2mimg(self.write("a.frag", text), status=status, env=GITHUB)
            self.assertIn(":warning::hello:", done.stderr)
            self.assertHarmless(done)


class Trees(comparisons.TestCase):
    def setUp(self):
        super().setUp()
        for name, old, new in [("hurt", 2, 5), ("helped", 9, 4), ("same", 7, 7), (AWKWARD, 3, 9),
                               ("added", None, 6), ("removed", 8, None)]:
            for side, count in ("old", old), ("new", new):
                if count:
                    self.shader(f"{side}/{name}.spv", Call(loops=(count,)))

    def report(self, format, *options, status=1):
        return self.spv2mimg("--diff", "old", "new", "--emit", format, *options,
                             status=status).stdout


class Json(Trees):
    def test_what_it_holds(self):
        report = json.loads(self.report("json", "-tgfx900,gfx1030", "--allow-new"))
        self.assertEqual(report["summary"], {"shaders": 4, "changed": 3, "added": 1, "removed": 1,
                                             "renamed": 0, "worse": 2, "unclear": 0, "allowed": 1,
                                             "better": 1})
        self.assertEqual([(one["name"], one["status"], one["verdict"])
                          for one in report["shaders"]],
                         [(f"{AWKWARD}.spv", "changed", "worse"), ("added.spv", "added", "allowed"),
                          ("helped.spv", "changed", "better"), ("hurt.spv", "changed", "worse"),
                          (None, "removed", "neutral")])
        self.assertEqual([report["totals"][0][side]["cost"]["longest"]["instructions"]
                          for side in ("before", "after")], [21, 25])
        first, second = report["shaders"][3]["targets"]
        self.assertEqual((first["same_as"], second["same_as"]), (None, "gfx900"))
        [change] = second["changes"]
        self.assertEqual((change["before"]["executions"], change["after"]["executions"],
                          change["places"]), (2, 5, [{"file": "x.frag", "line": 10}]))

    def test_no_change_and_a_failed_input(self):
        same = json.loads(self.spv2mimg("--diff", "old", "old", "--emit=json", "-O1").stdout)
        self.assertEqual((same["fails"], same["shaders"]), (False, []))
        self.assertIsNone(same["totals"][0]["after"]["cost"]["longest"])
        self.write("new/same.spv", b"\0")
        self.assertEqual(json.loads(self.report("json", status=2))["failed"], ["same.spv"])

    def test_the_manual_names_every_key(self):
        manual = (support.ROOT / "docs/reference/output.md").read_text()
        keys = set(re.findall(r'"(\w+)": ', self.report("json")))
        self.assertEqual({key for key in keys if f"`{key}`" not in manual}, set())


class Markdown(Trees):
    def test_what_it_holds(self):
        report = self.report("markdown")
        self.assertIn("| image instructions | 21 -> 25 (+4) | +19.05% |", report)
        self.assertRegex(report, r"(?s)Hurt: 3 shaders.*`added.spv`.*`hurt.spv` \| gfx1030 \| "
                                 r"2 -> 5 \(\+3\).*Helped: 1 shader.*`helped.spv`.*"
                                 r"`removed.spv`.*<details>.*changed hurt.spv.*</details>")
        self.assertIn("And 2 more.", self.report("markdown", "--top=1"))

    def test_no_change_and_a_failed_input(self):
        self.assertEqual(self.spv2mimg("--diff", "old", "old", "--emit=markdown").stdout,
                         "## spv2mimg: no change in 5 shaders\n")
        self.write("new/same.spv", b"\0")
        self.assertIn("**Error:** `same.spv`: it fails on the new side: `not SPIR-V",
                      self.report("markdown", status=2))

    def test_it_says_what_was_left_out(self):
        self.write("new/b.glsl", "void main() { gl_FragColor = texture(a, uv); }")
        self.assertRegex(self.report("markdown"), r"\nNote: `.*b.glsl.*`\n")

    def test_names_stay_text(self):
        name = "`|\n```<img src=x>@all"
        self.shader(f"new/{name}.spv", Call(name=name, loops=(UNKNOWN,)), file=name)
        report = self.report("markdown")
        self.assertEqual(report.count("```"), 2)
        self.assertNotIn("<img", report)
        [row] = [line for line in report.splitlines() if line.startswith("|") and "@all" in line]
        self.assertRegex(row, r"^\| `[^`|]*@all.spv` \|")

    def test_it_fits_in_a_comment(self):
        for number in range(900):
            name = f"{number:\u65e5<70}.spv"
            self.shader(f"old/{name}", Call(loops=(4,)))
            self.shader(f"new/{name}", Call(loops=(1 + number % 3 * 4,), binding=number % 2))
        report = self.report("markdown", "--top=5000")
        self.assertLessEqual(len(report.encode()), 65536)
        self.assertRegex(report, r"```\n\n\d+ more shaders did not fit.*\n\n</details>\n$")


class Limited(comparisons.TestCase):
    @pytest.mark.once
    def test_the_baseline_and_each_report_say_so(self):
        self.shader("old/a.spv", Call())
        self.write("new/a.spv", many_phis(100, 1000))
        for level in "-O1", "-O2":
            self.spv2mimg(level, "new", "--save-baseline", "base")
            self.assertRegex((self.folder / "base").read_text(),
                             r'(?s)^spv2mimg baseline 3.*"a.spv"\n  analysis was limited\n')
            done = self.spv2mimg(level, "new", "--baseline", "base")
            self.assertEqual(done.stdout, "")
            self.assertIn("a.spv: analysis was limited", done.stderr)
        for sides in ["--diff", "old", "new"], ["--baseline", "base", "old"]:
            for emit, words in [([], "a.spv: analysis was limited"),
                                (["--emit=markdown"], "analysis was limited"),
                                (["--emit=json"], '"limited": ["a.spv"]')]:
                self.assertIn(words, self.spv2mimg(*sides, *emit, status=1).stdout)


class Broken(Trees):
    def errors(self, status):
        report = json.loads(self.report("json", "--fail-on=worse", "--allow-new", "--tolerance=999",
                                        status=status))
        return [(one["name"], one["side"], one["kind"]) for one in report["errors"]], report

    def test_each_kind_names_its_side_and_its_message(self):
        for old, new, status, side, kind, words in [
                (b"bad", b"bad", 0, "both", "still-broken", "warning: not compared"),
                (b"bad", b"edited", 2, "both", "broken", "error: it was edited"),
                (None, b"bad", 2, "new", "broken", "error: it fails on the new side")]:
            (self.folder / "old/x.spv").unlink(missing_ok=True)
            if old:
                self.write("old/x.spv", old)
            self.write("new/x.spv", new)
            errors, report = self.errors(status)
            self.assertEqual(errors, [("x.spv", side, kind)])
            self.assertIn("not SPIR-V", report["errors"][0]["message"])
            stderr = self.spv2mimg("--diff", "old", "new", status=status or 1).stderr
            self.assertRegex(stderr, f"^x.spv: {words}.*not SPIR-V")

    def test_a_repair_is_an_addition_and_a_removal_is_nothing(self):
        self.write("old/same.spv", b"bad")
        self.write("old/gone.spv", b"worse")
        errors, report = self.errors(0)
        self.assertEqual((errors, report["failed"]), ([("same.spv", "old", "repaired")], []))
        self.assertEqual((report["summary"]["added"], report["summary"]["removed"]), (2, 1))

    def test_an_old_breakage_may_be_renamed(self):
        self.write("old/x.spv", b"bad")
        self.write("new/y.spv", b"bad")
        self.assertEqual(self.errors(0)[0], [("y.spv", "both", "still-broken")])

    def test_nothing_compared_is_an_error(self):
        for name in "a/x.spv", "a/y.spv":
            self.write(name, b"bad")
        for name in "b/x.spv", "b/y.spv":
            self.shader(name, Call())
        for new in "a", "b":
            self.assertRefuses(["--diff", "a", new, "--allow-new", "--fail-on=worse"],
                               "nothing could be compared")
