"""The commands of action.yml, in the shallow checkout that GitHub makes."""

import os
import shutil

import pytest
import yaml

import support
from support import ROOT, SPV2MIMG, run

pytestmark = pytest.mark.once

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SET_UP, BUILD, COMPARE = (step for step in ACTION["runs"]["steps"] if "run" in step)
SHADER = """#version 450
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(s, uv)%s; }
"""


class Action(support.TestCase):
    def git(self, *arguments, folder="origin"):
        return run("git", "-c", "user.name=test", "-c", "user.email=test@localhost",
                   "-c", "commit.gpgsign=false", *arguments,
                   cwd=self.folder / folder).stdout.strip()

    def commit(self, more):
        self.write("origin/a.frag", SHADER % more)
        self.git("add", "--all")
        self.git("commit", "--message=Edit")
        return self.git("rev-parse", "HEAD")

    def step(self, step, status=0, **variables):
        files = {"GITHUB_OUTPUT": self.write("output", ""),
                 "GITHUB_STEP_SUMMARY": self.write("summary", "")}
        done = run("bash", "-e", "-c", step["run"], status=status, cwd=self.folder / "work",
                   env=dict(os.environ, GITHUB_ACTIONS="true", GITHUB_ACTION_PATH=ROOT,
                            RUNNER_TEMP=self.folder, **files, **variables), timeout=600)
        return done.stdout, *(path.read_text() for path in files.values())

    def compare(self, since, status, **variables):
        shutil.rmtree(self.folder / "work")
        self.git("clone", "--depth=1", (self.folder / "origin").as_uri(), "work", folder=".")
        defaults = {variable: ACTION["inputs"][value.split()[1].split(".")[1]].get("default")
                    for variable, value in COMPARE["env"].items()}
        return self.step(COMPARE, status, **{**defaults, "SINCE": since, **variables})

    def test_no_expression_reaches_a_shell(self):
        for step in SET_UP, BUILD, COMPARE:
            self.assertNotIn("${{", step["run"])

    def test_a_pull_request_and_a_push(self):
        self.write("origin/spv2mimg.inputs", "a.frag\n")
        (self.folder / "work").mkdir()
        self.git("init", "--initial-branch=main")
        self.commit("")
        self.git("switch", "--create", "feature")
        worse = self.commit(" + texture(s, -uv)")
        self.commit(" + texture(s, -uv) /* the same */")

        self.assertRegex(self.step(SET_UP)[1], r"^key=spv2mimg-\w+-\w{32}\n$")
        # This build stands in for the runner's, so that nothing is compiled again.
        (self.folder / "spv2mimg").mkdir()
        (self.folder / "spv2mimg/build").symlink_to(SPV2MIMG.parent)
        self.step(BUILD)

        for since in "main", "origin/main", "HEAD~2":
            printed, output, summary = self.compare(since, status=1)
            self.assertIn("::error file=a.frag", printed)
            self.assertIn("a.frag", summary)
            self.assertEqual(output, f"page={self.folder}/spv2mimg/shaders.html\n")
        self.compare(worse, status=0)
        self.compare("main", status=0, OPTIONS="--exclude=no such file\n--budget=2\n")
        for since in "", "missing", "--upload-pack=touch made", "$(touch made)":
            self.assertIn("was not found", self.compare(since, status=2)[0])
            self.assertFalse((self.folder / "work/made").exists())
