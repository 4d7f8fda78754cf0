"""`make windows`, and the main jobs under Wine, against the results on this system."""

import os
import re
import shutil
import subprocess
import zipfile

import pytest

import shaders
import sketch
import support
from sketch import Call

pytestmark = pytest.mark.once

MINGW = "x86_64-w64-mingw32"
BUILD = support.BUILD / "windows-test"
SYSTEM_DLLS = {"KERNEL32.dll", "msvcrt.dll", "SHELL32.dll", "SHLWAPI.dll"}
UNICODE = "sh\u00e4der \u65e5\U0001f642"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The zip's folder, unpacked."""
    support.run("make", "-j2", "windows", f"BUILD={BUILD}", "WINDOWS_CFLAGS=-O0", cwd=support.ROOT,
                env={"PATH": os.environ["PATH"]}, timeout=900)
    unpacked = tmp_path_factory.mktemp("package")
    (archive,) = BUILD.glob("spv2mimg-*-windows-x64.zip")
    zipfile.ZipFile(archive).extractall(unpacked)
    return unpacked / archive.stem


@pytest.fixture(scope="module")
def wine_environment(tmp_path_factory):
    """A Wine of our own, which stays up between programs, with the fake compiler in its PATH."""
    home = tmp_path_factory.mktemp("wine")
    (home / "prefix").mkdir()
    support.run(f"{MINGW}-gcc-posix", "-municode", support.ROOT / "tests/windows/fake_compiler.c",
                "-o", home / "glslangValidator.exe")
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LC_ALL": "C.UTF-8",
           "WINEPREFIX": str(home / "prefix"), "WINEPATH": str(home), "WINEDEBUG": "-all",
           "WINEDLLOVERRIDES": "mscoree,mshtml="}
    # Their services would hold a pipe open for as long as they run.
    for command in (["wineserver", "--persistent=120"], ["wine", "wineboot"]):
        subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL, check=True, timeout=600)
    yield env
    support.run("wineserver", "--kill", env=env)
    support.run("wineserver", "--wait", env=env)
    shutil.rmtree(home)


@pytest.fixture
def windows(package, wine_environment, tmp_path):
    def run(*arguments, program="spv2mimg", **options):
        return support.run("wine", package / f"{program}.exe", *arguments, env=wine_environment,
                           cwd=tmp_path, text=False, **options)
    return run


@pytest.fixture
def native(tmp_path):
    def run(*arguments, program=support.SPV2MIMG, **options):
        return support.run(program, *arguments, cwd=tmp_path, text=False, **options)
    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
        return tmp_path / name
    return write_file


def test_the_zip_has_the_manual_and_needs_only_the_system_s_dlls(package):
    assert any(package.glob("docs/reference/commands.md")) and (package / "LICENSE").exists()
    for program in ("spv2mimg.exe", "mimg.exe"):
        imports = support.run(f"{MINGW}-objdump", "-p", package / program).stdout
        assert {"KERNEL32.dll"} <= set(re.findall(r"DLL Name: (\S+)", imports)) <= SYSTEM_DLLS


@pytest.mark.parametrize("format", ["listing", "asm", "bin", "json", "csv", "stats", "html"])
def test_outputs_are_the_same(windows, native, format):
    modules = [shaders.module(source) for source in shaders.sources("engine")]
    assert modules
    arguments = ["-j3", "--emit", format, *modules]
    assert windows(*arguments).stdout == native(*arguments).stdout


def test_binary_standard_streams(windows, native):
    """Lines 10, 13 and 26 put LF, CR and Ctrl-Z into the module."""
    module = sketch.module(*(Call(binding=line, line=line) for line in (10, 13, 26)))
    assert windows("-", input=module).stdout == native("-", input=module).stdout
    assembly = native("-", input=module).stdout
    assert windows("encode", program="mimg", input=assembly).stdout == \
        native("encode", program=support.MIMG, input=assembly).stdout != b""


def test_unicode_backslashes_and_wildcards(windows, native, write, tmp_path):
    names = [f"{UNICODE}/{name}" for name in ("a.spv", f"{UNICODE}.spv", "sub/c.spv")]
    for name in names:
        write(name, sketch.module(Call()))
    assert windows(f"{UNICODE}\\*.SPV", f"{UNICODE}\\s?b").stdout == native(*names).stdout
    assert b"x*.spv: error: No such file" in windows("x*.spv", status=2).stderr

    windows(UNICODE, "--exclude", f"{UNICODE}\\a.*", "--out-dir", f"Z:{tmp_path}\\out\\{UNICODE}")
    assert sorted(path.name for path in (tmp_path / "out" / UNICODE).rglob("*.s")) == \
        ["c.spv.gfx1030.s", f"{UNICODE}.spv.gfx1030.s"]

    write(f"{UNICODE}.s", native(names[0]).stdout)
    assert b"image_sample" in windows("encode", f".\\{UNICODE}.s", program="mimg").stdout


def test_a_semicolon_in_a_glob_is_plain(windows, native, write):
    for name in ("a.spv", "b.spv", "a.spv;b.spv"):
        write(f"in/{name}", sketch.module(Call()))
    for arguments in (["--include", "a*;b*"], ["--exclude", "a.spv;b.spv"]):
        assert windows("in", *arguments).stdout == native("in", *arguments).stdout


def test_each_side_has_its_own_list(windows, native, write, tmp_path):
    for side, count in ("old", 3), ("new", 4):
        write(f"{side}/s/a.spv", sketch.module(*(Call(binding=i) for i in range(count))))
        write(f"{side}/list", b"**/*.spv -DA={0,1}")
    report = native("--diff", "old/s", "new/s", "--inputs", "new/list", status=1).stdout
    assert windows("--diff", f"Z:{tmp_path}\\old\\s", "new\\s", "--inputs", "new\\list",
                   status=1).stdout == report


def test_a_baseline_compares_clean_on_the_other_system(windows, native, write, tmp_path):
    for name in ("a.spv", f"{UNICODE}/B.spv"):
        write(f"tree/{name}", sketch.module(Call(loops=(3,)), Call("gather", optional=True)))
    write("tree/list", f"'{UNICODE}/B.spv' --spec 7=true -I sub/dir\r\n".encode())
    native("tree", "--inputs", "tree/list", "--save-baseline", "linux")
    spelt_otherwise = [f"z:{tmp_path}\\tree\\", "--inputs", ".\\tree\\list"]
    assert not windows(*spelt_otherwise, "--baseline", "linux", "--save-baseline", UNICODE).stdout
    assert (tmp_path / UNICODE).read_bytes() == (tmp_path / "linux").read_bytes()
    assert native("tree", "--inputs", "tree/list", "--baseline", UNICODE).stdout == b""

    write("tree/a.spv", sketch.module(Call(loops=(4,))))
    assert b"a.spv" in windows(*spelt_otherwise, "--baseline", UNICODE, status=1).stdout


def test_an_output_is_replaced_whole_or_not_at_all(windows, write, tmp_path):
    write("a.spv", sketch.module(Call()))
    old = write("out/a.s", b"old")
    windows("a.spv", "missing.spv", "-o", "out\\a.s", status=2)
    assert old.read_bytes() == b"old"
    windows("a.spv", "-o", "out\\a.s")
    assert b"image_sample" in old.read_bytes() and list(old.parent.iterdir()) == [old]
    assert b"would replace an input" in windows("a.spv", "-o", ".\\A.SPV", status=2).stderr
    windows("a.spv", "-o", "NUL")


def test_outside_compilers(windows, write, tmp_path):
    write("module.spv", sketch.module(Call()))
    write(f"{UNICODE}.frag", b"#version 450\r\n\x1a")
    awkward = ['-DA="x y"', "-DB=\\", '-DC=\\\\"%PATH%&^', f"-D{UNICODE}"]
    assert b"image_sample" in windows(f"{UNICODE}.frag", *awkward).stdout
    *words, copy = (tmp_path / "words").read_text("utf-16-le").splitlines()
    assert words[-4:] == awkward and copy.endswith("/0.h")

    template = ["--compiler", "glslangValidator {input} -o {output}", f"{UNICODE}.frag"]
    assert b"image_sample" in windows(*template).stdout
    assert (tmp_path / "words").read_text("utf-16-le").startswith(f"{UNICODE}.frag\n-o\n")
    for option, message in [("-DFAIL", b"failed with status 1:\n    no good"),
                            ("-DCRASH", b"crashed with exception 0xc0000005")]:
        assert message in windows(*template, option, status=2).stderr
    hung = windows(*template, "-DHANG", "--compiler-timeout=1", status=2)
    assert b"did not finish" in hung.stderr
    assert b"spirv-val was not found" in windows("module.spv", "--validate", status=2).stderr
