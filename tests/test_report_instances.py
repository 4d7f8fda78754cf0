"""Instances in each output format, and the statistics' rankings."""

import csv
import io
import json
import re

import comparisons
import sketch
import support
from comparisons import GLSL
from sketch import UNKNOWN, Call
from test_report import assemble, encoded_lines

HELPER = support.ROOT / "shaders/helper.frag"


class Instances(comparisons.TestCase):
    def setUp(self):
        super().setUp()
        self.compile_glsl(HELPER.read_text(), "helper.frag", ("-V", "-g")).rename(
            self.folder / "a.spv")

    def emit(self, format, *options, **how):
        return self.spv2mimg("--emit", format, "a.spv", *options, **how).stdout

    def test_the_formats_agree(self):
        [module] = json.loads(self.emit("json"))["modules"]
        [operation] = module["operations"]
        self.assertEqual([([call["line"] for call in one["calls"]], one["executions"],
                           [instruction["dmask"] for instruction in one["instructions"]],
                           one["merged_into"]) for one in operation["instances"]],
                         [([12], 1, [15], None), ([14], 4, [1], None), ([15], 1, [], 0)])
        self.assertEqual(operation["instances"][0]["calls"][0]["function"], "main")
        self.assertEqual((operation["executions"], module["cost"]["longest"]["instructions"]),
                         (6, 5))

        listing = self.emit("listing")
        expected = assemble("gfx1030", listing)
        self.assertEqual(encoded_lines(listing), expected)
        self.assertEqual([instruction["text"] for one in operation["instances"]
                          for instruction in one["instructions"]], [text for text, _ in expected])
        self.assertEqual(self.emit("bin", text=False), b"".join(code for _, code in expected))
        self.assertEqual([(row["operation"], row["instance"], row["calls"].rpartition("/")[2],
                           row["resource"], row["executions"], row["text"])
                          for row in csv.DictReader(io.StringIO(self.emit("csv")))],
                         [("0", "0", "helper.frag:12", "albedo", "1", expected[0][0]),
                          ("0", "1", "helper.frag:14", "heights", "4", expected[1][0])])

    def test_table(self):
        rows = [re.split("  +", row) for row in self.emit("table", "-tgfx900,gfx1100").splitlines()]
        self.assertEqual([(row[0].partition(" from ")[2], row[1], row[3], row[5][:11])
                          for row in rows[2:]],
                         [("helper.frag:12", "albedo (0.0)", "x1", "sample 2+4"),
                          ("helper.frag:14", "heights (0.1)", "x4", "sample 2+1"),
                          ("helper.frag:15", "albedo (0.0)", "x1", "merged into")])

    def test_only_an_instance_that_differs_has_a_routine_of_its_own(self):
        assembly = self.emit("asm")
        self.assertEqual(re.findall(r"\.globl (.*)", assembly), ["routine_0_0", "routine_0_0_2"])
        self.assertEqual([re.search("dmask:(\\w+)", text)[1] for text, _ in
                          assemble("gfx1030", assembly) if text.startswith("image_")],
                         ["0xf", "0x1"])
        [operation] = json.loads(self.emit("json", "--routines"))["modules"][0]["operations"]
        self.assertEqual([one["routine"] and one["routine"]["label"]
                          for one in operation["instances"]],
                         ["routine_0_0", "routine_0_0_2", None])

    def test_the_lower_levels_show_none(self):
        for format in "listing", "table", "json", "csv":
            self.assertNotRegex(self.emit(format, "-O1"), r"from \S*helper|\"instances|,instance")


class Places(comparisons.TestCase):
    def test_a_plain_shader_reads_as_at_o1(self):
        self.shader("a.spv", Call(), Call("bias", binding=1, channels=1), Call("levels"))
        for format in "listing", "asm", "table":
            self.assertEqual(*[self.spv2mimg("--emit", format, level, "a.spv").stdout
                               for level in ("-O1", "-O2")])

    def test_a_merge_into_a_later_operation_and_an_unknown_count(self):
        name = "\u65e5\u672c.frag"
        self.write(name, GLSL + """vec4 tap() { return texture(a, uv); }
            void main() {
                o = tap();
                o *= texture(a, uv);
                for (int i = 0; i < p.n; i++) o += texture(b, uv * i);
            }""")
        first = GLSL.count("\n") + 1
        listing = self.spv2mimg(name).stdout
        self.assertIn(f"; merged: the operation at {name}:{first} does its work\n", listing)
        self.assertIn(f"; from {name}:{first + 2}\n", listing)
        self.assertIn(": x?, set by p.n, in 1 loop", listing)
        self.assertRegex(self.spv2mimg(name, "--emit=table").stdout,
                         f"merged into {name}:{first}\n.* x\\?, set by p.n ")

    def test_merged_instances_in_a_row_share_a_note(self):
        self.write("a.frag", GLSL + """vec4 tap(vec2 at) { return texture(a, at); }
            void main() {
                o = tap(uv);
                o *= tap(uv);
                o += tap(uv);
                o *= tap(uv.yx);
                o += tap(uv.yx);
            }""")
        first = GLSL.count("\n") + 1
        self.assertIn("2D: x5; x2 after optimisation\n", self.spv2mimg("a.frag").stdout)
        note = f"; merged: another instance at a.frag:{first} does"
        for format in "listing", "asm":
            self.assertEqual(
                re.findall(r"(?m)^; (?:from|merged).*",
                           self.spv2mimg("a.frag", "--emit", format).stdout),
                [*(f"; from a.frag:{first + i}: x1" for i in (2, 3, 4)),
                 f"{note} the work of these 2",
                 *(f"; from a.frag:{first + i}: x1" for i in (5, 6)), f"{note} its work"])

    def test_an_element_s_own_assumption_overrides_that_for_all(self):
        self.write("a.frag", GLSL + """layout(binding = 3) uniform U { int counts[3]; } u;
            void main() {
                for (int i = 0; i < u.counts[1]; i++) o += texture(a, uv * i);
                for (int i = 0; i < u.counts[2]; i++) o += texture(b, uv * i);
            }""")
        assumptions = ["--assume=u.counts[]=4", "--assume=u.counts[2]=8"]
        for order in assumptions, assumptions[::-1]:
            listing = self.spv2mimg("a.frag", *order).stdout
            self.assertEqual(re.findall(r"2D: (x\d+)", listing), ["x4", "x8"])

    HLSL = """Texture2D map; SamplerState linear_clamp;
        float4 tap(float2 at) { return map.SampleLevel(linear_clamp, at, 0); }
        float4 Copy(float2 uv : UV) : SV_Target { return map.Sample(linear_clamp, uv); }
        float4 Down(float2 uv : UV) : SV_Target {
            return tap(uv * 2);
        }"""

    def test_the_wrapper_of_an_hlsl_entry_point_is_no_call_site(self):
        self.write("a.hlsl", self.HLSL)
        for format in "listing", "table", "stats":
            done = self.spv2mimg("a.hlsl", "-Sfrag", "-eCopy", "-eDown", "--emit", format)
            self.assertEqual(re.findall(r"from a.hlsl:(\d+)", done.stdout), ["5"])

    def test_the_order_of_entry_points_is_no_part_of_a_baseline(self):
        self.write("a.hlsl", self.HLSL)
        self.spv2mimg("a.hlsl", "-Sfrag", "-eDown", "-eCopy", "--save-baseline=base")
        self.spv2mimg("a.hlsl", "-Sfrag", "-eCopy", "-eDown", "--baseline=base")

    def test_an_image_without_a_binding_has_none_in_the_table(self):
        text = re.sub(r"OpDecorate \S+ (Binding|DescriptorSet) \d+", "", sketch.text(Call()))
        table = self.spv2mimg(self.write("a.spvasm", text), "--emit=table").stdout
        self.assertNotIn("(", table)

    def test_a_refusal_is_told_once_for_each_operation_also_if_it_is_merged(self):
        name = self.write("a.spv", sketch.module(Call("gather"), Call("gather")))
        listing = self.spv2mimg(name, "-tgfx90a", status=2).stdout
        self.assertEqual((listing.count("; error: "), listing.count("; merged: ")), (2, 1))

    def test_calls_in_assembly_have_its_lines(self):
        module = self.compile_glsl(HELPER.read_text())
        text = support.run("spirv-dis", module).stdout
        [module] = support.translate(self.write("a.spvasm", text))
        self.assertEqual([call["line"] for one in module["operations"][0]["instances"]
                          for call in one["calls"]],
                         [number for number, line in enumerate(text.splitlines(), 1)
                          if "OpFunctionCall" in line])

    def test_a_warning_does_not_depend_on_the_order_of_the_targets(self):
        module = self.compile_glsl((support.ROOT / "tests/messages/target-order.frag").read_text())
        for targets in "gfx90a,gfx1030,gfx900", "gfx1030,gfx90a":
            done = self.spv2mimg(module, "--emit=table", "-t", targets)
            self.assertEqual(done.stderr.count("warning: an offset outside"), 1)


class Rankings(comparisons.TestCase):
    def lists(self, *arguments):
        """The executed instructions in each list, by its title."""
        stats = self.spv2mimg("--emit=stats", *arguments).stdout
        return {title: [row.split()[0] for row in rows.splitlines()] for title, rows in
                re.findall(r"most expensive ([a-z ]*[a-z]).*\n((?: .*\n)*)", stats)}

    def test_unknown_counts_are_apart(self):
        counts = [*range(2, 30, 2), 3, 225]
        for count in counts:
            self.shader(f"in/{count}.spv", Call(loops=(count,)), Call(binding=1))
            self.shader(f"in/unknown{count}.spv", Call(loops=(count, UNKNOWN)))
        top = sorted(counts, reverse=True)
        for options, rows in ([], 10), (["--top=3", "-j1"], 3), (["--top=99", "-O1"], 16):
            unknown = [f"{count}?" for count in top[:rows]]
            found = self.lists("in", *options)
            found["operations"] = found["operations"][:rows]
            self.assertEqual(found, {"shaders": [str(count + 1) for count in top[:rows]],
                                     "operations": [str(count) for count in top[:rows]],
                                     "shaders of unknown count": unknown,
                                     "operations of unknown count": unknown})

    def test_shaders_go_by_longest_path_and_operations_by_call_site(self):
        self.write("a.frag", GLSL + """
            vec4 tap(vec2 at, float lod) { return textureLod(a, at, lod); }
            void main() {
                if (p.n > 0) for (int i = 0; i < 7; i++) o += tap(uv, i);
                else for (int i = 0; i < 4; i++) o += tap(uv * i, 0.0);
            }""")
        self.assertEqual(self.lists("a.frag"), {"shaders": ["7"], "operations": ["7", "4"]})
