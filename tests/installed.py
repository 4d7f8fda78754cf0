"""What an installed spv2mimg must do, wherever it came from."""

import os
import re
import shutil

import fossilize
import support
from support import ROOT, run

MANUAL = (ROOT / "docs/reference/library.md").read_text()
HEADERS = {"mimg": [ROOT / "mimg/mimg.h"], "spv2mimg": sorted(ROOT.glob("translate/spv2mimg*.h"))}
VERSION = re.search(r'SPV2MIMG_VERSION "(.*)"', (ROOT / "translate/spv2mimg.h").read_text())[1]
# The bytes of shadow.frag's instruction. They are llvm-mc's, by way of the shader's CHECK line.
ENCODING = re.search(r"encoding: .*", (ROOT / "shaders/shadow.frag").read_text())[0]


def blocks(language, page=MANUAL):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def assert_only_public_symbols(folder, *suffixes):
    for name, headers in HEADERS.items():
        code = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in headers))
        public = set(re.findall(rf"\b({name}_\w+)\(", code))
        for suffix in suffixes:
            listed = run("nm", "--defined-only", "--dynamic" if suffix == "so" else "--extern-only",
                         folder / f"lib{name}.{suffix}")
            defined = set(re.findall(r"(?m)^\w+ [A-Z] (\S+)$", listed.stdout))
            assert defined == public, sorted(defined ^ public)


def assert_reads_an_archive(program, module):
    """`module` is shadow.frag's."""
    game = module.with_suffix(".foz")
    game.write_bytes(fossilize.archive(fossilize.module(1, module.read_bytes())))
    assert ENCODING in run(program, game).stdout


def publish(folder):
    """Commits the working tree to a new repository, and returns its URL."""
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost",
           "-c", "commit.gpgsign=false", f"--git-dir={folder}", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", "--initial-branch=main", folder)
    run(*git, "add", "--all")
    run(*git, "commit", "--no-verify", "--message", "The working tree")
    return folder.as_uri()


class TestCase(support.TestCase):
    def use(self, prefix, libdir="lib"):
        """Makes shell() see this installation, in a folder that holds only the manual's example."""
        self.libdir, self.program = prefix / libdir, prefix / "bin/spv2mimg"
        self.environment = dict(
            os.environ, PATH=f"{prefix}/bin:{os.environ['PATH']}", LD_LIBRARY_PATH=str(self.libdir),
            PKG_CONFIG_LIBDIR=f"{self.libdir}/pkgconfig")
        self.write("work/example.c", blocks("c")[0])
        shutil.copy(ROOT / "shaders/shadow.frag", self.folder / "work")
        self.assertEqual(self.shell("command -v spv2mimg"), f"{prefix}/bin/spv2mimg\n")

    def shell(self, script):
        return run("bash", "-e", "-o", "pipefail", "-c", script, cwd=self.folder / "work",
                   env=self.environment).stdout

    def assert_main_job(self):
        self.assertIn(ENCODING, self.shell("spv2mimg shadow.frag"))
        self.assertIn(ENCODING, self.shell("spv2mimg shadow.frag | mimg encode"))
        self.assertEqual(self.shell(blocks("sh")[0]), blocks("text")[0])
        assert_reads_an_archive(self.program,
                                self.compile_glsl((ROOT / "shaders/shadow.frag").read_text()))
        self.assertIn("better", self.shell("""
            git init -q . && git add shadow.frag
            git -c user.name=test -c user.email=test@localhost commit -q --no-gpg-sign -m Add
            printf '#version 450\\nvoid main() {}\\n' >shadow.frag
            spv2mimg --since HEAD --fail-on worse shadow.frag"""))
