"""The linters, over every source file."""

import os

import pytest

import support
from support import BUILD, ROOT

# Shaders' headers, and files that stay as the tools that wrote them left them.
TEST_INPUTS = ("tests/page", "tests/sources")


def sources(suffix, interpreter=None):
    """The files with this suffix, and the scripts whose first line names this interpreter."""
    def is_script(path):
        first_line = (ROOT / path).read_bytes().partition(b"\n")[0]
        return first_line.startswith(b"#!") and interpreter.encode() in first_line
    return [path for path in support.project_files()
            if not any(map(path.is_relative_to, TEST_INPUTS))
            and (path.suffix == suffix or (interpreter and is_script(path)))]


def lint(*command, **options):
    done = support.run(*command, cwd=ROOT, status=None, timeout=600, **options)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


def test_clang_format():
    lint("clang-format", "--dry-run", "-Werror", *sources(".c"), *sources(".cpp"), *sources(".h"))


def test_shellcheck():
    lint("shellcheck", *sources(".bash", "bash"))


def test_flake8():
    lint("flake8", *sources(".py", "python"))


def test_mypy():
    lint("mypy", "--scripts-are-modules", "--cache-dir", BUILD / "mypy",
         *(path for path in sources(".py", "python") if path.parts[0] not in ("tests", "shaders")))


def test_eslint():
    # A Node.js that is not Debian's does not look for modules where Debian puts them.
    lint("eslint", "--format=unix", "--max-warnings=0", *sources(".js"),
         env=dict(os.environ, NODE_PATH="/usr/share/nodejs"))


def test_tsc():
    lint("tsc", "--project", "report/page/web")


@pytest.fixture(scope="module")
def preprocessor_flags():
    return support.make_this_build("preprocessor-flags").stdout.split()


@pytest.mark.parametrize("source", sources(".c"), ids=str)
def test_clang_tidy(source, preprocessor_flags):
    system = ["--target=x86_64-w64-mingw32"] if "windows" in str(source) else []
    # The default of 225000 states a function would take a third of CI's time.
    lint("clang-tidy", "--quiet", source, "--", "-std=c11", *system, *preprocessor_flags,
         "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000")
