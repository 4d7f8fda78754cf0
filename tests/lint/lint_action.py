"""`make lint-action`. actionlint reads only workflows, so the action's steps go into one."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent.parent


def workflow(trigger, steps):
    return {"on": trigger, "jobs": {"job": {"runs-on": "ubuntu-24.04", "steps": steps}}}


def main():
    text = (ROOT / "action.yml").read_text()
    action = yaml.safe_load(text)
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    recipe = (ROOT / "docs/guides/guard.md").read_text().split("```yaml\n")[1].split("```")[0]
    user = {"uses": "./", "with": dict.fromkeys(inputs, "x")}
    with tempfile.TemporaryDirectory() as folder:
        workflows = Path(folder, ".github/workflows")
        workflows.mkdir(parents=True)
        Path(folder, ".git").mkdir()
        Path(folder, "action.yml").write_text(text)
        (workflows / "recipe.yml").write_text(recipe)
        (workflows / "user.yml").write_text(json.dumps(workflow("push", [user]), indent=1))
        (workflows / "steps.yml").write_text(json.dumps(
            workflow({"workflow_call": {"inputs": inputs}}, action["runs"]["steps"]), indent=1))
        return subprocess.call([sys.argv[1], "-verbose"], cwd=folder, timeout=120)


if __name__ == "__main__":
    sys.exit(main())
