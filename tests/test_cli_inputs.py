"""--inputs files, several entry points, embedded modules, and what a folder leaves out."""

import json
import re
import shutil
import struct

import sketch
import support
from sketch import Call
from test_cli_sources import CASES, GLSL

BLUR = """#version 450
#include "taps.h"
layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    for (int i = 0; i < TAPS * ROWS; i++)
        colour += texture(albedo, uv + i);
}
"""


class TestCase(sketch.TestCase):
    def modules(self, *arguments, **options):
        return json.loads(self.spv2mimg("--emit=json", *arguments, **options).stdout)["modules"]

    def names(self, *arguments, **options):
        baseline = self.spv2mimg("--save-baseline", "-", *arguments, **options).stdout
        return re.findall(r'(?m)^shader "(.*)"', baseline)


class Lists(TestCase):
    def test_each_line_has_its_own_options(self):
        self.write("tree/my shaders/blur.glsl", BLUR)
        self.write("tree/wide/taps.h", "#define ROWS 10\n")
        self.write("narrow/taps.h", "#define ROWS 1\n")
        self.write("tree/list", "# permutations\n\n"
                                "'my shaders/blur.glsl' -S frag\n"
                                '-DTAPS=5 --stage=frag "my shaders/blur.glsl"  # more\n'
                                "my' 'shaders -Sfrag -I wide -D TAPS=7")
        modules = self.modules("--inputs", "tree/list", "-DTAPS=3", "-Inarrow")
        self.assertEqual([(module["path"], module["permutation"],
                           module["operations"][0]["executions"]) for module in modules],
                         [("tree/my shaders/blur.glsl", *rest) for rest in [
                             ("-S frag", 3), ("-DTAPS=5 -S frag", 5),
                             ("-DTAPS=7 -Iwide -S frag", 70)]])

    def test_a_line_s_specialization_constants_hold_for_it_alone(self):
        self.shader("a.spv", Call(optional=True))
        self.write("list", "a.spv --spec 7=true\na.spv\na.spv --spec=7=false --spec 8=1\n")
        for common, uses in [([], ["used", "specialized-out", "specialized-out"]),
                             (["--spec=7=true"], ["used", "used", "specialized-out"])]:
            done = self.spv2mimg("--emit=json", "-j1", "--inputs=list", *common)
            self.assertEqual([module["operations"][0]["use"]
                              for module in json.loads(done.stdout)["modules"]], uses)
            self.assertRegex(done.stderr, r"^a.spv: warning: --spec 8: [^\n]*\n$")

    def test_names_survive_edits_of_the_list_and_a_move_of_the_tree(self):
        for name in ("a/x.spv", "b/y.spv"):
            self.shader(f"tree/{name}", Call())
        self.write("tree/list", "a/x.spv -DB -DA=1/2\na/x.spv\n")
        names = ["a/x.spv", "a/x.spv[-DA=1%2F2 -DB]"]
        self.assertEqual(self.names("--inputs", "tree/list"), names)
        self.spv2mimg("--inputs", "tree/list", "--save-baseline", "base")

        shutil.move(self.folder / "tree", self.folder / "moved")
        self.write("moved/list", "./a/x.spv\r-D A=1/2 a/x.spv -DB\r")
        self.assertEqual(self.spv2mimg("--inputs", "list", "--baseline", "../base",
                                       cwd=self.folder / "moved").stdout, "")
        self.write("moved/list", "\ufeffb/y.spv\r\na/x.spv -DB -DA=1/2\r\na/x.spv")
        self.assertEqual(self.names("--inputs", self.folder / "moved/list"), [*names, "b/y.spv"])

    def test_a_line_s_last_value_for_a_macro_holds(self):
        self.shader("a.spv", Call())
        self.write("list", "a.spv -DN=3 -DNN -DN=2")
        self.assertEqual(self.names("--inputs", "list"), ["a.spv[-DN=2 -DNN]"])

    def test_each_permutation_gets_a_file(self):
        self.shader("a.spv", Call())
        long = "-DA" + "x" * 300
        self.write("list", f"a.spv -I../..\na.spv {long}1\na.spv {long}2\n")
        self.spv2mimg("--inputs", "list", "--out-dir", "out")
        *abridged, short = self.files("out")
        self.assertEqual((len(abridged), short), (2, "a.spv[-I..%2F..].gfx1030.s"))

    def test_paths_may_also_start_from_the_working_folder(self):
        name = self.shader("in/a.spv", Call())
        self.write("elsewhere/list", f"{name}\n{self.folder / name}\n")
        self.assertEqual([module["path"] for module in self.modules("--inputs", "elsewhere/list")],
                         [name, str(self.folder / name)])
        self.assertEqual(self.names("--inputs", "-", input=name), [name])

    def test_a_wrong_list_is_refused_at_its_line(self):
        self.shader("a.spv", Call())
        for text, message in [
            ("a.spv\r\n\r\na.spv -O1", "list:3: error: a line takes -t, --spec,"),
            ("a.spv --specs 1=1", "list:1: error: a line takes"),
            ("a.spv b.spv", "list:1: error: a line names one shader"),
            ("-DA", "no shader found"),
            ("a.spv -t gfx900", "list:1: error: --target goes on a line with no shader"),
            ("\n-t gfx1", "list:2: error: unknown target"),
            ("a.spv --weight 0", "list:1: error: --weight takes"),
            ("a.spv --budget -1", "list:1: error: --budget takes"),
            ("a.spv --spec 1={1,x}", "list:1: error: --spec takes"),
            *((f"{option} x\na.spv", "list:1: error: a line takes")
              for option in ("-o", "-X", "--compiler", "--save-baseline", "--inputs")),
            ("a.spv" + "".join(f" -DA{i}={{0,1}}" for i in range(70)), "past the limit of 1000000"),
            ("a.spv -DA=" + "{0,1}" * 99, "past the limit of 1000000"),
            ("a.spv -D", "list:1: error: -D needs a value"),
            ("a.spv -S pixel", "list:1: error: --stage takes"),
            ("a.spv --spec 1", "list:1: error: --spec takes"),
            ("'a.spv", "list:1: error: a quote is not closed"),
            ("a.spv".encode("utf-16"), "UTF-16"),
            ("# nothing", "no shader found"),
            ("a.spv".ljust(65537), "list:1: error: the line is longer than the limit"),
            ("\n" * 1_000_000 + "a.spv", "list:1000001: error: there are more lines"),
        ]:
            self.write("list", text)
            self.assertEqual(self.assertRefuses(["--inputs", "list"], message).stdout, "")
        self.write("list", "\n" * 999_999 + "a.spv".ljust(65536))
        self.assertEqual(len(self.modules("--inputs", "list")), 1)
        self.assertRefuses(["--inputs", "list", "-o", "list"], "would replace an input")
        self.assertRefuses(["--inputs", "missing"], "missing: error: No such file")

    def test_the_manual_s_example_is_read(self):
        page = support.ROOT / "docs/reference/sources.md"
        for path in ("post/a.comp", "blur.comp", "terrain.frag"):
            self.shader(path, Call())
        self.write("spv2mimg.inputs", re.search(r"(?s)```\n(# .*?)```", page.read_text())[1])
        self.assertEqual(len(self.modules()), 12)


class EntryPoints(TestCase):
    SOURCE = CASES / "two-entries.cs.hlsl"

    def test_each_is_a_shader(self):
        arguments = ["-e", "Copy", "-e", "Down", "-e", "Copy", self.SOURCE]
        self.assertEqual([(module["permutation"], len(module["operations"]))
                          for module in self.modules(*arguments)], [("-e Copy", 2), ("-e Down", 3)])
        self.write("list", f"'{self.SOURCE}' -e Down -e Copy")
        for how in (arguments, ["--inputs", "list"]):
            self.assertEqual(self.names(*how), [f"{self.SOURCE.name}[-e {entry}]"
                                                for entry in ("Copy", "Down")])

    def test_a_comparison_pairs_them(self):
        self.write("new.cs.hlsl",
                   self.SOURCE.read_text().replace("src[2*i] +", "src[3*i] + src[i] +"))
        done = self.spv2mimg("-eCopy", "-eDown", "--diff", self.SOURCE, "new.cs.hlsl", status=1)
        self.assertIn("-e Down", done.stdout)
        self.assertNotIn("-e Copy", done.stdout)

    def test_a_missing_one_is_an_error(self):
        done = self.assertRefuses([self.shader("a.spv", Call()), "-eother", "-emain"], "other")
        self.assertIn("\nimage_sample ", done.stdout)
        self.assertRefuses(["-", "-eother", "-emain"], "only once")


class Embedded(TestCase):
    def operations(self, name, **options):
        (module,) = self.modules(name, **options)
        return module["operations"]

    def test_what_compilers_write(self):
        self.assertEqual([operation["resources"][0]["name"]
                          for operation in self.operations(CASES / "embedded.h")], ["a"])
        self.write("a.frag", GLSL)
        for compiler, *formats in [(["glslangValidator", "-V"], ["--vn", "code"], ["-x"]),
                                   (["glslc"], ["-mfmt=c"], ["-mfmt=num"])]:
            support.run(*compiler, "a.frag", "-o", "a.spv", cwd=self.folder)
            for options, name in zip(formats, ["a.frag.h", "hex.spv"]):
                support.run(*compiler, *options, "a.frag", "-o", name, cwd=self.folder)
                self.assertEqual(self.operations(name), self.operations("a.spv"))

    def test_other_notations(self):
        module = sketch.module(Call())
        words = struct.unpack(f"<{len(module) // 4}I", module)
        expected = self.operations(self.shader("a.spv", Call()))
        for text in [
            "unsigned char a[] = {" + ", ".join(f"0x{byte:02X}" for byte in module) + "};",
            "#define MAGIC 0x07230203\n/* 0x07230203, 1, 2, 3, 4 */\nconst BYTE a[] = {\r\n"
            + ",\r\n".join(map(str, module)) + "};",
            "\ufeffarray a = {" + ", // word\r".join(f"{word}u" for word in words) + ", 0, 0};",
            " ".join(f"{word:08x}" for word in words),
        ]:
            self.assertEqual(self.operations("-", input=text), expected)

    def test_a_damaged_array_is_refused(self):
        text = (CASES / "embedded.h").read_text()
        for edited, message in [(text.replace("0x6474732e", "0x16474732e"), "line 5: the embedded"),
                                (text.replace("0x6474732e", "SIZE"), "line 5: the embedded"),
                                (text + text, "line 25: a second module"),
                                (text.replace(",0x00010038", ""), "cut short")]:
            self.assertRefuses([self.write("a.h", edited)], message)

    def test_zero_padding(self):
        little = sketch.module(Call())
        count = len(little) // 4
        expected = self.operations(self.shader("a.spv", Call()))
        for module in (little, struct.pack(f">{count}I", *struct.unpack(f"<{count}I", little))):
            for size in (1, 4, 7, 4096):
                self.write("b.spv", module + bytes(size))
                self.assertEqual(self.operations("b.spv"), expected)
        self.spv2mimg("b.spv", "--validate")
        for damaged in (little + bytes(8) + b"\1", little[:-8] + bytes(64)):
            self.spv2mimg(self.write("b.spv", damaged), status=2)


class NothingFound(TestCase):
    def test_each_kind_of_file_is_named_with_its_option(self):
        for name in ["b.glsl", "a.hlsl", "c.slang", "d.fx", ".e.frag", "f.frag", "old/g.spv"]:
            self.write(f"in/{name}", "text")
        message = self.assertRefuses(["in", "--include=*.spv", "--exclude=old"],
                                     "in: error: no shader found; ").stderr
        for name, option in [("a.hlsl and 1 more", "--stage"), ("c.slang", "--compiler"),
                             ("d.fx", "--lang"), (".e.frag", "named as an input"),
                             ("f.frag", "--include"), ("old", "--exclude")]:
            self.assertRegex(message, rf"skipped {name} \([^)]*{option}")

    def test_a_git_lfs_pointer(self):
        for name in ("a.spv", "b.frag"):
            self.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n")
            self.assertRefuses([name], f"{name}: error: a Git LFS pointer")
