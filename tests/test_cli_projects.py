"""Lists with axes and globs, and the ways in which a check could pass in silence or lose a file."""

import json
import re
import shutil

import projects
from projects import BLUR, HEAD, blur, taps
from sketch import Call
from test_cli_sources import CASES


class Lists(projects.TestCase):
    def names(self, text, *arguments):
        self.write("spv2mimg.inputs", text)
        return [(path, permutation) for path, permutation, _ in self.samples(*arguments)]

    def test_a_line_stands_for_each_combination(self):
        self.shader("a.spv", Call())
        short = "a.spv -DB={0,1} -DA=x{1,2}y --spec 7={true,false}"
        long = "".join(f"a.spv -DA=x{a}y --spec 7={spec} -DB={b}\n"
                       for b in "01" for a in "12" for spec in ("true", "false"))
        self.assertEqual(self.names(short), self.names(long))
        self.assertEqual([name for _, name in self.names("a.spv '-DA={0,1}' -DB={2} -D{,C}")],
                         ["-DA={0,1} -DB={2}", "-DA={0,1} -DB={2} -DC"])
        self.assertEqual([name for _, name in self.names("a.spv -D{A,B}={1,2,3}")],
                         [f"-D{macro}={value}" for macro in "AB" for value in "123"])
        self.assertEqual([name for _, name in
                          self.names(f"'{CASES}/two-entries.cs.hlsl' -e {{Copy,Down}}")],
                         ["-e Copy", "-e Down"])

    def test_shared_lines_hold_for_the_lines_below(self):
        self.tree({"a.frag": BLUR, "one/taps.h": taps(1), "two/taps.h": taps(2), "spv2mimg.inputs":
                   "-I one\n-I two\na.frag\n-I two\na.frag\n-DTAPS={3,4}\na.frag\na.frag -DTAPS=5"})
        self.assertEqual([sample[1:] for sample in self.samples()],
                         [(None, 1), ("-Itwo", 2), ("-DTAPS=3 -Itwo", 3), ("-DTAPS=4 -Itwo", 4),
                          ("-DTAPS=5 -Itwo", 5)])

    def test_the_command_line_wins_over_the_top_lines(self):
        self.tree({"a.frag": blur(1), "spv2mimg.inputs": "-t gfx900,gfx1100 -DTAPS=2 --lang hlsl\n"
                                                         "a.frag"})
        self.assertEqual(self.samples("--lang=glsl"), [("a.frag", None, 2)] * 2)
        self.assertEqual(self.samples("--lang=glsl", "-tgfx600", "-DTAPS=3"), [("a.frag", None, 3)])
        self.assertIn("a.frag on gfx900", self.spv2mimg("--lang=glsl").stdout)
        self.assertRefuses([], "a.frag: error")

    def test_globs(self):
        for name in ("s/b.spv", "s/a.spv", "s/.h.spv", "s/*.spv", "s/x/y/c.spv", "s/old/d.spv"):
            self.shader(name, Call())
        for text, paths in [("s/*.spv", "s/*.spv s/a.spv s/b.spv"), ("'s/*.spv'", "s/*.spv"),
                            ("?/'*'.spv", "s/*.spv"), ("s/*/*.spv", "s/old/d.spv"),
                            ("--exclude old --exclude s/?.spv\n**/?.spv", "s/x/y/c.spv")]:
            self.assertEqual([path for path, _ in self.names(text)], paths.split(), text)
        self.write("spv2mimg.inputs", "s/a.spv\ns/*.frag")
        self.assertRefuses([], "s/*.frag: error: No such file")

    def test_weights_budgets_and_assumptions(self):
        uniform = "layout(push_constant) uniform P { int n; } p;\n#define TAPS p.n\n"
        self.tree({"s/a.frag": blur(4), "s/b.frag": HEAD + uniform + projects.MAIN})
        for first in ("s/*.frag", "s"):
            self.write("spv2mimg.inputs", f"{first}\ns/a.frag --budget 3\n"
                                          "s/b.frag --weight 0.25 --assume p.n=8")
            modules = json.loads(self.spv2mimg("--emit=json", status=1).stdout)["modules"]
            self.assertEqual([(module.get("permutation"), module["weight"], module["budget"],
                               module["operations"][0]["executions"]) for module in modules],
                             [(None, 1, 3, 4), (None, 0.25, None, 8)])
        self.write("spv2mimg.inputs", "s/b.frag --assume p.n=1\ns/b.frag --assume p.n=2")
        self.assertEqual([count for *_, count in self.samples()], [1, 2])
        self.assertRefuses(["--save-baseline=-"], "two lines give it the same name")

    def test_equal_modules_keep_their_own_options_and_names(self):
        calls = [Call(line=line) for line in range(1, 100)]
        for name in "abc":
            self.shader(f"{name}.spv", Call(optional=True), *calls)
        self.write("spv2mimg.inputs", "*.spv --spec 7={true,false} -DX={0,1}")
        modules = json.loads(self.spv2mimg("--emit=json", "-j1").stdout)["modules"]
        self.assertEqual([(module["path"], module["operations"][0]["use"]) for module in modules],
                         [(f"{name}.spv", use) for name in "abc"
                          for use in ("used", "used", "specialized-out", "specialized-out")])

    def test_another_value_on_a_line_is_a_change_and_no_new_shader(self):
        self.tree({"a.frag": blur(1), "spv2mimg.inputs": "a.frag -DHALF={0,1} -DTAPS={2,4}"})
        self.assertQuiet("--save-baseline=base")
        self.write("spv2mimg.inputs", "a.frag -DHALF={0,1} -DTAPS={2,9}")
        self.assertRises(4, 9, "--baseline=base")
        self.write("spv2mimg.inputs", "a.frag -DHALF={0,1} -DTAPS={2,3}")
        self.assertIn("2 better", self.spv2mimg("--baseline=base", "--fail-on=worse").stdout)


class StaleModules(projects.TestCase):
    def test_an_edit_that_only_chains_the_reads(self):
        self.compile_glsl(blur(4), "s/a.frag", ["-V"])
        for line in "s", "s/*.spv":
            self.tree({"s/a.frag": blur(4), "spv2mimg.inputs": line})
            self.assertQuiet("--save-baseline=base")
            self.write("s/a.frag", blur(4).replace("uv + i", "uv + i + o.xy"))
            self.assertRefuses(["--baseline=base"], "the module is stale: s/a.frag costs more")

    def test_an_edit_beside_a_module_fails_until_it_is_rebuilt(self):
        for flags in (["-V"], ["-V", "-g"], ["-V", "-Os"]):
            self.compile_glsl(blur(4), "s/a.frag", flags)
            self.assertQuiet("s", "--save-baseline=base")
            self.write("s/a.frag", blur(4) + "// a comment\n")
            self.assertQuiet("s", "--baseline=base")
            self.assertRefuses(["s", "-DTAPS=2"], "s/a.frag.spv: error: the module is stale")
            self.write("s/a.frag", blur(40))
            self.assertRefuses(["s", "--baseline=base"], "s/a.frag.spv: error: the module is stale")
            self.compile_glsl(blur(40), "s/a.frag", flags)
            self.assertRises(4, 40, "s", "--baseline=base")

    def test_an_edit_to_a_header(self):
        self.write("s/taps.h", taps(4))
        self.compile_glsl(BLUR.replace("#include", "#extension GL_GOOGLE_include_directive : "
                                       "require\n#include"), "s/a.frag", ["-V", "-g"])
        self.assertQuiet("s", "--save-baseline=base")
        self.write("s/taps.h", taps(3))
        self.assertRefuses(["s", "--baseline=base"], "the module is stale")

    def test_a_current_module_passes_whatever_it_was_built_with(self):
        self.compile_glsl(blur(4), "s/debug.frag", ["-V", "-g", "-DTAPS=2"])
        self.compile_glsl(blur(4), "s/more.frag", ["-V", "-DTAPS=8"])
        self.compile_glsl(HEAD + projects.MAIN, "s/needs.frag", ["-V", "-DTAPS=8"])
        notes = self.spv2mimg("s", "--save-baseline=base", "-DOTHER").stderr
        self.assertRegex(notes, r"^[^\n]*needs.frag.spv may be stale[^\n]*\n[^\n]*more.frag.spv ")
        self.assertNotIn("debug", notes)

    def test_a_module_built_with_switches_passes_a_released_baseline(self):
        switches = "#if defined(LOW) && MOBILE\n#define TAPS %d\n#elif UNUSED\n#endif\n"
        self.compile_glsl(HEAD + switches % 2 + taps(8) + projects.MAIN, "s/a.frag",
                          ["-V", "-DLOW", "-DMOBILE=1"])
        self.spv2mimg("s/a.frag.spv", "--save-baseline=base")
        text = (self.folder / "base").read_text().replace("baseline 3", "baseline 2")
        self.write("base", re.sub(r"release .*\n| depth=1", "", text))
        self.assertIn("may be stale", self.spv2mimg("s", "--baseline=base").stderr)
        self.write("s/a.frag", HEAD + switches % 40 + taps(8) + projects.MAIN)
        self.assertRefuses(["s", "--baseline=base"], "the module is stale")


class Outputs(projects.TestCase):
    def test_no_header_is_replaced_below_a_folder(self):
        self.tree({"a.frag": BLUR.replace("taps.h", "a.frag.json"), "a.frag.json": taps(4)})
        self.assertRefuses(["a.frag", "--emit=json", "--out-dir=."], "would replace an input")
        self.assertEqual((self.folder / "a.frag.json").read_text(), taps(4))

    def test_nor_is_what_another_shader_or_the_run_reads(self):
        self.tree({"a.frag": blur(1), "b.frag": BLUR.replace("taps.h", "a.frag.json")})
        for content, arguments in [(taps(4), ["a.frag", "b.frag"]),
                                   ("a.frag", ["--inputs=a.frag.json"])]:
            self.write("a.frag.json", content)
            self.assertRefuses([*arguments, "--emit=json", "--out-dir=."],
                               "a.frag.json: error: the output would replace an input")
            self.assertEqual((self.folder / "a.frag.json").read_text(), content)
        self.spv2mimg("a.frag", "--emit=json", "--out-dir=.")
        self.assertIn("image_sample", (self.folder / "a.frag.json").read_text())
        self.assertEqual([name for name in self.files() if "spv2mimg" in str(name)], [])

    def test_no_file_of_the_user_s_is_replaced(self):
        self.tree({"s/a.frag": BLUR, "s/taps.h": taps(4), "notes.txt": "notes", "in.txt": blur(1),
                   "spv2mimg.inputs": "s"})
        (self.folder / "link").symlink_to("s/taps.h")
        self.spv2mimg("--save-baseline=base")
        shutil.copy(self.folder / "base", self.folder / "s/a.frag.json")
        before = {name: (self.folder / name).read_bytes() for name in self.files()}
        for arguments, message in [
            ("-o s/taps.h s/a.frag", "replace an input"),
            ("-o link", "replace an input"),
            ("-o s/taps.h --baseline base", "replace an input"),
            ("-o s/taps.h --diff s s", "replace an input"),
            ("-o spv2mimg.inputs", "replace an input"),
            ("-o in.txt -S frag -", "replace an input"),
            ("-o base s", "replace a baseline"),
            ("--out-dir s --emit json s", "replace a baseline"),
            ("--save-baseline notes.txt", "a file that is not one"),
            ("-o new --save-baseline ./new", "the same file"),
            ("-o base --save-baseline base", "the same file"),
        ]:
            with self.subTest(arguments), open(self.folder / "in.txt") as text:
                self.assertRefuses(arguments.split(), message, stdin=text)
                self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()},
                                 before)
        self.spv2mimg("--save-baseline", self.write("empty", ""))


class Unguarded(projects.TestCase):
    def test_what_looks_like_a_shader_is_named(self):
        self.tree({"a.frag": BLUR.replace("taps.h", "taps.glsl"), "taps.glsl": taps(1),
                   "b.fs": blur(1), "c.glsl": '#include "common.glsl"\n', "common.glsl": "",
                   "d.hlsl": "float4 main() : SV_Target { return 0; }", "README.md": ""}, "s")
        self.write("list", "s/a.frag")
        for arguments in (["s", "--save-baseline=base"], ["--diff", "s", "s"],
                          ["--inputs=list", "--save-baseline=-"]):
            self.assertRegex(self.spv2mimg(*arguments).stderr,
                             r"^[^\n]*: s/b.fs, s/c.glsl, s/d.hlsl: each looks like a shader.*\n$")
            self.assertEqual(self.spv2mimg(*arguments, "--exclude=[bcd].*", "--exclude=common.*")
                             .stderr.count("left out"), 0)
        [note] = json.loads(self.spv2mimg("--diff", "s", "s", "--emit=json").stdout)["notes"]
        self.assertRegex(note, "^s/b.fs, .*it$")
        self.assertEqual(self.spv2mimg("s").stderr, "")

    def test_calls_that_no_permutation_has(self):
        guarded = HEAD + "void main() {\n#if ON\n o = texture (t, uv);\n#endif\n}\n"
        self.tree({"a.frag": guarded, "b.frag": guarded,
                   "c.frag": HEAD + "void main() { o = vec4(0); /* texture(t, uv) */ }",
                   "spv2mimg.inputs": "a.frag\nb.frag -DON={0,1}\nc.frag"})
        self.assertRegex(self.spv2mimg("--save-baseline=base").stderr,
                         r"^spv2mimg: note: a.frag has texture calls in its text, but none.*\n$")
        self.assertQuiet("--save-baseline=other", "--exclude=a.frag")


class Headers(projects.TestCase):
    def places(self, *arguments):
        """They are the same with the compile server and without it."""
        script = self.fake_tool("glslangValidator", f'exec {shutil.which("glslangValidator")} "$@"')
        first, second = (self.spv2mimg("--emit=json", *arguments, env=env).stdout
                         for env in ({}, script))
        self.assertEqual(first, second)
        return [(operation["file"].rpartition("/")[2], operation["line"], operation["source"])
                for module in json.loads(first)["modules"] for operation in module["operations"]]

    def test_as_people_save_them(self):
        cases = CASES / "headers"
        accent = [("common.h", 3, "vec4 a = texture(s,u);")]
        self.assertEqual(self.places(cases / "accent.frag"), accent)
        self.assertEqual(self.places(cases / "accent.frag", "--compiler",
                                     "glslc -g {input} -o {output}"), accent)
        self.assertEqual(self.places(cases / "bom.frag"),
                         [("bom.h", 1, "vec4 f(sampler2D s, vec2 u){ return texture(s,u); }")])
        self.assertEqual(self.places(cases / "cycle.ps.hlsl"), [])

    def test_names_that_glslang_would_garble_alike(self):
        lines = {name: f"o += texture(t, uv * {i});" for i, name in enumerate("\u00e9\u00e8", 2)}
        self.tree({f"inc/{name}.h": f"// {name}\r{line}\r" for name, line in lines.items()})
        self.write("a.frag",
                   HEAD + 'void main() {\n#include "inc/\u00e9.h"\n#include <\u00e8.h>\n}')
        self.assertEqual(self.places("a.frag", "-Iinc"),
                         [(f"{name}.h", 2, line) for name, line in lines.items()])

    def test_pragma_once_guards_and_endless_cycles(self):
        self.tree({"a.frag": HEAD + 'void main() {\n#include "a.h"\n#include "b.h"\n}',
                   "a.h": '#ifndef A\n#define A\n#include "b.h"\n#endif\n',
                   "b.h": '#pragma once\n#include "a.h"\no += texture(t, uv + o.xy);\n'})
        self.assertEqual([place[:2] for place in self.places("a.frag")], [("b.h", 3)])
        self.tree({"a.h": '#include "b.h"\n#include "b.h"\n', "b.h": '#include "a.h"\n'})
        self.assertRefuses(["a.frag", "--compiler-timeout=10"],
                           "./a.h and ./b.h include each other")

    def test_errors_name_the_files_and_not_their_copies(self):
        self.tree({"a.frag": BLUR, "taps.h": "\ufeff\nmisspelt;\n"})
        self.assertRefuses(["a.frag"], "ERROR: ./taps.h:2:")
        self.write("taps.h", taps(1).encode("utf-16"))
        self.assertRegex(self.spv2mimg("a.frag", status=2).stderr, "taps.h:1: .* in UTF-16")

    def test_libretro_s_slang(self):
        self.write("s/a.slang", "#version 450\n#pragma stage vertex\n#pragma stage fragment\n")
        for arguments in (["s"], ["s/a.slang"], ["s", "--compiler=slangc {input} {output}"]):
            self.assertRegex(self.spv2mimg(*arguments, status=2).stderr, "libretro.*#pragma stage")
