"""The project's own shaders against their baseline, and what the manual says is not seen."""

import re

import comparisons
import sketch
import support

MANUAL = (support.ROOT / "docs/reference/comparisons.md").read_text()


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

    def test_another_variant(self):
        self.assertUnseen("What only another value",
                          "for (int i = 0; i < @; i++) o += texture(a, uv * i);",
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


class Guard(sketch.TestCase):
    def test_the_shaders_match_their_baseline(self):
        [save] = re.findall(r"(?m)^build/spv2mimg .* shaders/baseline.txt .*", MANUAL)
        arguments = save.replace("--save-baseline", "--baseline").split()[1:]
        done = self.spv2mimg(*arguments, cwd=support.ROOT, status=None)
        self.assertEqual(done.returncode, 0, f"\n{done.stdout}{done.stderr}\n"
                                             f"If this change is intended, run\n    {save}")
