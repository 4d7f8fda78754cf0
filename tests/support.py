"""What every test needs: where things are, and a way to run programs that cannot hang."""

import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SPV2MIMG_BUILD", ROOT / "build")).resolve()
SPV2MIMG = BUILD / "spv2mimg"
MIMG = BUILD / "mimg"


def run(*command, status=0, timeout=120, text=True, **options):
    """Runs a program without a shell. Fails unless it exits with `status` (None: any)."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([str(word) for word in command], capture_output=True, text=text,
                          timeout=timeout, **options)
    if status is not None and done.returncode != status:
        raise AssertionError(f"{command[:12]} exited with {done.returncode}, not {status}:\n"
                             f"{done.stderr[-4000:]}")
    return done


def translate(*arguments, status=0):
    """The `modules` of spv2mimg's JSON."""
    return json.loads(run(SPV2MIMG, "--emit", "json", *arguments, status=status).stdout)["modules"]


def make(*arguments, folder=ROOT):
    return run("make", "-s", *arguments, cwd=folder, timeout=600)


def make_this_build(*arguments):
    return make(f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments)


def project_files():
    """The files that a clone would have, relative to the root. It needs no git."""
    ignored = {".git", *(ROOT / ".gitignore").read_text().replace("/", "").split()}
    found = []
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if name not in ignored]
        found += [Path(folder, name).relative_to(ROOT) for name in names if name not in ignored]
    return sorted(found)


class TestCase(unittest.TestCase):
    """A test with a scratch folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    @contextlib.contextmanager
    def subTest(self, *labels, **named_labels):
        """pytest stops at the first subtest that fails, and would not say which it was."""
        try:
            yield
        except Exception as error:
            error.add_note(f"In the subtest {labels or named_labels}")
            raise

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def compile_glsl(self, source, name="shader.frag", flags=("-V",)):
        path = self.write(name, source)
        module = path.with_name(path.name + ".spv")
        done = run("glslangValidator", *flags, path, "-o", module, status=None)
        self.assertEqual(done.returncode, 0, done.stdout)
        return module

    def assemble(self, source, name="shader.spv", version="spv1.3"):
        module = self.folder / name
        run("spirv-as", "--target-env", version, "-", "-o", module, input=source)
        return module
