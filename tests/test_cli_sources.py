"""GLSL, HLSL and SPIR-V assembly as input, through the compilers in PATH."""

import json
import shutil

import sketch
import support
from sketch import AWKWARD, Call

CASES = support.ROOT / "tests/sources"
GLSL = """#version 450
layout(binding = 3) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(albedo, uv);
}
"""
HLSL = """Texture2D albedo;
SamplerState linear_filter;
float4 shade(float2 uv : TEXCOORD) : SV_Target {
    return albedo.Sample(linear_filter, uv);
}
"""


class Sources(sketch.TestCase):
    def operations(self, *arguments, **options):
        modules = json.loads(self.spv2mimg("--emit=json", *arguments, **options).stdout)["modules"]
        return [operation for module in modules for operation in module["operations"]]

    def places(self, *arguments, **options):
        return [(operation["file"], operation["line"], operation["source"])
                for operation in self.operations(*arguments, **options)]

    def test_glsl_shows_its_source_line(self):
        sources = {"-a.frag": GLSL, f"{AWKWARD}.frag.glsl": GLSL,
                   "comments.frag": GLSL.replace(";\n", "; // \u65e5\n", 3),
                   "cr.frag": GLSL.replace("\n", "\r"),
                   "windows.frag": "\ufeff" + GLSL.replace("\n", "\r\n")}
        for name, source in sources.items():
            self.write(f"in/{name}", source)
        self.assertEqual(self.places("in"),
                         [(f"in/{name}", 6, "colour = texture(albedo, uv);") for name in sources])
        self.assertEqual(self.files("in"), list(sources))

    def test_glsl_from_standard_input(self):
        self.assertEqual(self.places("-", "--stage", "frag", input=GLSL),
                         [("-", 6, "colour = texture(albedo, uv);")])

    def test_includes_and_macros(self):
        self.write("my headers/look.glsl", "vec4 look(sampler2D s, vec2 at) {\n"
                                           "    return textureLod(s, at, LEVEL);\n}\n")
        include = '#extension GL_GOOGLE_include_directive : require\n#include "look.glsl"\nvoid'
        self.write("a.frag", GLSL.replace("void", include).replace("texture(", "look("))
        [operation] = self.operations("a.frag", "-I", "my headers", "-DLEVEL=2.5")
        self.assertEqual((operation["file"], operation["line"], operation["function"]),
                         ("my headers/look.glsl", 2, "look"))
        self.assertEqual(operation["instructions"][0]["address_values"][2], ["2.5"])

    def test_a_plain_include(self):
        self.assertEqual([place[:2] for place in self.places(CASES / "include.frag")],
                         [(str(CASES / "tap.h"), 1)])
        text = (CASES / "include.frag").read_text()
        self.write("a.frag", text.replace('"tap.h"', "<tap.h>").replace("tap(a", "texture(a"))
        self.assertEqual([place[:2] for place in self.places("a.frag", "-I", CASES)],
                         [("a.frag", 5)])
        self.assertRefuses(["a.frag"], "tap.h")

    def test_hlsl_by_suffix_and_by_option(self):
        line = "return albedo.Sample(linear_filter, uv);"
        self.write("a.ps.hlsl", HLSL)
        self.write("b.frag", HLSL)
        self.assertEqual(self.places("a.ps.hlsl", "b.frag", "--lang", "hlsl", "--entry", "shade"),
                         [("a.ps.hlsl", 4, line), ("b.frag", 4, line)])
        self.assertRefuses(["a.ps.hlsl"], "did not find the entry point 'main'")

    def test_assembly_shows_its_own_line(self):
        text = "; OpNop in a comment\n" + sketch.text(Call(), Call("bias"), debug=False)
        text = text.replace("OpDecorate", 'OpName %uv "OpNop \\" ;\nOpNop"\nOpDecorate', 1)
        self.write("a.spvasm", text)
        expected = [("a.spvasm", number, line)
                    for number, line in enumerate(text.splitlines(), 1) if "OpImageSample" in line]
        self.assertEqual(self.places("a.spvasm", "-t", "gfx900,gfx1030"), expected * 2)

    def test_assembly_in_raw_words_gets_no_wrong_line(self):
        text = sketch.text(Call(), debug=False)
        self.write("a.spvasm", text.replace("%position =", "!0x00010000\n%position ="))
        self.assertEqual(self.places("a.spvasm"), [(None, None, None)])

    def test_a_failing_compiler_s_diagnostics_are_shown(self):
        self.write("a.frag", GLSL.replace("albedo, uv", "albedo, misspelt"))
        self.write("b.spvasm", "OpNonsense\n")
        done = self.spv2mimg("a.frag", "b.spvasm", self.shader("c.spv", Call()), status=2)
        self.assertRegex(done.stderr, r"(?s)^a.frag: error: glslang\w* failed.*a.frag:6: 'misspelt'"
                                      r".*\nb.spvasm: error: spirv-as failed.*OpNonsense")
        self.assertRegex(done.stdout, r"\n;   ERROR: a.frag:6: 'misspelt'")
        self.assertIn("\nimage_sample ", done.stdout)

    def test_a_missing_tool_is_named(self):
        self.write("a.frag", GLSL)
        self.write("b.spvasm", "OpNop\n")
        done = self.spv2mimg("a.frag", "b.spvasm", self.shader("c.spv", Call()), "--validate",
                             status=2, env={"PATH": str(self.folder)})
        for tool in ("glslangValidator", "spirv-as", "spirv-val"):
            self.assertIn(f"error: {tool} was not found in PATH", done.stderr)

    def test_a_compiler_that_crashes_or_writes_nothing(self):
        self.write("a.frag", GLSL)
        for script, message in [("kill -KILL $$", "crashed with signal 9"), ("", "wrote no")]:
            self.assertRefuses(["a.frag"], f"glslangValidator {message}",
                               env=self.fake_tool("glslangValidator", script))
        self.assertRefuses(["a.frag"], "temporary file", env={"TMPDIR": str(self.folder / "no")})

    def test_options_reach_the_compiler_word_for_word(self):
        self.write("a.hlsl", HLSL)
        env = self.fake_tool("glslangValidator", r"printf '%s\0' >words " '"$@"')
        self.spv2mimg("a.hlsl", "-Sps", "-D", AWKWARD, "-X--target-env", "-Xvulkan1.0", env=env,
                      status=2)
        words = (self.folder / "words").read_text().split("\0")
        self.assertEqual(words[-5:], [f"-D{AWKWARD}", "--target-env", "vulkan1.0", "a.hlsl", ""])
        self.assertEqual(words.count("--target-env"), 1)
        self.assertLess({"-g", "-D", "-Od", "frag"}, set(words))

    def test_assembly_is_validated_at_its_own_version(self):
        self.spv2mimg(CASES / "version10.spvasm", "--validate")
        self.write("a.spvasm", (CASES / "version10.spvasm").read_text().replace("n: 1.0", "n: 1.4"))
        self.assertRefuses(["a.spvasm", "--validate"], "not listed as an interface")

    def test_validation_is_only_done_on_request(self):
        self.spv2mimg(self.shader("valid.spv", Call()), "--validate")
        self.write("a.spv", sketch.assemble(
            sketch.text(Call()).replace("OpExecutionMode %main OriginUpperLeft", "")))
        self.spv2mimg("a.spv")
        done = self.assertRefuses(["a.spv", "--validate"], "a.spv: error: spirv-val failed")
        self.assertIn("OriginUpperLeft", done.stderr)
        self.assertIn("\nimage_sample ", done.stdout)


class GlslangTests(sketch.TestCase):
    def test_the_script_tells_each_shader_s_outcome(self):
        self.write("Test/good.frag", GLSL)
        self.write("Test/hlsl.good.frag", HLSL.replace("shade", "PixelShaderFunction"))
        self.write("Test/hlsl.wrong.frag", "wrong")
        self.write("Test/plain.vert", "#version 450\nvoid main() {}\n")
        self.write("Test/crash.frag", GLSL)
        real = shutil.which("glslangValidator")
        env = self.fake_tool("glslangValidator",
                             f'case "$*" in *crash.frag) kill -KILL $$;; esac; exec "{real}" "$@"')
        done = support.run(support.ROOT / "scripts/convert-glslang-tests", "Test", "out",
                           "--spv2mimg", support.SPV2MIMG, cwd=self.folder,
                           env=self.environment(**env))
        self.assertRegex(done.stdout, r"^Glslang Version: .*\n\n"
                                      r"without image operations:\n  plain.vert: .*\n\n"
                                      r"rejected by glslang:\n  hlsl.wrong.frag: .*\n\n"
                                      r"crashed glslang:\n  crash.frag: signal 9\n\n2 converted")
        for name in ("good.frag", "hlsl.good.frag"):
            listing = self.folder / f"out/{name}.spv.gfx1030.s"
            self.assertIn("\nimage_sample ", listing.read_text())

    def test_its_output_can_be_saved_as_a_baseline(self):
        self.write("Test/good.frag", GLSL)
        self.write("Test/old.frag", "#version 120\nvoid main() {}\n")
        # glslang gives this load too few coordinates.
        self.write("Test/hlsl.invalid.frag",
                   "Texture2D t;\nfloat4 main() : SV_Target { return t.Load((int2)0); }\n")
        done = support.run(support.ROOT / "scripts/convert-glslang-tests", "Test", "out",
                           "--spv2mimg", support.SPV2MIMG, cwd=self.folder)
        self.assertIn("2 converted, 0 without image operations, 1 rejected", done.stdout)
        self.assertEqual(self.files("out/spirv"),
                         ["good.frag.spv", "hlsl.invalid.frag.spv.invalid"])
        self.assertIn('shader "spirv/good.frag.spv"',
                      self.spv2mimg("out", "--save-baseline", "-").stdout)
