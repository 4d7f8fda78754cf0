"""The output formats."""

import csv
import io
import json
import os
import re

import comparisons
import sketch
import support
from sketch import AWKWARD, UNKNOWN, Call

CALLS = (Call("offset", line=2, channels=1, loops=(3, 9)),
         Call("gathers", binding=1, name="depth", line=3, loops=(UNKNOWN,), non_uniform=True),
         Call("project", line=4, channels=0),
         Call("levels", line=5),
         Call(line=6, optional=True))
SOURCE = "#version 450\n\tfirst();\nsecond();\n"

# Several resources, a separate sampler, halves, a descriptor read, a store and a texel buffer.
VARIED = """#version 450
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
#extension GL_ARB_sparse_texture2 : require
layout(set = 1, binding = 0) uniform texture2D a;
layout(set = 1, binding = 1) uniform texture2D b;
layout(set = 2, binding = 0) uniform sampler filtered;
layout(binding = 0) uniform f16sampler3D volume;
layout(binding = 1) uniform samplerBuffer texels;
layout(binding = 2) uniform sampler2DMS multi;
layout(binding = 3, r32ui) uniform uimage2D counts;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 colour;
vec4 look(texture2D t, vec2 uv) { return texture(sampler2D(t, filtered), uv); }
void main() {
    colour = look(a, at.xy) + look(b, at.xy) + look(b, at.yz);
    colour += vec4(textureGrad(volume, f16vec3(at), f16vec3(at.yzx), f16vec3(at.zxy)));
    colour += texelFetch(texels, int(at.x)) * float(textureSamples(multi));
    vec4 texel;
    if (sparseTexelsResidentARB(sparseTextureARB(sampler2D(a, filtered), at.zx, texel)))
        imageAtomicAdd(counts, ivec2(texel), 1u);
}
"""


def assemble(target, listing):
    """llvm-mc's (text, bytes) for each instruction."""
    printed = support.run("llvm-mc-22", "-triple=amdgcn", f"-mcpu={target}", "-show-encoding",
                          input=listing).stdout
    return encoded_lines(printed)


def encoded_lines(listing):
    return [(" ".join(text.split()), bytes.fromhex(re.sub("0x|,", "", encoding)))
            for text, encoding in re.findall(r"^([^;\n]+); encoding: \[(.*)\]$", listing, re.M)]


class Formats(comparisons.TestCase):
    def setUp(self):
        super().setUp()
        self.shader("a.spv", *CALLS, source=SOURCE)

    def emit(self, format, *arguments, **options):
        return self.spv2mimg("--emit", format, *arguments, **options).stdout

    def operations(self, *arguments):
        [module] = json.loads(self.emit("json", *arguments))["modules"]
        return module["operations"]

    def test_the_formats_agree_with_llvm_mc(self):
        for target in ("gfx600", "gfx1030", "gfx1200"):
            arguments = ("a.spv", "-t", target)
            listing = self.emit("listing", *arguments)
            expected = assemble(target, listing)
            self.assertEqual(len(expected), 8)
            self.assertEqual(encoded_lines(listing), expected)
            self.assertEqual(self.emit("bin", *arguments, text=False),
                             b"".join(code for _, code in expected))
            self.assertEqual([(instruction["text"], bytes.fromhex(instruction["encoding"]))
                              for operation in self.operations(*arguments)
                              for instruction in operation["instructions"]], expected)
            rows = csv.DictReader(io.StringIO(self.emit("csv", *arguments)))
            self.assertEqual([(row["text"], b"".join(bytes.fromhex(word)[::-1]
                                                     for word in row["encoding"].split()))
                              for row in rows], expected)

    def test_listing(self):
        blocks = self.emit("listing", "a.spv").split("\n\n")
        self.assertEqual(blocks[0], "; a.spv on gfx1030: 5 image operations")
        self.assertEqual(blocks[1].splitlines()[:-1], [
            "; x.frag:2  main  albedo (set 0, binding 0)",
            ";   | first();",
            "; OpImageSampleImplicitLod ConstOffset, 2D: x27, in 2 loops",
            ";   address  v0 offset=0x0401  v1 s  v2 t",
            ";   data     v0 r"])
        for block, phrases in zip(blocks[2:], [
            ["x?, set by an input, in 1 loop of unknown count", "waterfall", "; remark: ",
             "gather 4 of 4"],
            ["; unused: nothing reads the result", "v0 s=s/q"],
            ["v0 levels"],
            ["; unused: a specialization constant rules it out"],
        ], strict=True):
            for phrase in phrases:
                self.assertIn(phrase, block)

    def test_json(self):
        first, gathers, project, _, optional = self.operations("a.spv")
        self.assertLess({"opcode": "OpImageSampleImplicitLod", "operands": "ConstOffset",
                         "kind": "sample", "file": "x.frag", "line": 2, "source": "first();",
                         "function": "main", "unused": False, "error": None, "executions": 27,
                         "loop_depth": 2}.items(), first.items())
        self.assertLess({"name": "albedo", "set": 0, "binding": 0, "executions": 27}.items(),
                        first["resources"][0].items())
        self.assertLess({"address": [["offset"], ["s"], ["t"]], "data": [["r"]], "dmask": 1,
                         "address_values": [["0x0401"], [None], [None]], "dim": "2D"}.items(),
                        first["instructions"][0].items())
        self.assertLess({"executions": None, "unknown_loops": 1, "waterfall": True}.items(),
                        gathers.items())
        self.assertIn("four-gathers", [remark["name"] for remark in gathers["remarks"]])
        self.assertEqual(project["instructions"][0]["address_formulas"], [["s/q"], ["t/q"]])
        self.assertLess({"unused": True, "executions": 0, "variant_executions": 1}.items(),
                        optional.items())

    def test_the_manual_names_every_key_and_column(self):
        manual = (support.ROOT / "docs/reference/output.md").read_text()
        keys = set(re.findall(r'"(\w+)": ', self.emit("json", "a.spv")))
        keys |= set(self.emit("csv", "a.spv").partition("\n")[0].split(","))
        self.assertEqual({key for key in keys if f"`{key}`" not in manual}, set())

    def test_the_manual_s_baseline_is_real(self):
        manual = (support.ROOT / "docs/reference/comparisons.md").read_text()
        command, output = re.search(r"(?s)```\n\$ spv2mimg (.*?)\n(.*?)```", manual).groups()
        self.assertEqual(self.spv2mimg(*command.split(), cwd=support.ROOT).stdout, output)

    def test_routines(self):
        self.assertNotIn("routine", self.operations("a.spv")[0])
        self.assertTrue(self.operations("a.spv", "--routines")[0]["routine"])
        twice = assemble("gfx1030", self.emit("asm", "a.spv", "a.spv"))
        self.assertEqual(sum(text.startswith("image_") for text, _ in twice), 16)

    def test_table(self):
        self.assertEqual(self.emit("table", "a.spv", "-O1", "-t", "gfx90a,gfx1030"), """\
a.spv: 5 image operations
place     resource      operation                 runs    gfx90a           gfx1030
x.frag:2  albedo (0.0)  SampleImplicitLod 2D      x27     refused          sample_o 3+1
x.frag:3  depth (0.1)   Gather 2D                 x?      refused          4x gather4_lz_o 3+4 waterfall
x.frag:4  albedo (0.0)  SampleProjImplicitLod 2D  unused  sample 2+4       sample 2+4
x.frag:5  albedo (0.0)  QueryLevels 2D            x1      get_resinfo 1+1  get_resinfo 1+1
x.frag:6  albedo (0.0)  SampleImplicitLod 2D      unused  sample 2+4       sample 2+4
""")  # noqa: E501

    def test_stats(self):
        self.write("b.spv", (self.folder / "a.spv").read_bytes())
        stats = self.emit("stats", "a.spv", "b.spv")
        lines = [" ".join(line.split()) for line in stats.splitlines()]
        for line in ["gfx1030: 10 image operations in 2 modules",
                     "left out of the totals: unused 4, size queries 2",
                     "image_gather4_lz_o 8 8? 24? 32? 2?",
                     "image_sample_o 2 54 162 54 0",
                     "total 10 54+8? 162+24? 54+32? 2?",
                     "27 81 27 0 image_sample_o a.spv: x.frag:2 albedo (set 0, binding 0)"]:
            self.assertIn(line, lines)

    def test_counts_in_words(self):
        text = sketch.text(Call(loops=(2,)), Call(loops=(3, UNKNOWN)))
        text = text.replace("%bound_2 = OpConstant", "%bound_2 = OpSpecConstant")
        self.write("b.spvasm", text.replace("%enabled SpecId", "%bound_2 SpecId"))
        listing = self.emit("listing", "b.spvasm", "-O1")
        self.assertIn(": x2, in 1 loop\n; specialized: ", listing)
        self.assertIn(": x?, in 2 loops, 1 of unknown count\n", listing)

    def test_a_count_saturates(self):
        self.shader("b.spv", Call(loops=(1 << 30,) * 3))
        self.assertIn(f"x{2**53 - 1} or more", self.emit("listing", "b.spv"))

    def test_a_varied_shader(self):
        module = self.compile_glsl(VARIED)
        listing = self.emit("listing", module)
        self.assertEqual(assemble("gfx1030", listing), encoded_lines(listing))
        table, stats = self.emit("table", module), self.emit("stats", module)
        for output, pattern in [
            (listing, r"a \(set 1, binding 0\) x1, b \(set 1, binding 1\) x2  sampler filtered"),
            (listing, r"v0.lo dsdx  v0.hi dtdx  v1.lo drdx  v1.hi -  "),
            (listing, r"; no instruction: "),
            (table, r"from main \(word \d+\) +b \(1.1\) "),
            (self.emit("table", module, "-O1"), r" a \(1.0\) \+1 "),
            (table, r" sample_d_g16 a16 d16 6\+2\n"),
            (table, r" buffer_load_format_xyzw 1\+4\n.* descriptor\n"),
            (table, r" sample tfe 2\+3\n"),
            (stats, r"\nd16 +1 +1 +6 +2 +0\na16 +1 .*\ng16 +1 "),
            (self.emit("csv", module, "-O1"), r',"a\|b","1\|1","0\|1",'),
        ]:
            self.assertRegex(output, pattern)
        self.assertEqual(self.operations(module)[0]["instructions"][0]["address"][:2],
                         [["dsdx", "dtdx"], ["drdx", None]])


class UsersText(sketch.TestCase):
    """Names, paths and source lines stay text in every format."""

    STRAY = os.fsdecode(b"\xff \xc3( \xc0\x80 \xed\xa0\x80 \xf4\x90\x80\x80")
    NAME = f"=cmd {AWKWARD}\r\ns_endpgm\t\u2028\u202e\U0001f600{STRAY}"

    def emit(self, format, *arguments):
        name = self.shader(f"@{self.NAME}.spv", Call(name=self.NAME, line=1), file=self.NAME,
                           source="*/ \rs_endpgm " + "\u65e5" * 1000)
        return self.spv2mimg("--emit", format, name, *arguments, text=False).stdout.decode()

    def test_no_format_has_a_control_character(self):
        for format in ("listing", "asm", "json", "csv", "stats", "table"):
            self.assertNotRegex(self.emit(format), "[\0-\t\v-\x1f\u2028\u202e]", format)

    def test_comments_stay_comments(self):
        listing = self.emit("listing")
        self.assertEqual([text.split()[0] for text, _ in assemble("gfx1030", listing)],
                         ["image_sample"])
        self.assertLess(max(map(len, listing.splitlines())), 400)

    def test_json_gives_them_back(self):
        [module] = json.loads(self.emit("json"))["modules"]
        expected = re.sub("[\udc80-\udcff]", "\ufffd", self.NAME)
        self.assertEqual(module["path"], f"@{expected}.spv")
        self.assertEqual(module["operations"][0]["resources"][0]["name"], expected)

    def test_csv_holds_no_formula(self):
        [row] = csv.DictReader(io.StringIO(self.emit("csv"), newline=""))
        self.assertEqual([field for field in row.values() if field.startswith((*"=+-@",))], [])
        self.assertTrue(row["resource"].startswith("'=cmd a b\"c'd\ne;f,g"), row["resource"])
