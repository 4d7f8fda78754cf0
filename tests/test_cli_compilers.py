"""The glslang server, --compiler, and compilers that crash, hang or run out of room."""

import json
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import sketch
import support
from sketch import AWKWARD, Call
from test_cli_sources import CASES, GLSL, HLSL

SERVER = support.BUILD / "spv2mimg-glslang"
MAGIC = bytes.fromhex("03022307")
GLSLC = "glslc -g {input} -o {output}"
UNBOUND = """#version 450
uniform sampler2D idle, second;
layout(binding = 1) uniform sampler2D first;
layout(rgba8) uniform image2D target;
in vec2 uv;
#include "inner/look.h"
void main() { imageStore(target, ivec2(uv), look(second) + texture(first, uv * SCALE)); }
"""


class Server(sketch.TestCase):
    def with_server(self, script):
        """A copy of the program, beside which this shell script is the server."""
        self.write("own/spv2mimg-glslang", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return shutil.copy(support.SPV2MIMG, self.folder / "own")

    def results(self, program, *arguments, **env):
        done = support.run(program, "-j1", "--emit=json", *arguments, status=None, cwd=self.folder,
                           env=self.environment(**env))
        return done.returncode, done.stderr, json.loads(done.stdout)["modules"]

    @pytest.mark.once
    def test_it_gives_what_a_process_for_each_file_gives(self):
        self.write("in/a.frag", UNBOUND)
        self.write("in/inner/look.h", '#include "far.h"\n'
                                      "vec4 look(sampler2D s) { return texture(s, FAR); }\n")
        self.write("headers/far.h", "#define FAR uv.yx\n")
        self.write("in/b.ps.hlsl", HLSL.replace("shade", "main"))
        self.write("in/c\u00e9.frag",
                   "\ufeff" + GLSL.replace("450", "310 es\nprecision highp float;"))
        self.write("in/d.frag", GLSL.replace("albedo, uv", "misspelt, uv"))
        self.write("in/e.vert", "#version 140\nvoid other() {}\n")
        arguments = ["in", "-I", "headers", "-DSCALE=2.0"]
        recording = self.with_server(f'echo >>starts; "{SERVER}" | tee replies')
        warm = self.results(recording, *arguments)
        self.assertEqual([len(module["operations"]) for module in warm[2]], [3, 1, 1, 0, 0])
        self.assertEqual((self.folder / "starts").read_text(), "\n")
        self.assertEqual((self.folder / "replies").read_bytes().count(MAGIC), 3)
        (self.folder / "own/spv2mimg-glslang").unlink()
        self.assertEqual(warm, self.results(recording, *arguments))

    def test_options_that_it_lacks_go_to_glslang_itself(self):
        self.write("a.frag", GLSL)
        (module,) = self.results(support.SPV2MIMG, "a.frag", "-X--stb", "-X10")[2]
        self.assertEqual(module["operations"][0]["resources"][0]["binding"], 13)

    def test_another_glslang_in_path_is_the_one_that_compiles(self):
        self.write("a.frag", GLSL)
        env = self.fake_tool("glslangValidator",
                             f'exec "{shutil.which("glslangValidator")}" --stb 10 "$@"')
        (module,) = self.results(support.SPV2MIMG, "a.frag", **env)[2]
        self.assertEqual(module["operations"][0]["resources"][0]["binding"], 13)

        other_version = self.with_server(r"printf '\0\0\0\0\4\0\0\0\0\0\0\0009:9\n'; cat >requests")
        self.assertEqual(self.results(other_version, "a.frag")[0], 0)
        self.assertNotIn(b"a.frag", b"".join(map(Path.read_bytes, self.folder.glob("requests"))))

    @pytest.mark.once
    def test_a_crash_or_a_hang_costs_only_that_file(self):
        self.write("in/a.frag", GLSL)
        self.write("in/crash.frag", GLSL.replace("uv);", "uv" + "+uv" * 20_000 + ");"))
        self.write("in/d.frag", GLSL)
        self.write("in/hang.frag", GLSL.replace("void", '#include "pipe"\nvoid'))
        os.mkfifo(self.folder / "in/pipe")
        self.write("in/z.frag", GLSL)
        done = self.spv2mimg(
            "-j1", "--emit=json", "--compiler-timeout=5", "in", status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20)))
        modules = json.loads(done.stdout)["modules"]
        self.assertEqual([len(module["operations"]) for module in modules], [1, 0, 1, 0, 1])
        self.assertIn("crashed with signal 11", modules[1]["error"])
        self.assertIn("did not finish in 5 s", modules[3]["error"])


class NoneOutlivesUs(sketch.TestCase):
    def survivors(self):
        """The processes that work in the test's folder, once they have had time to end."""
        def is_ours(process):
            try:
                return os.readlink(process / "cwd") == str(self.folder.resolve())
            except OSError:
                return False
        deadline = time.monotonic() + 20
        while (found := [*filter(is_ours, Path("/proc").glob("[0-9]*"))]) \
                and time.monotonic() < deadline:
            time.sleep(0.02)
        return found

    def setUp(self):
        super().setUp()
        self.write("a.frag", '#version 450\n#include "pipe"\n')
        os.mkfifo(self.folder / "pipe")
        (self.folder / "tmp").mkdir()
        # The process that hangs is a child of the one that we start.
        self.env = {**self.fake_tool("hang", "cat pipe; exit"), "TMPDIR": str(self.folder / "tmp")}

    def test_after_a_signal(self):
        for arguments in ([], ["--compiler", "hang {input} {output}"]):
            for number in (signal.SIGTERM, signal.SIGKILL):
                process = subprocess.Popen([support.SPV2MIMG, "a.frag", *arguments],
                                           cwd=self.folder, env=self.environment(**self.env))
                with process, open(self.folder / "pipe", "wb"):
                    process.send_signal(number)
                    self.assertEqual(process.wait(60), -number)
                    self.assertEqual(self.survivors(), [])
                if number == signal.SIGTERM:
                    self.assertEqual(self.files("tmp"), [])

    def test_after_the_time_limit(self):
        done = self.assertRefuses(
            ["a.frag", self.shader("b.spv", Call()), "--compiler", "hang {input} {output}",
             "--compiler-timeout", "1"], "a.frag: error: hang did not finish in 1 s", env=self.env)
        self.assertIn("\nimage_sample ", done.stdout)
        self.assertEqual((self.survivors(), self.files("tmp")), ([], []))


class Templates(sketch.TestCase):
    def test_the_manual_s_template_for_glslc(self):
        manual = (support.ROOT / "docs/reference/sources.md").read_text()
        template = re.search(r"(?m)^\| glslc \| `(.*?)`", manual)[1]
        (module,) = support.translate(CASES / "include.frag", "--compiler", template)
        self.assertEqual([(Path(one["file"]).name, one["line"]) for one in module["operations"]],
                         [("tap.h", 1)])
        modules = support.translate(CASES / "two-entries.cs.hlsl", "-eCopy", "-eDown", "--compiler",
                                    template)
        self.assertEqual([len(module["operations"]) for module in modules], [2, 3])

    def test_the_entry_point_of_a_library_is_picked_from_the_module(self):
        env = self.fake_tool("dxc", f'cp {self.shader("a.spv", Call())} "$2"')
        template = "--compiler=dxc {input} {output} -T {profile}_6_6 -E {entry}"
        self.spv2mimg(self.write("a.ps.hlsl", "text"), template, "-eRenamed", env=env)
        self.assertRefuses([self.write("a.rgen.hlsl", "text"), template, "-eMiss"], "Miss", env=env)

    def test_an_entry_point_that_glslc_only_warns_of(self):
        template = "glslc -x hlsl -fshader-stage={stage} -fentry-point={entry} {input} -o {output}"
        self.assertRefuses([CASES / "two-entries.cs.hlsl", "-e", "Up", "--compiler", template],
                           "did not find the entry point 'Up'")

    def test_placeholders_and_options_reach_it_word_for_word(self):
        self.shader("a.spv", Call())
        env = self.fake_tool("my compiler", r"""printf '%s\0' "$@" >words; cp a.spv "$2" """)
        name = f"-{AWKWARD}{{entry}}.ps.hlsl"
        self.write(name, "anything")
        done = self.spv2mimg("--compiler", """'my compiler' {input} {output} -T{profile}_6_0 """
                             """"-E {entry}" {stage} $(x) C:\\a {1}""", "-e", "Shade", "-Iinc",
                             "-DA={output}", "-X-g", "--", name, env=env)
        self.assertIn("\nimage_sample ", done.stdout)
        source, output, *rest = (self.folder / "words").read_text().split("\0")
        self.assertEqual((source, Path(output).suffix), (f"./{name}", ".spv"))
        self.assertEqual(rest, ["-Tps_6_0", "-E Shade", "frag", "$(x)", "C:\\a", "{1}", "-Iinc",
                                "-DA={output}", "-g", ""])

    def test_it_takes_slang_in_folders_and_any_name_as_an_input(self):
        module = self.shader("a.spv", Call())
        env = self.fake_tool("slangc", f'cp {module} "$2"')
        for name in ("in/a.slang", "in/b.wgsl"):
            self.write(name, "anything")
        done = self.spv2mimg("--emit=json", "--compiler=slangc {input} {output}", "in", "in/b.wgsl",
                             env=env)
        self.assertEqual([module["path"] for module in json.loads(done.stdout)["modules"]],
                         ["in/a.slang", "in/b.wgsl"])

    def test_what_is_wrong_is_named(self):
        self.write("a.glsl", GLSL)
        for template, message in [
            ("", "needs a program, {input} and {output}"),
            ("glslc {input}", "needs a program, {input} and {output}"),
            ("glslc {input} {output} {entrypoint}", "not '{entrypoint}'"),
            ("glslc '{input} {output}", "a quote is not closed"),
            ("glslc -fshader-stage={stage} {input} -o {output}", "give it with --stage"),
            ("no-such-compiler {input} {output}", "no-such-compiler was not found in PATH"),
            ("true {input} {output}", "true wrote no module"),
            (GLSLC, "glslc failed with status"),
        ]:
            self.assertRefuses(["a.glsl", "--compiler", template], message)
        self.assertRefuses(["-", "--compiler", GLSLC], "not in a pipe", input=GLSL)

    def test_its_messages_start_no_workflow_command(self):
        self.write("::error::a.frag", GLSL)
        lines = "::error::one\n  ::warning::two\r::stop-commands::x\n##[error]three"
        env = self.fake_tool("noisy", f"printf %s {shlex.quote(lines)}; exit 1")
        for arguments in (["::error::a.frag", "--compiler", "noisy {input} {output}"],
                          [CASES / "workflow-command.frag"], ["--inputs", "::error::a.frag"]):
            done = self.spv2mimg(*arguments, env={**env, "GITHUB_ACTIONS": "true"}, status=None)
            self.assertRegex(done.stderr, "error|warning")
            self.assertNotRegex(done.stdout + done.stderr, r"(?m)^\s*::|##\[")


class Room(sketch.TestCase):
    def test_a_full_temporary_folder_is_named(self):
        """The first source does not fit, and of the second only the module does not."""
        self.write("a.spvasm", sketch.text(Call()))
        self.write("b.frag", GLSL)
        # A coverage build must not cut its own records short.
        env = {"TMPDIR": str(self.folder), "GCOV_PREFIX": str(self.folder / "coverage")}
        done = self.spv2mimg(
            "a.spvasm", "b.frag", "-X-w", status=2, env=env,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)))
        for name in ("a.spvasm", "b.frag"):
            self.assertIn(f"{name}: error: the temporary folder {self.folder} is full", done.stderr)

    def test_few_open_files_mean_fewer_jobs(self):
        module = self.shader("a.spv", Call())
        env = self.fake_tool("slow", f'sleep 0.05; cp {module} "$2"')
        for i in range(40):
            self.write(f"in/{i}.frag", GLSL)
        done = self.spv2mimg(
            "-j32", "in", "--out-dir=out", "--compiler=slow {input} {output}", env=env,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
        self.assertIn("40 converted", done.stderr)
