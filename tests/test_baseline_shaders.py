"""The project's own shaders against their baseline, and the manual's recipe for doing the same."""

import os
import re
import shutil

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
        self.assertIn(f"run: {check}", MANUAL)
        shader = self.folder / "shaders/lighting.frag"
        shader.parent.mkdir()
        edits = support.ROOT / "shaders/edits"

        shutil.copy(edits / "shadow-range.before.frag", shader)
        self.shell(save)
        self.assertIn((self.folder / "shaders.baseline").read_text(), MANUAL)
        self.assertEqual(self.shell(check), "")

        shutil.copy(edits / "shadow-range.after.frag", shader)
        report, annotations = re.subn(r"(?m)^::error file=shaders/lighting.frag,line=\d+,.*\n", "",
                                      self.shell(check, status=1, GITHUB_ACTIONS="true"))
        self.assertEqual(annotations, 1)
        self.assertIn(report, MANUAL)


class Guard(sketch.TestCase):
    def test_the_shaders_match_their_baseline(self):
        [save] = re.findall(r"(?m)^build/spv2mimg .* shaders/baseline.txt .*", MANUAL)
        arguments = save.replace("--save-baseline", "--baseline").split()[1:]
        done = self.spv2mimg(*arguments, cwd=support.ROOT, status=None)
        self.assertEqual(done.returncode, 0, f"\n{done.stdout}{done.stderr}\n"
                                             f"If this change is intended, run\n    {save}")
