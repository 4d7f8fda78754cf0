"""--since against a plain run, in a clone of a repository of modules or of sources."""

import os
import shutil
import subprocess
from pathlib import Path

from .inputs import Inputs, modules_in
from .measure import Command, Stopwatch, print_times

GENERATOR_BYTE = 8
STAGES = (".vert", ".frag", ".comp")


def git(folder: Path, *words: str | Path) -> None:
    subprocess.run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.org", *words],
                   cwd=folder, check=True, capture_output=True, timeout=600)


def commit_rebuilt(clone: Path, paths: list[Path]) -> None:
    """Gives the shaders other bytes, but the same results."""
    for path in paths:
        code = bytearray(path.read_bytes())
        if path.suffix == ".spv":
            code[GENERATOR_BYTE] = (code[GENERATOR_BYTE] + 1) % 256
        else:
            code += b"\n// Edited.\n"
        path.write_bytes(code)
        os.utime(path, (1, 1))
    git(clone, "commit", "-am", "Rebuild")
    git(clone, "gc")


def shaders_in(folder: Path) -> list[Path]:
    """Its modules, or without any its GLSL sources."""
    sources = sorted(path for path in folder.rglob("*") if path.suffix in STAGES)
    return sources if sources and not any(folder.rglob("*.spv")) else modules_in(folder)


def measure(inputs: Inputs, watch: Stopwatch, program: Command, folder: Path) -> None:
    work = inputs.folder / "since"
    origin, clone = work / "origin", work / "clone"
    shutil.rmtree(work, ignore_errors=True)
    for path in shaders_in(folder):
        copy = origin / "shaders" / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    (origin / "spv2mimg.inputs").write_text("-t gfx1030\nshaders\n")
    for words in ["init"], ["add", "."], ["commit", "-m", "Start"], ["gc"]:
        git(origin, *words)
    git(work, "clone", origin, clone)
    paths = shaders_in(clone)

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
        row("none changed")
        commit_rebuilt(clone, paths[:1])
        row("one changed")
        row("one changed, as Markdown", "--emit=markdown")
        commit_rebuilt(clone, paths)
        row("all changed")
    finally:
        os.chdir(before)
