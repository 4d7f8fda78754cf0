"""What differs between lanes, and the paths, waterfall loops and warnings that follow from it.

Each line of a table is an answer, from the SPIR-V and Vulkan specifications, and a main(). What
stands before a ` :: ` is declared outside main(). After a `/` is the answer for the module
that spirv-opt -O makes of it, if that differs.
"""

import pytest

import glslc
import shaders
import support

EXTENSIONS = """EXT_nonuniform_qualifier EXT_demote_to_helper_invocation EXT_terminate_invocation
    EXT_control_flow_attributes EXT_spirv_intrinsics ARB_shader_group_vote ARB_shader_ballot
    ARB_gpu_shader_int64 AMD_shader_ballot KHR_shader_subgroup_vote KHR_shader_subgroup_ballot
    KHR_shader_subgroup_arithmetic KHR_shader_subgroup_shuffle KHR_shader_subgroup_quad
    KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_clustered
    NV_shader_subgroup_partitioned"""
PREAMBLE = "#version 460\n" + "".join(
    f"#extension GL_{name} : require\n" for name in EXTENSIONS.split()) + """
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform sampler2D t2;
layout(binding = 2) uniform sampler2D maps[];
layout(binding = 3) coherent buffer Queue { int state, next; };
layout(binding = 4, r32i) coherent uniform iimage2D board;
layout(binding = 5) readonly buffer Lists { int list[]; };
layout(push_constant) uniform Constants { vec4 k; int n; };
layout(location = 0) in vec4 c;
layout(location = 1) flat in int id;
layout(location = 2) flat in int other;
layout(location = 0) out vec4 o;
#define PIXEL int(c.z)
#define TAP o += texture(t, c.xy * 2.0)
#define GRAD(d) o += textureGrad(t, c.xy, d, d)
#define READ(index) o += textureLod(maps[index], c.xy, 0.0)
#define EITHER(test) if (test) o = textureLod(t, c.xy, 0.0); else o = textureLod(t2, c.xy, 0.0)
#define FIRST subgroupBroadcastFirst
#define ACROSS subgroupQuadSwapHorizontal
#define DOWN subgroupQuadSwapVertical
#define CONTENDED (atomicAdd(next, 1) < 5)
"""

# Whether the condition is the same in the whole wave, only in each quad, or in neither.
CONDITIONS = """
    wave subgroupAny(c.x > 0.0)
    wave subgroupAllEqual(c.xy)
    wave allInvocationsARB(c.x > 0.0)
    wave allInvocationsEqualARB(c.x > 0.0)
    wave ballotARB(c.x > 0.0) != 0ul
    wave readFirstInvocationARB(c.x) > 0.0
    wave readInvocationARB(c.xy, n).y > 0.0
    wave FIRST(c).w > 0.0
    wave subgroupBroadcast(c.x, 3) > 0.0
    wave subgroupShuffle(c.x, n) > 0.0
    none subgroupShuffle(c.x, PIXEL) > 0.0
    quad subgroupShuffle(c.x, id) > 0.0
    none subgroupShuffleXor(c.x, 1) > 0.0
    none subgroupShuffleUp(c.x, 1) > 0.0
    wave subgroupBallotBitCount(subgroupBallot(c.x > 0.0)) > 3
    none subgroupBallotInclusiveBitCount(subgroupBallot(true)) > 3
    none subgroupBallotExclusiveBitCount(uvec4(n)) > 3
    wave subgroupBallotFindLSB(subgroupBallot(c.x > 0.0)) > 3
    wave subgroupBallotFindMSB(subgroupBallot(c.x > 0.0)) > 3
    wave subgroupBallotBitExtract(subgroupBallot(c.x > 0.0), n)
    none subgroupBallotBitExtract(subgroupBallot(c.x > 0.0), PIXEL)
    none subgroupInverseBallot(uvec4(n))
    none subgroupElect()
    wave subgroupMax(c.x) > 0.0
    wave subgroupOr(PIXEL) > 0
    none subgroupInclusiveAdd(n) > 0
    none subgroupExclusiveMin(c.x) > 0.0
    quad subgroupClusteredMax(c.x, 4) > 0.0
    quad subgroupClusteredOr(PIXEL, 16) > 0
    none subgroupClusteredMax(c.x, 2) > 0.0
    wave maxInvocationsAMD(c.x) > 0.0
    wave minInvocationsNonUniformAMD(c.x) > 0.0
    none addInvocationsInclusiveScanAMD(n) > 0
    none mbcntAMD(ballotARB(true)) > 3
    none swizzleInvocationsAMD(c.x, uvec4(1, 0, 3, 2)) > 0.0
    none writeInvocationAMD(0, 1, 3) > 0
    none subgroupPartitionNV(PIXEL).x > 3
    none subgroupPartitionedAddNV(1, subgroupPartitionNV(PIXEL)) > 3
    quad subgroupQuadBroadcast(c.x, 1) > 0.0
    wave subgroupQuadBroadcast(k.x, 1) > 0.0
    none subgroupQuadSwapHorizontal(c.x) > 0.0
    quad subgroupQuadSwapDiagonal(id) > 0
    quad dFdyCoarse(c.x) > 0.0
    quad fwidthCoarse(c.x) > 0.0
    none dFdxFine(c.x) > 0.0
    quad gl_FrontFacing
    quad list[id] > 0
    none gl_SubgroupInvocationID > 3
    wave gl_SubgroupSize > 32
    none helperInvocationEXT()"""

LONGEST_PATHS = """
    2 int v; do v = state; while (CONTENDED); EITHER(v > 2);
    1 int v, i = 0; do v = state; while (++i < n); EITHER(v > 2);
    1 int v; do v = n; while (CONTENDED); EITHER(v > 2);
    2 int v; do v = FIRST(id); while (CONTENDED); EITHER(v > 2);
    2 uint v; do v = subgroupBallot(true).x; while (CONTENDED); EITHER(v > 2);
    2 int i = 0; while (i < id) i++; EITHER(list[i] > 2);
    2 int i = 0; for (; i < 4; i++) if (c[i] > 0.0) break; EITHER(i > 2);
    1 int i = 0; for (; i < 4; i++) if (k[i] > 0.0) break; EITHER(i > 2);
    2 bool hit = false; for (int i = 0; i < n; i++) if (i == id) { hit = true; break; } EITHER(hit);
    2 int v; for (int i = 0; i < n; i++) do v = state; while (CONTENDED); EITHER(v > 2);
    1 int i = 0; while (subgroupAny(i < id)) i++; EITHER(i > 2);
    2 int poll() { for (;;) { int v = state; if (CONTENDED) return v; } } :: EITHER(poll() > 2);
    2 int get() { return state; } :: int v; do v = get(); while (CONTENDED); EITHER(v > 2);
    1 o = texture(t, c.xy); o.x += subgroupAdd(c.z); o += texture(t, c.xy);"""

# Whether the sample costs a waterfall loop, and has the warning. spirv-opt moves `x; break;` past
# its loop, where the lanes are together again, so it does break those loops.
WATERFALLS = """
    1/1+missing for (;;) { int i = FIRST(id); if (i == id) { READ(i); break; } }
    1/1+missing for (;;) if (FIRST(id) == id) { READ(id); break; }
    1 for (;;) { int i = FIRST(id); if (i != id) continue; READ(i); break; }
    1/1+missing for (;;) { int i = readFirstInvocationARB(id); if (id == i) { READ(i); break; } }
    1/1+missing for (;;) { int i = subgroupMin(id); if (i == id) { READ(i); break; } }
    1/1+missing for (;;) { uint i = FIRST(uint(id)); if (i == uint(id)) { READ(i); return; } }
    1 for (bool done = false; !done;) { int i = FIRST(id); if (i == id) { READ(i); done = true; } }
    1 bool done; do { int i = FIRST(id); done = i == id; if (done) READ(i); } while (!done);
    1 int i; do { i = FIRST(id); if (i == id) READ(i); } while (i != id);
    1 for (;;) { int i = FIRST(id); if (i == id) { READ(FIRST(id)); break; } }
    1/1+missing for (;;) { int i = FIRST(id); if (i == id) { READ(list[i] + 1); break; } }
    1 for (;;) { int i = FIRST(id); if (i == id) { READ(nonuniformEXT(i)); break; } }
    1/1+missing for (;;) { ivec2 v = ivec2(id, other), i = FIRST(v); if (i == v) { READ(i.y);
        break; } }
    1/1+missing for (;;) { float i = FIRST(c.z); if (i == c.z) { READ(int(i)); break; } }
    1/1+missing for (;;) { int i = FIRST(id), j = FIRST(other); if (i == id && j == other) {
        READ(i); break; } }
    1/1+missing void get(int at) { for (;;) { int i = FIRST(at); if (i == at) { READ(i);
        return; } } } :: get(id);
    1/1+missing void get(int at) { READ(at); } :: for (;;) { int i = FIRST(id); if (i == id) {
        get(i); break; } }
    1/1+missing bool first(int at) { return FIRST(at) == at; } :: for (;;) if (first(id)) {
        READ(id); break; }
    1 for (uvec4 left = subgroupBallot(true); left != uvec4(0);) {
        int i = subgroupShuffle(id, subgroupBallotFindLSB(left));
        left &= ~subgroupBallot(i == id); if (i == id) READ(i); }
    1 for (bool todo = true; subgroupAny(todo);) if (todo) { int i = FIRST(id); if (i == id) {
        READ(i); todo = false; } }
    1 for (int at = id; at < 99;) { int i = subgroupMin(at); if (i >= at) { READ(i); at = 99; } }
    0 for (;;) { int i = FIRST(id); if (i == id) { READ(n); break; } }
    0 READ(FIRST(id));
    0 if (subgroupAllEqual(id)) READ(id);
    0 if (FIRST(id) == id) READ(id);
    0 if (subgroupAll(FIRST(id) == id)) READ(list[id]);
    0 if (!subgroupAny(FIRST(id) != id)) READ(id);
    0 if (subgroupBallot(FIRST(id) == id) == subgroupBallot(true)) READ(id);
    0 for (int i = 0; i < n; i++) if (subgroupAllEqual(list[id + i])) READ(list[id + i]);
    0 for (int i = 0; i < n; i++) if (subgroupAny(c.x > i)) READ(i);
    0 int i = 0; for (; i < n; i++) if (c.x > i) discard; READ(i);
    0 int i = 0; while (i < n && k.x > i) i++; READ(i);
    0+missing int i = 0; while (i < n && c.x > i) i++; READ(i);
    0+missing int i = 0; for (; i < 3; i++) if (c.x < k[i]) break; READ(i);
    0+missing int v; do v = state; while (CONTENDED); READ(v);
    1+missing int i; do i = FIRST(id); while (i != id); READ(i);
    0+missing if (subgroupAny(c.x > 0.0)) READ(id);
    0+missing if (subgroupAllEqual(other)) READ(id);
    0+missing if (!subgroupAllEqual(id)) READ(id);
    0+missing if (FIRST(other) == other) READ(id);
    0+missing if (FIRST(id) != id) READ(id);
    0+missing for (;;) if (FIRST(other) == other) { READ(id); break; }
    0+missing READ(atomicAdd(next, 1));
    0+missing READ(subgroupShuffleXor(id, 1));
    0+missing READ(subgroupClusteredMax(id, 4));"""

DERIVATIVES = """
    divergent if (c.x > 0.0) GRAD(dFdx(c.xy * 2.0));
    divergent if (c.x > 0.0) GRAD(dFdyFine(c.xy * 2.0));
    divergent if (c.x > 0.0) GRAD(dFdxCoarse(c.xy * 2.0));
    divergent if (c.x > 0.0) o = textureLod(t, c.xy, log2(fwidth(c.x * 2.0)));
    divergent if (c.x > 0.0) o = textureLod(t, c.xy, textureQueryLod(t2, c.xy * 2.0).x);
    divergent float lod = 0.0; if (c.x > 0.0) lod = fwidth(c.y * 2.0); o = textureLod(t, c.xy, lod);
    divergent if (c.x > 0.0) imageStore(board, ivec2(id), ivec4(dFdx(c.y * 2.0)));
    divergent vec2 slope(vec2 v) { return dFdx(v * 2.0); } :: if (c.x > 0.0) GRAD(slope(c.xy));
    divergent for (int i = 0; i < PIXEL; i++) GRAD(dFdx(c.xy * i));
    divergent if (c.x > 0.0) return; GRAD(dFdx(c.xy * 2.0));
    divergent switch (PIXEL) { case 1: TAP; }
    divergent for (int i = 0; i < 4; i++) { o += texture(t, c.xy * i); if (o.a > 0.5) break; }
    divergent if (c.x > 0.0) { if (subgroupAny(c.y > 0.0)) TAP; }
    divergent float x = 0.0; if (c.y > 0.0) x = 1.0; if (x > k.x) TAP;
    none vec2 d = dFdx(c.xy * 2.0); if (c.x > 0.0) GRAD(d);
    none vec2 v = c.xy * 2.0; if (c.x > 0.0) GRAD(dFdx(v));
    none if (c.x > 0.0) GRAD(dFdx(c.xy));
    none if (id > 0) GRAD(dFdx(c.xy * 2.0));
    none if (c.x > 0.0) o = textureLod(t, c.xy, 0.0) * fwidth(c.x * 2.0);
    none if (c.x > 0.0) o.x = 1.0; TAP;
    none if (c.x > 0.0) o = textureGather(t, c.xy * 2.0);
    none for (int i = 0; i < id; i++) o += texture(t, c.xy * i);
    none for (int i = 0; i < PIXEL; i++) o.x += k.x; TAP;
    none if (dFdxCoarse(c.x) > 0.0) return; TAP;
    none float x = c.x + ACROSS(c.x); if (x + DOWN(x) > 0.0) TAP;
    none float x = c.x; if (max(max(max(x, ACROSS(x)), DOWN(x)), ACROSS(DOWN(x))) > 0.0) TAP;
    none bool b = c.x > 0.0, x = ACROSS(b); b = b || x; x = DOWN(b); if (b || x) TAP;
    divergent if (c.x + ACROSS(c.x) > 0.0) TAP;
    kill if (c.x > 0.0) discard; TAP;
    kill if (c.x > 0.0) terminateInvocation; TAP;
    kill if (c.x > 0.0) { o.x = c.y > 0.0 ? sin(c.z) : 0.0; if (n > 0) discard; } TAP;
    kill if (n > 0) { if (c.x > 0.0) discard; } TAP;
    kill if (c.x > 0.0) discard; GRAD(dFdx(c.xy * 2.0));
    kill if (c.x > 0.0) discard; o = textureLod(t, c.xy, textureQueryLod(t2, c.xy * 2.0).x);
    kill void clip(float x) { if (x < 0.0) discard; } :: clip(c.x); TAP;
    kill void end() { discard; } :: if (c.x > 0.0) end(); TAP;
    kill void tap() { TAP; } :: if (c.x > 0.0) discard; tap();
    kill for (int i = 0; i < n; i++) if (c.x > i) discard; TAP;
    kill for (int i = 0; i < 2; i++) { o += texture(t, c.xy + i); if (o.a > 0.5) discard; }
    kill for (int i = 0; i < n; i++) { o += texture(t, c.xy + i); if (o.a > 0.5) discard; }
    kill if (c.x > 0.0) { if (n > 0) state = 1; discard; } TAP;
    kill switch (PIXEL) { case 1: discard; } TAP;
    kill if (c.x > 0.0) { if (c.y > 0.0) discard; } else o.x = 1.0; TAP;
    none if (c.x > 0.0) demote; TAP;
    none for (int i = 0; i < n; i++) { o += texture(t, c.xy + i); if (o.a > 0.5) demote; }
    none TAP; if (o.a > 0.5) discard;
    none vec2 v = c.xy * 2.0; if (c.x > 0.0) discard; o = texture(t, v);
    none if (c.x > 0.0) discard; o = texture(t, c.xy);
    none if (c.x > 0.0) discard; o = texture(t, k.xy * 2.0);
    none if (c.x > 0.0) discard; o = textureLod(t, c.xy * 2.0, 0.0);
    none if (id > 0) discard; TAP;
    none if (n > 0) { if (c.x > 0.0) discard; } else TAP;"""


def rows(table):
    lines = table.replace("\n        ", " ").strip().splitlines()
    return [line.split(maxsplit=1) for line in lines]


def assert_answers(cases, answer_of):
    parts = [code.rpartition(" :: ") for _, code in cases]
    paths = glslc.fragment_modules([f"{PREAMBLE}{outside} void main() {{ o = vec4(0); {main} }}\n"
                                    for outside, _, main in parts])
    wrong = [f"{answer_of(module)}, not {answer}{', optimised' * -side}: {code}"
             for side, forms in ((0, paths), (-1, map(shaders.optimised, paths)))
             for (answer, code), module in zip(cases, support.translate(*forms), strict=True)
             if str(answer_of(module)) != answer.split("/")[side]]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


def remarks(module):
    return {remark["name"] for operation in module["operations"]
            for part in (operation, *operation["instances"]) for remark in part["remarks"]}


def longest(module, measure="instructions"):
    return module["cost"]["longest"][measure]


def test_subgroup_operations():
    """A wave that disagrees runs both sides, and a quad that does has no derivatives."""
    def answer(module):
        return {(1, False): "wave", (2, False): "quad", (2, True): "none"}.get(
            (longest(module), "divergent-derivatives" in remarks(module)))
    assert_answers([(scope, f"if ({test}) TAP; else o = texture(t2, c.xy);")
                    for scope, test in rows(CONDITIONS)], answer)


def test_values_after_a_loop():
    assert_answers(rows(LONGEST_PATHS), longest)


def test_waterfall_loops():
    def answer(module):
        loops = int(module["operations"][0]["waterfall"])
        return f"{loops}{'+missing' * ('nonuniform-missing' in remarks(module))}"
    assert_answers(rows(WATERFALLS), answer)


def test_derivatives():
    names = {"divergent-derivatives": "divergent", "derivatives-after-kill": "kill"}
    assert_answers(rows(DERIVATIVES), lambda module: "+".join(
        names[name] for name in sorted(remarks(module) & names.keys())) or "none")
