"""The project's own shaders against their baseline, and the manual's recipe for doing the same."""

import os
import re
import shutil

import comparisons
import sketch
import support

MANUAL = (support.ROOT / "docs/ci.md").read_text()


class Recipe(sketch.TestCase):
    def shell(self, script, status=0, **env):
        path = f"{support.BUILD}:{os.environ['PATH']}"
        return support.run("sh", "-e", "-c", script, cwd=self.folder, status=status,
                           env=self.environment(PATH=path, **env)).stdout

    def test_the_manual_s_commands_give_the_manual_s_output(self):
        save, check = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[:2]
        [step] = re.findall(r"Compare with the baseline\n +run: \|\n(.*?)```", MANUAL, re.DOTALL)
        summary = self.write("summary", "")
        github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
        shader = self.folder / "shaders/lighting.frag"
        shader.parent.mkdir()
        edits = support.ROOT / "shaders/edits"

        shutil.copy(edits / "shadow-range.before.frag", shader)
        self.shell(save)
        self.assertIn((self.folder / "shaders.baseline").read_text(), MANUAL)
        self.assertEqual(self.shell(step, **github), "")
        self.assertIn("no change in 1 shader", summary.read_text())

        shutil.copy(edits / "shadow-range.after.frag", shader)
        report = self.shell(check, status=1)
        self.assertIn(report, MANUAL)
        log, annotations = re.subn(r"(?m)^::error file=shaders/lighting.frag,line=25,.*\n", "",
                                   self.shell(step, status=1, **github))
        self.assertEqual((log, annotations), (report, 1))
        self.assertIn("| `lighting.frag` | gfx1030, gfx1100 | 57 -> 153 (+96) |",
                      summary.read_text())


class NotSeen(comparisons.TestCase):
    """Each row of the manual's list passes, and its remedy fails."""

    def assertUnseen(self, row, code, old, new, remedy=None):
        self.assertIn(f"\n| {row}", MANUAL.partition("## What is not seen")[2])
        self.edit(*[f"void main() {{ {code.replace('@', one)} }}" for one in (old, new)])
        arguments = ["--diff", "old", "new", "--fail-on=worse"]
        self.spv2mimg(*arguments)
        if remedy:
            self.spv2mimg(*arguments, remedy, status=1)

    def test_an_unknown_bound(self):
        self.assertUnseen("A higher bound", "for (int i = 0; i < @; i++) o += texture(a, uv * i);",
                          "p.n", "p.n * 4", "--assume=p.n=8")

    def test_an_early_out_before_a_loop_that_may_not_run(self):
        self.assertUnseen("An early-out",
                          "@ for (int i = 0; i < p.n; i++) o += texture(a, uv * i);",
                          "if (id > 0)", "", "--assume=p.n=8")

    def test_another_variant(self):
        self.assertUnseen("A dmask, flag", "for (int i = 0; i < @; i++) o += texture(a, uv * i);",
                          "TAPS + 2", "TAPS * TAPS", "--spec=0=5")

    def test_a_middle_path(self):
        self.assertUnseen("More work on a path", """
            if (p.n == 0) for (int i = 0; i < 9; i++) o += texture(a, uv * i);
            else if (p.n == 1) for (int i = 0; i < @; i++) o += texture(b, uv * i);""",
                          "2", "8", "--fail-on=any")

    def test_a_likelier_branch(self):
        self.assertUnseen("A condition", "if (id > @) o = texture(a, uv);", "1000", "0")

    def test_other_coordinates(self):
        self.assertUnseen("Other coordinates", "o = texture(a, @);", "uv", "sin(uv * 9999.0)")

    def test_a_stale_module(self):
        for side, more in ("old", ""), ("new", "+ texture(b, uv)"):
            text = comparisons.GLSL + "void main() { o = texture(a, uv) @; }"
            self.compile_glsl(text.replace("@", ""), f"{side}/x.frag")
            self.write(f"{side}/x.frag", text.replace("@", more))
        self.spv2mimg("--diff", "old", "new")
        self.spv2mimg("--diff", "old", "new", "--exclude=*.spv", status=1)


class Guard(sketch.TestCase):
    def test_the_shaders_match_their_baseline(self):
        [save] = re.findall(r"(?m)^build/spv2mimg .* shaders/baseline.txt .*", MANUAL)
        arguments = save.replace("--save-baseline", "--baseline").split()[1:]
        done = self.spv2mimg(*arguments, cwd=support.ROOT, status=None)
        self.assertEqual(done.returncode, 0, f"\n{done.stdout}{done.stderr}\n"
                                             f"If this change is intended, run\n    {save}")
