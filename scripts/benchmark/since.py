"""--since against a plain run, in a clone of a repository of modules."""

import os
import shutil
import subprocess
from pathlib import Path

from .inputs import Inputs, modules_in
from .measure import Command, Stopwatch, print_times

GENERATOR_BYTE = 8


def git(folder: Path, *words: str | Path) -> None:
    subprocess.run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.org", *words],
                   cwd=folder, check=True, capture_output=True, timeout=600)


def commit_rebuilt(clone: Path, paths: list[Path]) -> None:
    """Gives the modules other bytes, but the same results."""
    for path in paths:
        code = bytearray(path.read_bytes())
        code[GENERATOR_BYTE] = (code[GENERATOR_BYTE] + 1) % 256
        path.write_bytes(code)
        os.utime(path, (1, 1))
    git(clone, "commit", "-am", "Rebuild")
    git(clone, "gc")


def measure(inputs: Inputs, watch: Stopwatch, program: Command, folder: Path) -> None:
    work = inputs.folder / "since"
    origin, clone = work / "origin", work / "clone"
    shutil.rmtree(work, ignore_errors=True)
    for path in modules_in(folder):
        copy = origin / "shaders" / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    (origin / "spv2mimg.inputs").write_text("-t gfx1030\nshaders\n")
    for words in ["init"], ["add", "."], ["commit", "-m", "Start"], ["gc"]:
        git(origin, *words)
    git(work, "clone", origin, clone)
    paths = modules_in(clone)

    def row(case: str, *options: str) -> None:
        plain, ours = watch.compare(2, program, [*program, "--since=origin/HEAD", *options])
        print_times(f"{folder.absolute().name}, {case}: --since / plain", ours.seconds,
                    plain.seconds)

    before = os.getcwd()
    os.chdir(clone)
    try:
        # git hashes every file that is no older than its index.
        row("just checked out")
        for path in paths:
            os.utime(path, (1, 1))
        git(clone, "update-index", "--refresh")
        row("no module changed")
        commit_rebuilt(clone, paths[:1])
        row("one changed")
        row("one changed, as Markdown", "--emit=markdown")
        commit_rebuilt(clone, paths)
        row("all changed")
    finally:
        os.chdir(before)
