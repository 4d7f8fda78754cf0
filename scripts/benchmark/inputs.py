"""The files that the benchmark reads. They stay in their folder, for profiling and the next run."""

import hashlib
import importlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from . import modules
from .measure import Failure

ROOT = Path(__file__).resolve().parent.parent.parent
FOLDERS, FILES_PER_FOLDER = 100, 1000
LAST_RELEASE = "67a1764"  # 1.1.0


def test_module(name: str) -> ModuleType:
    """The tests know how to run RADV, and how to compile the project's shaders."""
    sys.path.insert(0, str(ROOT / "tests"))
    return importlib.import_module(name)


def modules_in(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*.spv"))
    if not paths:
        raise Failure(f"{folder} holds no .spv file")
    return paths


@dataclass
class Inputs:
    folder: Path

    def release(self) -> Path | None:
        """The last release's program, built from git's history; None without that."""
        tree = self.folder / LAST_RELEASE
        if not (tree / "build/spv2mimg").exists():
            archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=ROOT, check=False,
                                     capture_output=True, timeout=600)
            if archive.returncode:
                return None
            tree.mkdir(exist_ok=True)
            subprocess.run(["tar", "-x"], cwd=tree, input=archive.stdout, check=True, timeout=600)
            subprocess.run(["make", "-s", "build/spv2mimg"], cwd=tree, check=True, timeout=600,
                           env={"PATH": os.environ["PATH"]})
        return tree / "build/spv2mimg"

    def own_shaders(self) -> Path:
        shaders, folder = test_module("shaders"), self.folder / "shaders"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for source in shaders.sources():
            name = shaders.name(source).replace("/", "-")
            shutil.copy(shaders.module(source), folder / f"{name}.spv")
        return folder

    def compiled(self, name: str, source: str, *compiler: str) -> Path:
        module, stamp = self.folder / f"{name}.spv", self.folder / f"{name}.sha256"
        digest = hashlib.sha256(source.encode()).hexdigest()
        if not (module.exists() and stamp.exists() and stamp.read_text() == digest):
            subprocess.run([*compiler, "-o", module], input=source, text=True, check=True,
                           stdout=subprocess.DEVNULL, timeout=600)
            stamp.write_text(digest)
        return module

    def assembled(self, shape: modules.Shape, count: int) -> Path:
        return self.compiled(f"{shape.__name__}-{count}", "\n".join(shape(count)), "spirv-as",
                             "--target-env", "spv1.3", "-")

    def uber_shader(self, size: int, *flags: str) -> Path:
        return self.compiled(f"uber-{size}{''.join(flags)}", modules.uber_shader(size),
                             "glslangValidator", "-V", *flags, "--stdin", "-S", "frag")

    def many_files(self, paths: list[Path]) -> list[Path]:
        """Folders of hard links to copies of these modules."""
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
        tree = self.folder / f"files-{digest[:8]}"
        folders = [tree / f"{i:03}" for i in range(FOLDERS)]
        if not (tree / "complete").exists():
            shutil.rmtree(tree, ignore_errors=True)
            for i, folder in enumerate(folders):
                folder.mkdir(parents=True)
                for j in range(FILES_PER_FOLDER):
                    name = f"{j:03}.spv"
                    if i == 0:
                        shutil.copyfile(paths[j % len(paths)], folder / name)
                    else:
                        os.link(folders[0] / name, folder / name)
            (tree / "complete").touch()
        return folders
