"""Each guide runs as written, in one shell.

A `sh` block must succeed, or end with `# status N`. The `text` blocks up to the next one are
excerpts of its output, in which a line `...` stands for any lines.
"""

import os
import re
import shutil

import pytest

import support

GUIDES = sorted(support.ROOT.glob("docs/guides/*.md"))
END = "\n-- status "


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_does_what_it_shows(guide, tmp_path):
    shutil.copytree(support.ROOT / "shaders", tmp_path / "shaders")
    (tmp_path / "build").mkdir()
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test\nemail = test@localhost\n")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT")}
    environment |= {"HOME": str(tmp_path), "PATH": f"{support.BUILD}:{os.environ['PATH']}"}
    steps = [step.split("```", 1) for step in guide.read_text().split("```sh\n")[1:]]
    script = "trap 'status=$?' ERR\n" + "".join(
        f'status=0\n{commands}echo "{END}$status"\n' for commands, _ in steps)
    done = support.run("bash", "-c", script, cwd=tmp_path, env=environment)
    assert done.stderr == ""
    results = re.findall(rf"(?s)(.*?){END}(\d+)\n", done.stdout)
    assert results
    for (commands, after), (output, status) in zip(steps, results, strict=True):
        assert status == "".join(re.findall(r"# status (\d)", commands) or "0"), commands + output
        for shown in re.findall(r"(?s)```text\n(.*?)```", after):
            pattern = "(.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
            assert re.search(f"(?m)^{pattern}", output), f"Not in\n{output}\nis\n{shown}"
