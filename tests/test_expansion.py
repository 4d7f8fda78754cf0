"""-O2 on awkward shaders. Each expectation was worked out from the source.

A shader is also tried after spirv-opt, which gives shapes that glslang never writes: loops with
OpPhi, values used after several exits, and returns that became switches.
"""

import collections

import pytest

import shaders
import spvasm
import support

HEAD = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const int N = 3;
layout(constant_id = 1) const bool B = false;
layout(constant_id = 2) const float W = 0;
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform sampler2D many[8];
layout(binding = 2, rgba32f) uniform image2D a;
layout(binding = 3, rgba32f) uniform image2D b;
layout(binding = 4, rgba32f) coherent uniform image2D shared_image;
layout(binding = 5, rgba32f) volatile uniform image2D changing;
layout(binding = 6, r32ui) uniform uimage2D counts;
layout(binding = 7) buffer Results { vec4 results[]; };
layout(push_constant) uniform P { int n; vec2 uv; ivec2 p; };
vec4 o = vec4(0);
#define AT(lod) textureLod(t, uv, float(lod))
#define TAP(i) textureLod(t, uv + float(i), 0.0)
#define ID int(gl_LocalInvocationIndex)
"""

# The helpers, main's body, and how often each instruction runs: "mnemonic dmask" without image_.
CONTROL = {
    "a value after several exits": ("", """int i = 0;
        for (; i < 3; i++) { o += TAP(i); if (o.x > 1) break; if (o.y > 1) { i = 0; break; } }
        o += textureLod(t, o.xy, float(i));""", {"sample_lz f": 3, "sample_l f": 1}),
    "the same value at every exit": ("", """float lod = 1;
        for (int i = 0; i < 3; i++) { lod = 0; o += TAP(i); if (o.x > 1) break; }
        o += textureLod(t, o.xy, lod);""", {"sample_lz f": 4}),
    "an exit that a constant decides": ("", """int i = 0;
        for (; i < 30; i++) { if (i * i > 10) break; o += TAP(i); }
        o += textureLod(t, o.xy, float(i - 4));""", {"sample_lz f": 5}),
    "a switch on the counter": ("", """for (int i = 0; i < 5; i++) switch (i) {
            case 0: o.x += TAP(i).x;
            case 1: o.y += TAP(i + 10).y; break;
            case 3: continue;
            default: o.z += TAP(i).z; }""", {"sample_lz 1": 1, "sample_lz 2": 2, "sample_lz 4": 2}),
    "a bound that a loop computes": ("""int logarithm(int x) {
            int k = 0; while ((1 << k) < x) k++; return k; }""",
                                     "for (int i = 0; i < logarithm(8); i++) o += AT(i);",
                                     {"sample_lz f": 1, "sample_l f": 2}),
    "much arithmetic, and no sample in the first iteration": (
        "void tap(int i) { o += AT(i - 1); }", """tap(5); mat4 m = outerProduct(TAP(7), TAP(8));
        for (int i = 0; i < 3; i++) { m = m * m + uv.y; o += m[0]; if (i != 0) tap(i); }""",
        {"sample_lz f": 3, "sample_l f": 2}),
    "texels that a loop rotates": ("", """vec4 x = TAP(0), y = TAP(1), z = TAP(2);
        for (int i = 0; i < 2; i++) { x = y; y = z; }
        o = x;""", {"sample_lz f": 1}),
    "a round filter": ("", """for (int y = -2; y <= 2; y++) for (int x = -2; x <= 2; x++)
        if (length(vec2(x, y)) <= 2.0) o += textureLod(t, uv + vec2(x, y), 0.0);""",
                       {"sample_lz f": 13}),
    "a store through another variable of the binding": (
        "layout(binding = 2, rgba32f) uniform image2D same_as_a;",
        "o = imageLoad(a, p); imageStore(same_as_a, p, o * o); o += imageLoad(a, p);",
        {"load f": 2, "store f": 1}),
    "a return inside a loop": ("""int first() {
            for (int i = 0; i < 4; i++) { if (TAP(i).x > 0) return i; }
            return 0; }""", "o = textureLod(t, uv * 2, float(first()));",
                               {"sample_lz 1": 4, "sample_l f": 1}),
    "a return that always happens": ("""int root(int square) {
            for (int i = 0; i < 20; i++) { if (i * i == square) return i; }
            return -1; }""", "o = AT(root(9) - 3) + AT(root(16));",
                                     {"sample_lz f": 1, "sample_l f": 1}),
    "a test at the end": ("", "int i = 0; do { o += AT(i); } while (++i < 3);",
                          {"sample_lz f": 1, "sample_l f": 2}),
    "a triangle": ("", """for (int i = 0; i < 4; i++) for (int j = 0; j <= i; j++)
        o += TAP(4 * i + j);""", {"sample_lz f": 10}),
    "32 iterations": ("", "for (int i = 0; i < 32; i++) o += AT(i);",
                      {"sample_lz f": 1, "sample_l f": 31}),
    "33 iterations": ("", "for (int i = 0; i < 33; i++) o += AT(i);", {"sample_l f": 33}),
    "a short loop in a long one": ("", """for (int i = 0; i < 100; i++) for (int j = 0; j < 2; j++)
        o[j] += TAP(2 * i + j)[j];""", {"sample_lz 1": 100, "sample_lz 2": 100}),
    "a value from the last iteration": ("", """vec4 last = vec4(0);
        for (int i = 0; i < 3; i++) { o.x += last.y; last = TAP(i); } o.y = last.z;""",
                                        {"sample_lz 2": 2, "sample_lz 4": 1}),
    "swapped counters": ("", """int x = 0, y = 1;
        for (int i = 0; i < 3; i++) { o += textureLod(t, uv + i, x); int z = x; x = y; y = z; }""",
                         {"sample_lz f": 2, "sample_l f": 1}),
}

DATA = {
    "a global through several helpers": ("""int level = 1;
        void lower() { level--; } void tap() { o += AT(level); } void both() { tap(); lower(); }""",
                                         "both(); both(); both();",
                                         {"sample_l f": 2, "sample_lz f": 1}),
    "a global that may be set": ("int level = 0; void raise() { if (n > 0) level = 1; }",
                                 "o = AT(level); raise(); o += AT(level);",
                                 {"sample_lz f": 1, "sample_l f": 1}),
    "out parameters": ("void tap(inout int i, out vec4 c) { c = AT(i++); }",
                       "int i = 0; vec4 c, d; tap(i, c); tap(i, d); o.xy = vec2(c.x, d.w);",
                       {"sample_lz 1": 1, "sample_l 8": 1}),
    "an array that is written at run time": ("", """float w[3] = float[](0, 1, 0); w[n] = 2;
        for (int i = 0; i < 3; i++) o += w[i] * TAP(i);""", {"sample_lz f": 3}),
    "a table of weights": ("const float w[4] = float[](0, 1, 0, 2);",
                           "for (int i = 0; i < 4; i++) o += w[i] * TAP(i);", {"sample_lz f": 2}),
    "a variable that is filled member by member": ("", """vec2 v = vec2(1);
        for (int i = 0; i < 40; i++) { v.x = 0; v.y = 0; if (n > i) o += TAP(i) * v.y; v.y = 1; }
        o += TAP(-1).x * v.y;""", {"sample_lz 1": 1}),
    "a member that is left from the iteration before": ("", """vec2 v = vec2(0);
        for (int i = 0; i < 40; i++) { v.x = 0; o += TAP(i) * (v.x + v.y); v.y = 1; }""",
                                                        {"sample_lz f": 40}),
    "a member that is read before it is filled": ("", """vec2 v;
        for (int i = 0; i < 40; i++) { v.x = 0; if (i > 0) o.x += v.y; v.y = TAP(i).z; }""",
                                                  {"sample_lz 4": 40}),
    "a precise zero factor": ("", "precise vec4 c = TAP(0) * vec4(1, 0, 0, 0); o = c;",
                              {"sample_lz f": 1}),
    "a zero factor where NaNs are kept": (
        'spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], '
        "4461, 32);", "o = TAP(0) * vec4(1, 0, 0, 0) + mix(TAP(1), TAP(2), 1.0);",
        {"sample_lz f": 3}),
    "dot, mod and pow": ("", """float two = 2; vec2 v = vec2(two, 3);
        o = textureLod(t, uv + 1, dot(v, v) - 13) + textureLod(t, uv + 2, mod(-7.0, two) - 1)
          + textureLod(t, uv + 3, pow(two, 3.0) - 8) + textureLod(t, uv + 4, mod(-7.0, two) + 1);
        """, {"sample_lz f": 3, "sample_l f": 1}),
}

MERGING = {
    "folded coordinates": ("", """float k = 2;
        o.x = textureLod(t, uv * (k + 1.0), 0).x; o.y = textureLod(t, uv * 3.0, 0).z;""",
                           {"sample_lz 5": 1}),
    "neither dominates": ("", "if (ID > 0) o = TAP(1); if (n > 1) o += TAP(1);",
                          {"sample_lz f": 2}),
    "loads around a store": ("", """o = imageLoad(a, p); imageStore(a, p + n, o);
        o += imageLoad(a, p); o *= imageLoad(a, p);""", {"load f": 2, "store f": 1}),
    "loads around a helper's store": ("void put() { if (n > 0) imageStore(a, p + n, o); }",
                                      "o = imageLoad(a, p); put(); o += imageLoad(a, p);",
                                      {"load f": 2, "store f": 1}),
    "a store later in a long loop": ("", """o = imageLoad(a, p);
        for (int i = 0; i < 50; i++) { o += imageLoad(a, p); imageStore(a, p + i, o); }""",
                                     {"load f": 51, "store f": 50}),
    "a store to another image": ("", """o = imageLoad(a, p); imageStore(b, p, o);
        o += imageLoad(a, p);""", {"load f": 1, "store f": 1}),
    "a store to an Aliased image": (
        "spirv_decorate(20) layout(binding = 8, rgba32f) uniform image2D c, d;",
        "o = imageLoad(c, p); imageStore(d, p, o); o += imageLoad(c, p);",
        {"load f": 2, "store f": 1}),
    "a barrier, and no store": ("", """o = imageLoad(a, p); memoryBarrierImage(); barrier();
        o += imageLoad(a, p);""", {"load f": 1}),
    "a barrier, and a later store": ("", """o = imageLoad(a, p); memoryBarrierImage(); barrier();
        o += imageLoad(a, p); imageStore(a, p + n, o);""", {"load f": 2, "store f": 1}),
    "an array's length": ("", """o = imageLoad(a, p) * TAP(results.length());
        o += imageLoad(a, p) * TAP(results.length()); imageStore(a, p + n, o);""",
                          {"load f": 1, "sample_lz f": 1, "store f": 1}),
    "volatile loads": ("", "o = imageLoad(changing, p) * imageLoad(changing, p);", {"load f": 2}),
    "coherent loads around a fence": ("", """o = imageLoad(shared_image, p); memoryBarrierImage();
        o += imageLoad(shared_image, p);""", {"load f": 2}),
    "loads around an atomic": ("", """uint x = imageLoad(counts, p).x; imageAtomicAdd(counts, p, 1);
        o.x = x + imageLoad(counts, p).x;""", {"load 1": 2, "atomic_add 1": 1}),
    "equal atomics": ("uint next() { return imageAtomicAdd(counts, p, 1); }",
                      "for (int i = 0; i < 3; i++) next(); o.x = next() + next();",
                      {"atomic_add 1": 5}),
    "coordinates from memory that changes": ("", """o = textureLod(t, results[0].xy, 0);
        results[n] = o; o += textureLod(t, results[0].xy, 0);""", {"sample_lz f": 2}),
    "coordinates from shared memory": ("shared vec2 s;", """s = uv; barrier();
        o = textureLod(t, s, 0); barrier(); if (ID == 0) s = o.xy; barrier();
        o += textureLod(t, s, 0);""", {"sample_lz f": 2}),
    "coordinates from other lanes": ("vec4 tap() { return textureLod(t, "
                                     "subgroupBroadcastFirst(uv * ID), 0); }",
                                     "o = tap(); if (ID > 3) o += tap();", {"sample_lz f": 2}),
    "elements of an array": ("vec4 tap(int i) { return textureLod(many[i], uv, 0); }",
                             "o = tap(0) + tap(1) + tap(n) + tap(1) + tap(n);", {"sample_lz f": 3}),
    "a counter during and after its loop": ("", """int i = 0;
        for (; i < 40; i++) { o += TAP(i); if (o.x > 1) { i++; break; } } o += TAP(i);""",
                                            {"sample_lz f": 41}),
    "loops with the same start": ("", """vec2 x = uv, y = uv;
        for (int i = 0; i < 40; i++) { o += textureLod(t, x, 0) * textureLod(t, y, 0);
            x += 1; y += 2; }""", {"sample_lz f": 80}),
}

# Accesses that differ in one respect only.
NEAR_MISSES = {
    "offsets": ("", "o = textureLodOffset(t, uv, 0, ivec2(1, 0)) * textureLodOffset(t, uv, 0, "
                    "ivec2(0, 1)) * TAP(0);", {"sample_lz_o f": 2, "sample_lz f": 1}),
    "gathered components": ("", "o = textureGather(t, uv, 0) * textureGather(t, uv, 1);",
                            {"gather4_lz 1": 1, "gather4_lz 2": 1}),
    "samplers": ("layout(binding = 8) uniform texture2D map; layout(binding = 9) uniform sampler "
                 "s[2]; vec4 tap(sampler one) { return textureLod(sampler2D(map, one), uv, 0); }",
                 "o = tap(s[0]) * tap(s[1]) + tap(s[0]);", {"sample_lz f": 2}),
    "conditions": ("", """vec2 x = uv, y = uv; if (n > 0) x = -uv; if (n > 1) y = -uv;
        o = textureLod(t, x, 0) * textureLod(t, y, 0);""", {"sample_lz f": 2}),
    "sides of a branch": ("", """vec2 x, y;
        if (n > 0) { x = uv; y = -uv; } else { x = -uv; y = uv; }
        o = textureLod(t, x, 0) * textureLod(t, y, 0);""", {"sample_lz f": 2}),
    "operand order": ("", "o = textureLod(t, uv - n, 0) * textureLod(t, n - uv, 0);",
                      {"sample_lz f": 2}),
    "signedness": ("", "o = TAP(n) * TAP(uint(n)) + TAP(n >> 1) * TAP(int(uint(n) >> 1));",
                   {"sample_lz f": 4}),
    "an array element": ("", """float w[4] = float[](1, 2, 3, 4); o = TAP(w[n]); w[p.x] = 7;
        o += TAP(w[n]);""", {"sample_lz f": 2}),
    "atomics on a buffer": ("layout(binding = 8) buffer Next { int next; };",
                            "for (int i = 0; i < 2; i++) o += TAP(atomicAdd(next, 1));",
                            {"sample_lz f": 2}),
    "a matrix's side": ("", """mat2 m = mat2(uv, p);
        o = textureLod(t, m * uv, 0) * textureLod(t, uv * m, 0);""", {"sample_lz f": 2}),
    "the whole and the fraction": ("", """vec2 whole, part = modf(uv, whole);
        o = textureLod(t, whole, 0) * textureLod(t, part, 0);""", {"sample_lz f": 2}),
    "the two halves of a product": ("", """uint high, low; umulExtended(n, p.x, high, low);
        o = TAP(high) * TAP(low);""", {"sample_lz f": 2}),
    "a helper with a long loop": ("""float sum(int to) { float s = 0;
        for (int i = 0; i < to; i++) s += uv.x; return s; }""", "o = TAP(sum(n)) * TAP(sum(p.x));",
                                  {"sample_lz f": 2}),
    "a first that is never read": ("", "vec4 c = TAP(1); if (n > 0) o.y = TAP(1).y;",
                                   {"sample_lz 2": 1}),
    "a merged result that feeds another": ("", """o.x = TAP(1).x;
        o.y = textureLod(t, TAP(1).zw, 0).y;""", {"sample_lz d": 1, "sample_lz 2": 1}),
}

# Loops that add up, of which the analysis copies only the ends.
LIGHTS = "layout(binding = 8) uniform Lights { vec4 lights[8]; };"
SUMS = {
    "a sum over lights": (LIGHTS, """vec4 c = TAP(0);
        for (int i = 0; i < 8; i++) o.xy += c.zw * lights[i].x;""", {"sample_lz c": 1}),
    "a sum that starts from a texel": (LIGHTS, """o.x = TAP(0).y;
        for (int i = 0; i < 8; i++) o.x += lights[i].x;""", {"sample_lz 2": 1}),
    "a sum that nothing reads": (LIGHTS, """vec4 c = TAP(0); float s = 0;
        for (int i = 0; i < 8; i++) { s += c.x * lights[i].x; o.x += c.y * lights[i].y; }""",
                                 {"sample_lz 2": 1}),
    "a sum of other components each time": (LIGHTS, """vec4 c = TAP(0);
        for (int i = 0; i < 3; i++) o.x += c[i] * lights[i].x;""", {"sample_lz 7": 1}),
    "a sum whose ends have no weight": (LIGHTS + "const float w[4] = float[](0, 1, 1, 0);", """
        vec4 c = TAP(0); for (int i = 0; i < 4; i++) o.x += w[i] * c.z * lights[i].x;""",
                                        {"sample_lz 4": 1}),
    "a sum that feeds another": (LIGHTS, """vec4 c = TAP(0); float s = 0;
        for (int i = 0; i < 4; i++) { o.x += s * c.y; s += c.x * lights[i].x; }""",
                                 {"sample_lz 3": 1}),
    "equal sums as coordinates": (LIGHTS, """vec2 x = uv;
        for (int i = 0; i < 4; i++) x += lights[i].xy;
        o = textureLod(t, x, 0) * textureLod(t, uv + lights[0].xy + lights[1].xy + lights[2].xy
            + lights[3].xy, 0) * textureLod(t, uv + lights[0].xy + lights[3].xy, 0);""",
                                  {"sample_lz f": 2}),
    "a sum of constants": ("", """float w = -4; for (int i = 0; i < 4; i++) w += 1;
        o = TAP(0) * vec4(1, w, w, w);""", {"sample_lz 1": 1}),
    "the counter after a sum": (LIGHTS, """int i = 0; for (; i < 5; i++) o += lights[i];
        o += AT(i - 5);""", {"sample_lz f": 1}),
    "the counter after a sum with its test at the end": (LIGHTS, """int i = 0;
        do o += lights[i]; while (++i < 5); o += AT(i - 5);""", {"sample_lz f": 1}),
}

CASES = {**CONTROL, **DATA, **MERGING, **NEAR_MISSES, **SUMS}

PASSES = {"as written": [],
          "in SSA form": ["--private-to-local", "--scalar-replacement", "--ssa-rewrite"],
          "inlined": ["--merge-return", "--inline-entry-points-exhaustive",
                      "--eliminate-dead-functions", "--private-to-local", "--ssa-rewrite",
                      "--merge-blocks"]}


def compiled(folder, helpers, body):
    source = folder / "case.comp"
    source.write_text(f"{HEAD}{helpers}\nvoid main() {{\n{body}\nresults[ID] = o;\n}}\n")
    return shaders.module(source)


def tally(module):
    counts = collections.Counter()
    for operation in module["operations"]:
        for instance in operation["instances"] * (not operation["unused"]):
            for one in instance["instructions"]:
                counts[f"{one['mnemonic'][6:]} {one['dmask']:x}"] += instance["executions"]
    return dict(counts)


@pytest.mark.parametrize("name", CASES)
def test_the_instructions_that_run(name, tmp_path):
    helpers, body, expected = CASES[name]
    module = compiled(tmp_path, helpers, body)
    twins = [shaders.made(["spirv-opt", "--skip-validation", *passes], module) if passes else module
             for passes in PASSES.values()]
    tallies = map(tally, support.translate(*twins))
    assert dict(zip(PASSES, tallies, strict=True)) == dict.fromkeys(PASSES, expected)


def test_a_merged_use_at_32_bits_loses_d16(tmp_path):
    extension = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    for second, d16 in ("vec4(f16vec4(TAP(1)) * 3.hf)", True), ("TAP(1)", False):
        [module] = support.translate(compiled(
            tmp_path, extension, f"o = vec4(f16vec4(TAP(1)) * 2.hf); o += {second};"))
        assert [one["d16"] for operation in module["operations"]
                for instance in operation["instances"] for one in instance["instructions"]] == [d16]


@pytest.mark.parametrize("trips, d16", [(1, True), (2, False), (3, False), (8, False)])
def test_a_sum_of_several_terms_is_not_its_term(trips, d16, tmp_path):
    [module] = support.translate(compiled(
        tmp_path, "#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
        f"""float texel = TAP(1).x, sum = 0; for (int i = 0; i < {trips}; i++) sum += texel;
            o.x = float16_t(sum) * 2.hf;"""))
    [operation] = module["operations"]
    assert [one["d16"] for one in operation["instructions"]] == [d16]


def test_hlsl_with_resources_in_a_struct(tmp_path):
    source = tmp_path / "case.frag.hlsl"
    source.write_text("""Texture2D first, second; SamplerState linear_sampler;
        struct Material { Texture2D map; float lod; };
        static float weights[3] = {1, 0, 2};
        float4 tap(Material m, float2 uv) { return m.map.SampleLevel(linear_sampler, uv, m.lod); }
        float4 main(float2 uv : TEXCOORD) : SV_Target {
            Material a = {first, 0}, b = {second, 1};
            float4 sum = tap(b, uv).r;
            [unroll] for (int i = 0; i < 3; i++) sum.gb += weights[i] * tap(a, uv + i).gb;
            return sum;
        }""")
    [module] = support.translate(shaders.module(source))
    assert tally(module) == {"sample_l 1": 1, "sample_lz 6": 2}
    assert [[resource["name"] for resource in instance["resources"]]
            for instance in module["operations"][0]["instances"]] == [["second"], ["first"]]


# The body, the constants' values, the tally, and the operation's use.
SPECIALIZED = [
    ("for (int i = 0; i < N; i++) o += AT(i);", [], {"sample_lz f": 1, "sample_l f": 2}, "used"),
    ("for (int i = 0; i < N; i++) o += AT(i);", ["0=5"], {"sample_lz f": 1, "sample_l f": 4},
     "used"),
    ("for (int i = 0; i < N; i++) o += AT(i);", ["0=0"], {}, "specialized-out"),
    ("for (int i = 0; i < 3; i++) if (B) o += TAP(i);", [], {}, "specialized-out"),
    ("for (int i = 0; i < 3; i++) if (B || i == 1) o += TAP(i);", [], {"sample_lz f": 1}, "used"),
    ("for (int i = 0; i < 3; i++) if (B || i == 1) o += TAP(i);", ["1=true"], {"sample_lz f": 3},
     "used"),
    ("for (int i = 0; i < 3; i++) o += W * TAP(i);", [], {}, "specialized-out"),
    ("for (int i = 0; i < 3; i++) o += W * TAP(i);", ["2=0.5"], {"sample_lz f": 3}, "used"),
    ("for (int i = 0; i < 3; i++) o += TAP(i * W);", [], {"sample_lz f": 1}, "used"),
    ("for (int i = 0; i < 3; i++) o += TAP(i * W);", ["2=1"], {"sample_lz f": 3}, "used"),
]


@pytest.mark.parametrize("body, specs, expected, use", SPECIALIZED)
def test_specialization_constants(body, specs, expected, use, tmp_path):
    [module] = support.translate(*[f"--spec={spec}" for spec in specs],
                                 compiled(tmp_path, "", body))
    [operation] = module["operations"]
    assert (tally(module), operation["use"]) == (expected, use)


def assembled(folder, *options, **parts):
    path = folder / "case.spv"
    path.write_bytes(spvasm.module(**parts))
    return support.translate(*options, path)[0]


LOD_DECLARATIONS = """%float_1 = OpConstant %float 1
    %to_local = OpTypePointer Function %float\n%to_global = OpTypePointer Private %float
    %of_pointers = OpTypeFunction %void %to_local %to_local
    %level = OpVariable %to_global Private %float_0"""
SAMPLE_AT_LOD = """%own = OpLoad %sampled %albedo\n%at = OpLoad %v4 %colour
    %texel = OpImageSampleExplicitLod %v4 %own %at Lod %lod
    %sum = OpFAdd %v4 %at %texel\nOpStore %colour %sum"""
# Samples at the global's level, and then raises it.
RAISING_HELPER = f"""%helper = OpFunction %void None %procedure\n%start = OpLabel
    %lod = OpLoad %float %level\n{SAMPLE_AT_LOD}\nOpStore %level %float_1
    OpReturn\nOpFunctionEnd\n"""


def test_two_pointer_parameters_may_be_one_variable(tmp_path):
    module = assembled(tmp_path, declarations=LOD_DECLARATIONS, body="""
        %x = OpVariable %to_local Function\n%y = OpVariable %to_local Function
        %same = OpFunctionCall %void %helper %x %x""", functions=f"""
        %helper = OpFunction %void None %of_pointers
        %first = OpFunctionParameter %to_local\n%second = OpFunctionParameter %to_local
        %start = OpLabel\nOpStore %first %float_0\nOpStore %second %float_1
        %lod = OpLoad %float %first\n{SAMPLE_AT_LOD}\nOpReturn\nOpFunctionEnd""")
    assert tally(module) == {"sample_l f": 1}


def test_each_entry_point_starts_from_the_initialisers(tmp_path):
    parts = dict(declarations=LOD_DECLARATIONS, annotations='OpEntryPoint Fragment %other "other"',
                 body="%one = OpFunctionCall %void %helper\n%two = OpFunctionCall %void %helper",
                 functions=RAISING_HELPER + """%other = OpFunction %void None %procedure
                    %begin = OpLabel\n%three = OpFunctionCall %void %helper
                    OpReturn\nOpFunctionEnd""")
    assert tally(assembled(tmp_path, "--entry=main", **parts)) == {"sample_lz f": 1,
                                                                   "sample_l f": 1}
    assert tally(assembled(tmp_path, "--entry=other", **parts)) == {"sample_lz f": 1}
    assert tally(assembled(tmp_path, **parts)) == {"sample_lz f": 2, "sample_l f": 1}


def test_an_exported_function_may_be_called_again(tmp_path):
    """So its globals need not hold their initialisers."""
    words = spvasm.words_of(spvasm.module(
        "%one = OpFunctionCall %void %helper", LOD_DECLARATIONS, RAISING_HELPER,
        annotations='OpDecorate %main LinkageAttributes "f" Export',
        imports="OpCapability Linkage"))
    at = spvasm.find(words, "OpEntryPoint")
    del words[at:at + (words[at] >> 16)]
    (tmp_path / "library.spv").write_bytes(words.tobytes())
    assert tally(support.translate(tmp_path / "library.spv")[0]) == {"sample_l f": 1}


KERNEL = """OpCapability Kernel\nOpCapability Addresses\nOpCapability ImageReadWrite
    OpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main "main"
    %void = OpTypeVoid\n%float = OpTypeFloat 32\n%v4 = OpTypeVector %float 4
    %int = OpTypeInt 32 0\n%i2 = OpTypeVector %int 2
    %image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
    %signature = OpTypeFunction %void %image %image %i2
    %main = OpFunction %void None %signature\n%a = OpFunctionParameter %image
    %b = OpFunctionParameter %image\n%at = OpFunctionParameter %i2\n%start = OpLabel
    %first = OpImageRead %v4 %a %at\n%second = OpImageRead %v4 %a %at
    %sum = OpFAdd %v4 %first %second\nOpImageWrite %b %at %sum
    %third = OpImageRead %v4 %a %at\nOpImageWrite %a %at %third
    OpReturn\nOpFunctionEnd"""


def test_a_kernel_s_images_may_alias(tmp_path):
    source = tmp_path / "kernel.spvasm"
    source.write_text(KERNEL)
    assert tally(support.translate(shaders.module(source))[0]) == {"load f": 2, "store f": 2}


def test_a_merge_that_rests_on_a_specialization_constant_says_so(tmp_path):
    [module] = support.translate(compiled(tmp_path, "", "o = TAP(0) * TAP(W) + TAP(0);"))
    assert [operation["specialized"] for operation in module["operations"]][1:] == [True, False]


def test_taps_that_a_specialization_constant_weighs_by_zero_count_only_in_variants(tmp_path):
    [module] = support.translate(compiled(
        tmp_path, "", "for (int i = -N; i <= N; i++) o += float(N - abs(i)) * TAP(i);"))
    [operation] = module["operations"]
    assert operation["executions"] == 7 and tally(module) == {"sample_lz f": 5}
    assert [(instance["use"], counts["executions"], counts["variant_executions"])
            for instance in operation["instances"] for counts in (instance, *instance["resources"])
            ] == [("specialized-out", 0, 2)] * 2 + [("used", 5, 5)] * 2


class CallPaths(support.TestCase):
    def test_the_calls_on_one_line_are_one_path(self):
        source = self.write("x.comp", HEAD + """vec4 tap(int i) { return TAP(i); }
            void main() {
                o = tap(1) + tap(2) + tap(3);
                results[ID] = o + tap(4);
            }""")
        operation, = support.translate(source)[0]["operations"]
        self.assertEqual([each["executions"] for each in operation["instances"]], [3, 1])

    def test_instances_are_in_source_order(self):
        source = self.write("x.comp", HEAD + """vec4 tap(int i) { return TAP(i); }
            vec4 either(int i) {
                if (results[ID].x > 0.0)
                    return tap(i);
                else
                    return tap(i + 1);
            }
            void main() {
                if (ID > 4u)
                    o = either(1);
                else
                    o = either(3);
                results[ID] = o + tap(5);
            }""")
        operation, = support.translate(source)[0]["operations"]
        paths = [[call["line"] for call in each["calls"]] for each in operation["instances"]]
        self.assertEqual((len(paths), paths), (5, sorted(paths)))
