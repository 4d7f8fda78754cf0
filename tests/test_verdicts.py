"""The rules of the verdicts, with weights and budgets."""

import json
import re

import pytest

import comparisons
import support
from comparisons import NO_WORSE, SAME, WORSE
from sketch import UNKNOWN, Call

VERDICTS = support.ROOT / "tests/verdicts"
EDITS = sorted(path.name for path in VERDICTS.glob("*.old.*"))


def verdict_of(old, new, *options):
    done = support.run(support.SPV2MIMG, "--diff", old, new, "--emit=json", *options, status=None)
    assert done.returncode < 2, done.stderr
    return "".join(one["verdict"] for one in json.loads(done.stdout)["shaders"]) or "same"


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_gets_the_verdict_of_its_name(name):
    options = ["--assume", "p.n=8"] if name.startswith("worse-assumed-bound") else []
    old, new = VERDICTS / name, VERDICTS / name.replace(".old.", ".new.")
    verdict = name.partition("-")[0]
    assert verdict_of(old, new, *options) == verdict
    if verdict == "worse":
        assert verdict_of(new, old, *options) in ("better", "unclear")


def test_the_manual_has_the_code_s_table():
    code = (support.ROOT / "report/compare/verdict.c").read_text()
    rules = [(grade.lower(), reason.partition(":")[0].replace("@", "…"))
             for grade, reason in re.findall(r'\] = {(\w+),\s+"(.*)"}', code)]
    manual = (support.ROOT / "docs/reference/comparisons.md").read_text()
    assert len(rules) > 10
    assert re.findall(r"(?m)^\| `(worse|unclear|better)` \| (.*?) \|", manual) == rules


class OpenLoops(comparisons.TestCase):
    def verdict(self, old, new):
        self.edit(*[f"void main() {{ o = vec4(0); {code} }}".replace(
            "TAP", "o += textureLod(a, uv + p.px * i, 0.0);") for code in (old, new)])
        return verdict_of(self.folder / "old", self.folder / "new")

    def test_a_dropped_break_is_worse(self):
        plain = "for (int i = 0; i < p.n; i++) { TAP }"
        for old in (plain.replace("TAP", "TAP if (o.a > 0.5) break;"),
                    plain.replace("p.n", "p.n && o.a <= 0.5")):
            self.assertEqual((self.verdict(old, plain), self.verdict(plain, old)),
                             ("worse", "better"))

    def test_only_a_guard_that_skips_iterations_matters(self):
        loop = "for (int i = 0; i < p.n; i++) { TAP }"
        for guard, verdict in [("if (p.n > 0)", "same"), ("if (1 > p.n) return;", "same"),
                               ("if (p.n != 0)", "same"), ("if (p.n > 4)", "worse")]:
            self.assertEqual(self.verdict(guard + loop, loop), verdict, guard)


class Unclear(comparisons.TestCase):
    def setUp(self):
        super().setUp()
        self.edit(*[f"void main() {{ for (int i = 0; i < {bound}; i++) o += texture(a, uv * i); }}"
                    for bound in ("p.n", "1000")])
        self.spv2mimg("old", "--save-baseline", "base")

    def test_it_says_what_would_decide_it(self):
        for sides in ["--diff", "old", "new"], ["--diff", "new", "old"], ["--baseline=base", "new"]:
            for emit in [], ["--emit=markdown"], ["--emit=json"]:
                report = self.spv2mimg(*sides, *emit, "--fail-on=worse").stdout
                self.assertRegex(report, "unclear.*give --assume p.n=\\.\\.\\.")
                self.assertNotIn("%", report)
            self.spv2mimg(*sides, "--fail-on=unclear", status=1)
        self.compare("old", "new", WORSE, "--assume=p.n=8")

    def test_its_annotation_is_a_warning_unless_it_fails(self):
        for mode, status, level in ("worse", 0, "warning"), ("unclear", 1, "error"):
            done = self.spv2mimg("--diff", "old", "new", "--fail-on", mode, status=status,
                                 env=comparisons.GITHUB)
            self.assertEqual(comparisons.annotations(done.stdout)[0][0], level)


LOOP = "for (int i = 0; i < {}; i++) o += textureLod({}, uv + i, 0.0);".format
SAMPLE = "o += textureLod(a, uv, 0.0);"


@pytest.mark.parametrize("old, new", [
    (LOOP("p.n", "a"), LOOP(1000, "b")),
    (LOOP(16, "a"), LOOP("p.n", "b")),
    (f"if (uv.x < 0) discard; if (uv.y < 0) discard; {SAMPLE}",
     f"{SAMPLE} if (uv.x < 0 || uv.y < 0) discard;"),
    (f"if (uv.x < 0) discard; {SAMPLE}",
     f"{SAMPLE} if (uv.x < 0) discard; if (uv.y < 0) discard;"),
], ids=["known on another binding", "unknown on another", "merged discards", "a further discard"])
def test_what_is_neither_worse_nor_better(old, new, tmp_path):
    for name, body in ("old.frag", old), ("new.frag", new):
        (tmp_path / name).write_text(f"{comparisons.GLSL}void main() {{ {body} }}")
    assert verdict_of(tmp_path / "old.frag", tmp_path / "new.frag") == "unclear"


class Warnings(comparisons.TestCase):
    SUNK = "void main() { o = texture(a, uv); if (o.a > 0.5) o *= @; }"

    def test_a_fix_is_never_worse_and_hides_no_new_sample(self):
        warned = self.SUNK.replace("@", "texture(b, uv * 8.0)")
        for fix, verdict in [("textureGrad(b, uv * 8.0, p.px, p.px)", NO_WORSE),
                             ("textureLod(b, uv * 8.0, 0.0) + textureLod(b, -uv, 0.0)", WORSE)]:
            self.edit(warned, self.SUNK.replace("@", fix))
            self.compare("old", "new", verdict)

    def test_one_that_moves_to_a_loop_of_unknown_count_is_no_saving(self):
        loop = "for (int i = 0; i < {}; i++) o += texture({}, uv * i);".format
        self.edit(f"void main() {{ if (uv.x > 0) {loop(4, 'a')} {loop('p.n', 'b')} }}",
                  f"void main() {{ if (uv.x > 0) {loop('p.n', 'b')} }}")
        self.assertIn(": unclear (", self.compare("old", "new", NO_WORSE))

    def test_no_budget_or_tolerance_covers_a_new_one(self):
        self.edit(*[self.SUNK.replace("@", call)
                    for call in ("textureLod(b, uv * 8.0, p.px.x)", "texture(b, uv * 8.0)")])
        self.assertIn("worse (a new warning: divergent-derivatives)", self.compare(
            "old", "new", WORSE, policy=["--budget=99", "--tolerance=1000"]))


class Weights(comparisons.TestCase):
    def judge(self, old, new, *options, status):
        """Each side is a count of samples and a weight."""
        for side, (count, weight) in ("old", old), ("new", new):
            self.write(f"{side}/a.frag", comparisons.GLSL + f"""void main() {{
                for (int i = 0; i < {count}; i++) o += texture(a, uv + i); }}""")
            self.write(f"{side}/list", f"a.frag --weight {weight}\n")
        self.spv2mimg("--inputs", "old/list", "--save-baseline", "base")
        return self.spv2mimg("--inputs", "new/list", "--baseline", "base", *options,
                             status=status).stdout

    def test_each_side_has_its_own(self):
        report = self.judge((8, 1), (20, 0.25), "--fail-on=worse", status=0)
        self.assertIn(": better (", report)
        self.assertIn("times the weight: 8 -> 5 (-3)", report)
        self.assertIn(": worse (", self.judge((8, 0.25), (8, 1), "--fail-on=worse", status=1))

    def test_rounding_is_no_change(self):
        self.judge((8, 1 / 3), (8, 1 / 3), status=0)
        self.assertNotIn("(", self.judge((30, 0.1), (10, 0.3), "--fail-on=worse",
                                         status=0).splitlines()[0])

    def test_totals_are_weighted(self):
        self.assertIn("| image instructions | 2 -> 2.5 (+0.5) | +25.00% |",
                      self.judge((8, 0.25), (10, 0.25), "--emit=markdown", status=1))


class Budgets(comparisons.TestCase):
    def test_both_sides_of_one_without_a_comparison(self):
        self.shader("a.spv", Call(loops=(12,)))
        for level in "-O1", "-O2":
            self.assertEqual(self.spv2mimg(level, "a.spv", "--budget=12", "--weight=9").stderr, "")
            self.assertIn("has 12 image instructions on gfx1030, over --budget 11",
                          self.spv2mimg(level, "a.spv", "--budget=11", status=1).stderr)
        [module] = support.translate(self.folder / "a.spv", "--budget=12", "--weight=0.25")
        self.assertEqual((module["budget"], module["weight"]), (12, 0.25))

    def test_an_unknown_count_is_not_within_one(self):
        self.edit(*["void main() { for (int i = 0; i < p.n; i++) o += texture(a, uv * i); }"] * 2)
        self.assertIn("give --assume p.n=", self.spv2mimg("new", "--budget=9", status=1).stderr)
        self.spv2mimg("new", "--budget=9", "--assume=p.n=9")

    def test_a_rise_within_one_is_allowed(self):
        self.assertIn("allowed by --budget (more image instructions)", self.change(
            [Call(loops=(4,))], [Call(loops=(12,))], NO_WORSE, policy=["--budget=12"]))
        self.change([Call(loops=(UNKNOWN,))], [Call(loops=(12,))], NO_WORSE,
                    policy=["--budget=12"])

    def test_it_fails_a_comparison_without_changes(self):
        self.change([Call(loops=(4,))], [Call(loops=(4,))], SAME, policy=["--budget=4"])
        arguments = ["--diff", "old", "new", "--budget=3", "--fail-on=worse"]
        report = json.loads(self.spv2mimg(*arguments, "--emit=json", status=1).stdout)
        self.assertEqual((report["fails"], len(report["over_budget"])), (True, 1))
        self.assertIn("Over budget", self.spv2mimg(*arguments, "--emit=markdown", status=1).stdout)


class EarlyOuts(comparisons.TestCase):
    LINE = comparisons.GLSL.count("\n") + 2
    SHADER = """void main() { o = texture(a, uv);
        @
        for (int i = 0; i < p.n; i++) o += textureLod(b, uv + i, 0.0); }"""

    def change_to(self, old, new, verdict):
        self.edit(self.SHADER.replace("@", old), self.SHADER.replace("@", new))
        return self.compare("old", "new", verdict)

    def against_baseline(self, *options):
        return self.spv2mimg("--baseline=base", "new", *options, status=1).stdout

    def test_the_line_of_one_that_went_or_came(self):
        for way_out in "return", "discard":
            line = f"if (o.a == 0.0) {way_out};"
            self.assertRegex(self.change_to(line, "", WORSE),
                             f"early-out removed: the old .*a.frag:{self.LINE}\n")
            self.assertIn(f'early-out removed: the old "main: {line}"\n', self.against_baseline())
            shader, = json.loads(self.against_baseline("--emit=json"))["shaders"]
            self.assertEqual(shader["targets"][0]["early_outs_removed"],
                             [{"file": "", "line": 0, "source": f"main: {line}"}])
            self.assertRegex(self.change_to("", line, NO_WORSE),
                             f"(?s): better .*early-out added: [^\n]*a.frag:{self.LINE}\n")
            self.assertIn("early-out added", self.against_baseline())

    def test_a_baseline_names_only_the_one_that_went_and_keeps_no_line_number(self):
        kept = "if (id > 0) return;\n"
        self.change_to(kept + "o += texture(b, -uv);\nif (o.a == 0.0) return;",
                       "\n\no += texture(b, -uv);\nif (o.a == 0.0) return;", WORSE)
        self.assertIn('the old "main: if (id > 0) return;"\n', self.against_baseline())
        self.change_to(kept, "\n\n" + kept, SAME)
        self.assertEqual(self.spv2mimg("--save-baseline=-", "new").stdout,
                         (self.folder / "base").read_text())

    def test_an_edited_condition_did_not_go(self):
        self.assertNotIn("early-out", self.change_to(
            "if (o.a == 0.0) return;", "if (texture(b, -uv).a == o.a) return;", WORSE))
        self.assertNotIn("early-out", self.against_baseline())

    def test_one_that_a_discard_hid(self):
        discard = "if (id > 0) discard;"
        self.assertIn("a pixel that is not discarded",
                      self.change_to(discard + " if (o.a == 0.0) return;", discard, WORSE))

    def test_a_discard_in_place_of_a_return_is_no_change(self):
        self.change_to("if (o.a == 0.0) return;", "if (o.a == 0.0) discard;", SAME)


class Measures(comparisons.TestCase):
    def test_each_goes_through_a_baseline_and_each_report(self):
        for name, status, words in [
                ("worse-dependent-reads.@.frag", 1, "depth.* 1 -> 4"),
                ("worse-wider-format.@.comp", 1, "texel bytes.* 4 -> 16"),
                ("unclear-moved-to-buffer.@.frag", 0, "buffer accesses.* 0 -> 16")]:
            for side in "old", "new":
                file = self.write(name.replace(".@", ""),
                                  (VERDICTS / name.replace("@", side)).read_bytes())
                if side == "old":
                    self.spv2mimg(file, "--save-baseline=base")
            for emit in [], ["--emit=markdown"]:
                self.assertRegex(self.spv2mimg(file, "--baseline=base", "--fail-on=worse", *emit,
                                               status=status).stdout, words)

    def test_depth_that_pays_for_a_saving_is_unclear(self):
        self.edit("void main() { for (int i = 0; i < 4; i++) o += textureLod(a, uv + i, 0.0); }",
                  "void main() { o = textureLod(a, textureLod(a, uv, 0.0).xy, 0.0); }")
        self.assertIn("unclear (a saving is paid for with more dependent-read depth",
                      self.compare("old", "new", NO_WORSE))

    def test_buffer_accesses_alone_are_no_change(self):
        shader = """layout(binding = 5) buffer B { vec4 v[]; };
            void main() { o = texture(a, uv) + v[id] @; }"""
        self.edit(shader.replace("@", ""), shader.replace("@", "+ v[id + 9]"))
        self.compare("old", "new", SAME)
