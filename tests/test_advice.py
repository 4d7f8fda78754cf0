"""Advice: its fixes, the savings that they promise, and which taps form a footprint."""

import collections
import re

import shaders
import support

MEASURES = ("instructions", "address_dwords", "data_dwords")

PRELUDE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform isampler2D ids;
layout(binding = 5, rgba16f) uniform writeonly image2D result;
layout(push_constant) uniform Draw { vec2 px; ivec2 size; int n; };
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 v;
layout(location = 0) out vec4 o;
#define SQUARE(from, to) for (int y = from; y <= to; y++) for (int x = from; x <= to; x++)
#define FOUR(F) vec4(F(ivec2(0, 0)), F(ivec2(1, 0)), F(ivec2(0, 1)), F(ivec2(1, 1)))
#define D ivec2(x, y)
#define TEXEL(map) (1.0 / textureSize(map, 0))
float at(ivec2 p) { return texelFetch(a, p, 0).r; }
float pcf(ivec2 d) { return texture(shadow, vec3(uv + d * TEXEL(shadow), v.z)); }
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    f16vec4 h = f16vec4(v) * 3.0hf;
    o = vec4(1);
"""

# A remark, a shader that gets it, and the same with the fix.
FIXES = [
    ("gather-possible",
     "for (int i = 0; i < 50; i++) SQUARE(0, 1) o += at(p * i + D);",
     "for (int i = 0; i < 50; i++) o += textureGather(a, (p * i + 1.0) * TEXEL(a));"),
    ("gather-possible",
     "for (int i = 0; i < 3; i++) SQUARE(0, 1) o += texelFetch(layers, ivec3(p + D, i), 0).g;",
     "for (int i = 0; i < 3; i++) o += textureGather(layers, vec3((p + 1) * px, i), 1);"),
    ("gather-possible",
     "#define F(d) textureLodOffset(a, uv, 0.0, d + 1).r\no = FOUR(F);",
     "o = textureGatherOffset(a, uv, ivec2(1)).wzxy;"),
    ("four-gathers",
     "o = textureGatherOffsets(a, uv, ivec2[](ivec2(2, 3), ivec2(3), ivec2(2), ivec2(3, 2)));",
     "o = textureGatherOffset(a, uv, ivec2(2)).xywz;"),
    ("needless-gradients",
     "for (int i = 1; i < 4; i++) o += textureGrad(a, uv * i, dFdx(uv * i), dFdy(uv * min(i, 2)));",
     "o += texture(a, uv) + texture(a, uv * 2) + textureGrad(a, uv * 3, dFdx(uv * 3), dFdy(uv));"),
    ("loop-invariant",
     "for (int j = 0; j < 70; j++) for (int i = 0; i < 100; i++) o = o * o + texture(a, uv * j);",
     "for (int j = 0; j < 70; j++) { vec4 t = texture(a, uv * j);"
     "                               for (int i = 0; i < 100; i++) o = o * o + t; }"),
    ("a16-lost",
     "for (int i = 0; i < 50; i++) o += textureLod(a, vec2(h.xy * float16_t(i)), v.z);",
     "for (int i = 0; i < 50; i++) o += textureLod(a, vec2(h.xy * float16_t(i)), float(h.z));"),
    ("d16-lost",
     "vec4 t = texture(a, uv); o = vec4(f16vec4(t) * h) + t;",
     "f16vec4 t = f16vec4(texture(a, uv)); o = vec4(t * h + t);"),
    ("d16-lost",
     "imageStore(result, p, vec4(h.xyz, v.w));",
     "imageStore(result, p, vec4(h));"),
]

# A shader, and the (taps, gathers) of each of its footprints.
FOOTPRINTS = {
    "SQUARE(-2, 2) o += at(p + D);": [(25, 9)],
    "SQUARE(-1, 1) if (x != 0 || y != 0) o += at(p + D);": [(8, 4)],
    "SQUARE(-1, 1) if (abs(x + y) == 1) o += at(p + D);": [(4, 2)],
    "SQUARE(0, 1) o += at(p + D)\n* at(p + D + 9); o += at(p - 5);": [(4, 1), (4, 1)],
    "SQUARE(-1, 1) { float t = at(p + D); if (t < o.x) o = t * texture(b, uv); }": [(9, 4)],
    "SQUARE(-1, 1) o += at(max(min(p + D, size - 1), 0));": [(9, 4)],
    "SQUARE(0, 1) o += at(min(p + D, size));": [(4, 1)],
    "SQUARE(0, 3) o += at(clamp(p, ivec2(0), size - 1) + D);": [(16, 4)],
    "SQUARE(-1, 1) o += at(ivec2(i16vec2(p) + i16vec2(D)));": [(9, 4)],
    "SQUARE(-1, 1) o += pcf(D);": [(9, 4)],
    "SQUARE(-2, 1) o += textureLod(a, uv + (D + 0.5) * TEXEL(a), 0.0).r;": [(16, 4)],
    "SQUARE(0, 1) o += textureLod(a, (vec2(p + D) + 0.5) / textureSize(a, 0), 0.0).r;": [(4, 1)],

    "for (int x = 0; x < 8; x++) o += at(p + ivec2(x, 0));": [],
    "for (int y = 0; y < 8; y++) o += at(p + ivec2(0, y));": [],
    "SQUARE(-1, 1) o += at(clamp(p + D, ivec2(0), ivec2(15)));": [],
    "SQUARE(-1, 1) o += at(clamp(p + D, size, size + 7));": [],
    "SQUARE(-1, 1) o += at(min(p + D, ivec2(v.xy)));": [],
    "SQUARE(-1, 1) o += at(ivec2(min(uvec2(p + D), uvec2(size - 1))));": [],
    "SQUARE(-1, 1) o += at((p + D) % size);": [],
    "SQUARE(-1, 1) o += at(p + D * n);": [],
    "SQUARE(-1, 1) if (all(lessThan(p + D, size))) o += at(p + D);": [],
    "if (n > 0) { o += at(p) + at(p + 1); return; }"
    "o *= at(p + ivec2(0, 1)) + at(p + ivec2(1, 0));": [],
    "o += at(p) + at(p + 1);"
    "do o = o * at(p + ivec2(0, 1)) + at(p + ivec2(1, 0)); while (o.x < 9);": [],
    "SQUARE(0, 1) o += texelFetch(a, p + D, 0).r * x + texelFetch(b, p + D, 0).r * (1 - x);": [],
    "SQUARE(-1, 1) o += pcf(2 * D);": [],
    "SQUARE(-1, 1) o += texture(shadow, vec3(uv + D * px, v.z));": [],
    "SQUARE(-1, 1) o += texture(shadow, vec3(uv + D * TEXEL(a), v.z));": [],
    "SQUARE(-1, 1) o += texture(shadow, vec3(uv + D * TEXEL(shadow).x, v.z));": [],
    "SQUARE(-1, 1) o += texture(shadow, vec3(uv + D * TEXEL(shadow), v.z + x + 3 * y));": [],
    "SQUARE(0, 1) o += textureLod(a, uv + 0.5 * D * TEXEL(a), 0.0).r;": [],
    "SQUARE(0, 1) o += textureLod(a, uv + vec2(D) / textureSize(a, 1), 0.0).r;": [],
    "SQUARE(0, 1) o += textureLod(a, uv + D, 0.0).r;": [],
    "#define F(d) textureOffset(a, uv, d).r\no = FOUR(F);": [],
    "#define F(d) textureLodOffset(a, uv, 1.0, d).r\no = FOUR(F);": [],
}


def remarks(operations, name):
    return [remark for operation in operations for remark in operation["remarks"]
            if remark["name"] == name]


def promised(operations, name):
    return [sum(remark["saves"][measure] for remark in remarks(operations, name))
            for measure in MEASURES]


def total(operations):
    runs = [one for operation in operations
            for one in operation["instructions"] * operation["executions"]]
    return [len(runs), *(sum(len(one[part]) for one in runs) for part in ("address", "data"))]


class Advice(support.TestCase):
    def shader(self, body, name="a.frag"):
        return self.write(name, f"{PRELUDE}{body}\n}}\n")

    def check_promise(self, name, before, after, targets="gfx900,gfx1030,gfx1200"):
        """Both are arguments. Returns the promise on the last target."""
        for old, new in zip(*(support.translate("-t", targets, *arguments)
                              for arguments in (before, after)), strict=True):
            with self.subTest(before, old["target"]):
                found = [old["cost"]["longest"][measure] - new["cost"]["longest"][measure]
                         for measure in MEASURES]
                self.assertNotEqual(found, [0, 0, 0])
                self.assertEqual(promised(old["operations"], name), found)
                instances = [one for each in old["operations"] for one in each["instances"]]
                self.assertEqual(promised(instances, name), found)
                self.assertEqual(remarks(new["operations"], name), [])
        return found

    def test_each_fix_saves_what_was_promised(self):
        for name, before, after in FIXES:
            self.check_promise(name, [self.shader(before)], [self.shader(after, "b.frag")])

    def test_gathers_save_what_was_promised(self):
        for name, instructions in ("clamped.comp", 5), ("cross.comp", 3), ("shadow.frag", 12):
            source = shaders.FOLDER / "remarks" / f"gather-{name}"
            found = self.check_promise("gather-possible", [source], [source, "-DFIXED"])
            self.assertEqual(found[0], instructions)

    def test_16_bit_gradients_save_what_was_promised(self):
        body = "o = textureGrad(a, uv, vec2(h.xy), vec2(%s.zw));"
        self.check_promise("g16-lost", [self.shader(body % "v")],
                           [self.shader(body % "h", "b.frag")], targets="gfx1030,gfx1200")

    def test_a_saving_is_for_its_target(self):
        """Before GFX9, an integer gather needs the image's size."""
        found = self.check_promise(
            "gather-possible", [self.shader("SQUARE(0, 1) o += texelFetch(ids, p + D, 0).r;")],
            [self.shader("o = textureGather(ids, (p + 1) * px);", "b.frag")], targets="gfx803")
        self.assertEqual(found[0], 2)

    def test_a_duplicate_saves_a_sample_where_it_is_not_merged(self):
        twice, once = (support.translate("-O1", self.shader(body))[0]["operations"] for body in (
            "o = texture(a, uv); o *= v + texture(a, uv);", "o = texture(a, uv); o *= v + o;"))
        self.assertEqual(promised(twice, "duplicate-sample"),
                         [before - after for before, after in zip(total(twice), total(once))])
        self.assertEqual(remarks(once, "duplicate-sample"), [])

    def test_what_a_driver_merges_saves_nothing(self):
        twice = self.shader("o = texture(a, uv); o *= v + texture(a, uv);")
        unrolled = self.shader("for (int i = 0; i < 4; i++) o = o * o + texture(a, uv);", "c.frag")
        for name, source in ("duplicate-sample", twice), ("loop-invariant", unrolled):
            [remark] = remarks(support.translate(source)[0]["operations"], name)
            self.assertEqual(remark["saves"], dict.fromkeys(MEASURES, 0))

    def test_what_cannot_be_counted_is_null(self):
        for name, body in [
            ("loop-invariant", "for (int i = 0; i < n; i++) o = o * o + texture(a, uv);"),
            ("a16-lost", "o = textureProj(a, vec3(h.xyz));"),
            ("four-gathers",
             "o = textureGatherOffsets(a, uv, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)));"),
        ]:
            [remark] = remarks(support.translate(self.shader(body))[0]["operations"], name)
            self.assertIsNone(remark["saves"], name)

    def test_footprints(self):
        sources = [self.shader(body, f"{i:02}.frag") for i, body in enumerate(FOOTPRINTS)]
        for module, body in zip(support.translate(*sources), FOOTPRINTS, strict=True):
            instances = [one for each in module["operations"] for one in each["instances"]]
            found = [re.match(r"(\d+) .*: (\d+) gather", remark["text"]).groups()
                     for remark in remarks(instances, "gather-possible")]
            self.assertEqual([(int(taps), int(gathers)) for taps, gathers in found],
                             FOOTPRINTS[body], body)

    def test_only_the_images_own_edge_is_left_to_the_sampler(self):
        for limit, is_edge in [("textureSize(a, 0) - 1", True), ("textureSize(b, 0) - 1", False),
                               ("textureSize(a, 0).yx - 1", False), ("size - 1", False)]:
            source = self.shader(f"SQUARE(-1, 1) o += at(clamp(p + D, ivec2(0), {limit}));")
            [remark] = remarks(support.translate(source)[0]["operations"], "gather-possible")
            self.assertEqual("inside the image" not in remark["fix"], is_edge, limit)

    def test_advice_is_ranked_by_weighted_savings(self):
        self.shader("SQUARE(0, 3) o += at(p + D);", "large.frag")
        self.shader("SQUARE(0, 1) o += at(p + D);", "small.frag")
        self.write("list", "large.frag --weight 0.25\nsmall.frag --weight 2\n")
        stats = support.run(support.SPV2MIMG, "--emit=stats", "--inputs=list", cwd=self.folder)
        self.assertEqual(re.findall(r"(?m)^ *(\S+) .* gather-possible +(\w+)", stats.stdout),
                         [("6", "small"), ("3", "large")])


def test_the_manual_has_each_fix():
    code = collections.defaultdict(list)
    for name, warning, fix in re.findall(r'REMARK\(\w+, "(.*?)", (\w+),((?:\s*"[^"]*")+)\)',
                                         (support.ROOT / "translate/remarks.def").read_text()):
        label = f"`{name}`" + " (warning)" * (warning == "true")
        code[label].append("".join(re.findall('"(.*?)"', fix)))
    manual = collections.defaultdict(list)
    page = (support.ROOT / "docs/reference/remarks.md").read_text()
    table = page.split("---|\n")[1].split("\n\n")[0]
    for row in table.splitlines():
        name, _, fix = (cell.strip() for cell in row[1:-1].split("|"))
        manual[name or list(manual)[-1]].append(fix)
    assert manual == code
