"""The shortest and the longest path of shaders that can be counted by eye, and of random ones."""

import ctypes
import itertools
import random
import re

import pytest

import glslc
import shaders
import spvasm
import support
from generators import batch, exits
from generators.interpreter import Interpreter

RANDOM_SHADERS, WAVES = 60, 6
PREAMBLE = """#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
uniform sampler2D map;
layout(r32i) uniform iimage2D counters;
layout(input_attachment_index = 0) uniform subpassInput below;
layout(push_constant) uniform Draw { int u, v, n; } draw;
buffer Table { int table[]; };
layout(constant_id = 0) const bool FANCY = false;
in vec2 uv;
flat in int d;
out vec4 sum;
#define u draw.u
#define v draw.v
#define n draw.n
#define F intBitsToFloat(u)
"""
# Tk makes k samples, which no other shares. u, v and n are uniform, and d is not.
# By name: (the body of main, after any helpers and a "|"; the shortest path; the longest).
CASES = {
    "straight": ("T2 T1", 3, 3),
    "uniform branch": ("if (u > 0) { T2 } else { T3 } T1", 3, 4),
    "divergent branch": ("if (d > 0) { T2 } else { T3 } T1", 3, 6),
    "uniform in divergent": ("if (d > 0) { if (u > 0) { T2 } else { T3 } } else { T4 }", 2, 7),
    "divergent in uniform": ("if (u > 0) { if (d > 0) { T2 } else { T3 } } else { T4 }", 2, 5),
    "uniform return": ("if (u > 0) { T1 if (v > 0) { T2 return; } } T4", 3, 5),
    "divergent return": ("if (d > 0) { T1 if (u > 0) { T2 return; } } T4", 3, 7),
    "uniform after a divergent return": (
        "if (d > 0) return; if (u > 0) { T2 } else { T3 }", 0, 3),
    "discard": ("T1 if (sum.a < 0.5) discard; T4", 1, 5),
    "demote": ("T1 if (sum.a < 0.5) demote; T4", 1, 5),
    "discard in a helper": ("void test() { if (d > 0) discard; } | T1 test(); T4", 1, 5),
    "uniform switch": (
        "switch (u) { case 0: T1 case 1: T2 break; case 2: T4 break; default: T3 }", 2, 4),
    "fall-through": ("switch (u) { case 0: T3 case 1: T2 break; default: T4 }", 2, 5),
    "divergent switch": ("switch (d) { case 0: T1 case 1: T2 break; default: T4 } T1", 3, 8),
    "short circuit": ("if (u > 0 && texture(map, uv).r > 0.5) { T2 } else { T4 }", 3, 7),
    # Tests of one value
    "other values": ("if (u > 0) { T2 } if (!(v > 0)) { T3 }", 0, 5),
    "a condition and its opposite": ("if (u > 0) { T2 } T1 if (!(u > 0)) { T3 }", 3, 4),
    "divergent opposites": ("if (d > 0) { T2 } if (d <= 0) { T3 }", 2, 5),
    "opposites with a pair": ("if (u < v) { T2 } if (v <= u) { T3 }", 2, 3),
    "float opposites": ("if (uv.x < 0.0) { T2 } if (uv.x >= 0.0) { T3 }", 2, 5),
    "only a NaN is neither": ("if (F > 0.0) { T1 } else if (F <= 0.0) { T2 } else { T4 }", 1, 4),
    "tests for a NaN": ("if (F != F) { T2 } T1 if (F != F) { T3 }", 1, 6),
    "a negative zero": ("if (F > -0.0) { T2 } T1 if (F > -0.0) { T3 }", 1, 6),
    "a float's bits": ("if (u == -1) { T4 } T1 if (F > 0.0) { T2 }", 1, 5),
    "values that exclude": ("if (u == 0) { T2 } if (u == 1) { T3 } if (2 == u) { T4 }", 0, 4),
    "ranges that overlap": ("if (u > 0) { T2 } if (u < 5) { T3 } if (u < 0) { T1 }", 2, 5),
    "signed and unsigned": ("if (u < 0) { T2 } if (uint(u) < 7u) { T3 }", 0, 3),
    "parts of conditions": ("if (u > 0 && v > 0) { T2 } if (u < 0 || v < 0) { T3 }", 0, 3),
    "De Morgan": ("if (n != 0 && u > 0) { T2 } if (!(n != 0) || u <= 0) { T3 }", 2, 3),
    "a switch and an if": (
        "switch (u) { case 0: T4 break; default: T1 } if (u != 0) { T2 }", 3, 4),
    "interleaved tests": (
        "if (u > 0) { T4 } if (v > 0) { T1 } if (u <= 0) { T2 } if (v <= 0) { T3 }", 3, 7),
    "opposites in a loop": (
        "for (int i = 0; i < 40; i++) { if (i > u) { T2 } if (i <= u) { T3 } }", 80, 120),
    "a flag after an if": ("bool f = false; if (u > 0) { T2 f = true; } if (!f) { T3 }", 2, 3),
    # Loops
    "unrolled, with a break": ("for (int i = 0; i < 8; i++) { T1 if (d == i) break; }", 1, 8),
    "rolled, with a break": ("for (int i = 0; i < 80; i++) { T1 if (d == i) break; }", 1, 80),
    "rolled, with a continue": (
        "for (int i = 0; i < 80; i++) { T1 if (d == i) continue; T2 }", 80, 240),
    "rolled do-while": ("int i = 0; do { T2 } while (++i < 80);", 160, 160),
    "a sample in the test": (
        "for (int i = 0; sum += texture(map, uv * i), i < 80; i++) { T2 }", 241, 241),
    "nested": ("for (int j = 0; j < 40; j++) for (int i = 0; i < 50; i++) { T1 }", 2000, 2000),
    "bounded": ("for (int i = 0; i < clamp(n, 2, 5); i++) { T1 }", 2, 5),
    "uniform return from a loop": (
        "for (int i = 0; i < 4; i++) { T1 if (u == i) { T2 return; } } T8", 3, 12),
    "uniform return from a rolled loop": (
        "for (int i = 0; i < 40; i++) { T1 if (u == i) { T8 return; } } T2", 9, 48),
    "divergent return from two loops": (
        "for (int j = 0; j < 40; j++) for (int i = 0; i < 40; i++) { T1 if (d == i) return; } T8",
        1, 1608),
    "uniform return from a loop in a branch in a loop": (
        "for (int j = 0; j < 40; j++) if (v > j) for (int i = 0; i < 2; i++) {"
        " T1 if (u == i) return; } T8", 1, 88),
    "uniform return from a switch": (
        "switch (u) { case 0: T2 if (v > 0) { T4 return; } break; default: T1 } T3", 4, 6),
    # What can differ between lanes
    "phi of a divergent branch": (
        "int k = u; if (d > 0) { T1 k = v; } T1 if (k > 0) { T2 } else { T3 }", 3, 7),
    "phi of a uniform branch": (
        "int k = u; if (n > 0) { if (d > 0) { T1 } k = v; } if (k > 0) { T2 } else { T3 }", 2, 4),
    "counter inside a divergent loop": (
        "for (int i = 0; i < 40; i++) { if (i > u) { T2 } else { T3 } if (d == i) break; }",
        2, 120),
    "counter after a divergent loop": (
        "int i = 0; while (table[i] < d) i++; if (i > 3) { T2 } else { T3 }", 2, 5),
    "counter after a uniform loop": (
        "int i = 0; while (table[i] < u) i++; if (i > 3) { T2 } else { T3 }", 2, 3),
    "uniform texel": ("if (texelFetch(map, ivec2(u), 0).r > 0.5) { T2 } else { T3 }", 3, 4),
    "divergent texel": ("if (texelFetch(map, ivec2(d), 0).r > 0.5) { T2 } else { T3 }", 3, 6),
    "subpass input": ("if (subpassLoad(below).r > 0.5) { T2 } else { T3 }", 3, 6),
    "divergent load": ("if (table[d] > 0) { T2 } else { T3 }", 2, 5),
    "image atomic": ("if (imageAtomicAdd(counters, ivec2(0), 1) > 0) { T2 } else { T3 }", 3, 6),
    "buffer atomic": ("if (atomicAdd(table[0], 1) > 0) { T2 } else { T3 }", 2, 5),
    "reduction": ("if (subgroupMax(d) > 0) { T2 } else { T3 }", 2, 3),
    "scan": ("if (subgroupInclusiveAdd(u) > 0) { T2 } else { T3 }", 2, 5),
    "broadcast": ("if (subgroupBroadcastFirst(d) > 0) { T2 } else { T3 }", 2, 3),
    "broadcast after a divergent loop": (
        "int k; do k = subgroupBroadcastFirst(d); while (k != d); if (k > 0) { T2 } else { T3 }",
        2, 5),
    "result of a helper": (
        "int pick() { if (d > 0) return u; return v; } | if (pick() > 0) { T2 } else { T3 }", 2, 5),
    # What costs nothing
    "merged and unread": ("sum += texture(map, uv) * texture(map, uv); texture(map, -uv);", 1, 1),
    "size query": ("sum.xy += textureSize(map, 0);", 0, 0),
    "specialized out": ("if (FANCY) { T4 } T1", 1, 1),
}


def module_of(text, folder):
    helpers, _, body = text.rpartition(" | ")
    keys = itertools.count(1)

    def taps(count):
        return " ".join(f"sum += textureLod(map, sum.xy + {next(keys)}.0, 0.0);"
                        for _ in range(int(count[1])))
    source = folder / "paths.frag"
    source.write_text(PREAMBLE + re.sub(
        r"\bT(\d)\b", taps, f"{helpers}\nvoid main() {{ sum = uv.xyxy; {body} }}\n"))
    return shaders.module(source)


def paths(*arguments, measure="instructions"):
    """Of each module, the measure on both paths, as (known, open, nesting)."""
    return [[tuple(module["cost_terms"][path][measure].values())
             for path in ("shortest", "longest")] for module in support.translate(*arguments)]


def known(shortest, longest):
    return [(shortest, 0, 0), (longest, 0, 0)]


@pytest.mark.parametrize("name", CASES)
def test_as_written_and_after_spirv_opt(name, tmp_path):
    text, shortest, longest = CASES[name]
    module = module_of(text, tmp_path)
    assert paths(module, shaders.optimised(module)) == [known(shortest, longest)] * 2


@pytest.mark.parametrize("text, shortest, longest", [
    ("T2 for (int i = 0; i < n; i++) { T3 }", 2, (2, 3, 1)),
    ("int i = 0; do { T3 } while (++i < n);", 3, (0, 3, 1)),
    ("for (int j = 0; j < n; j++) { T1 for (int i = 0; i < u; i++) { T2 } }", 0, (0, 3, 2)),
    ("for (int j = 0; j < 40; j++) for (int i = 0; i < n; i++) { T2 }", 0, (0, 80, 1)),
    ("if (u > 0) { T1 return; } for (int i = 0; i < n; i++) { T2 }", 0, (0, 2, 1)),
    ("if (u > 0) { T5 return; } for (int i = 0; i < n; i++) { T2 }", 0, (3, 2, 1))])
def test_a_loop_of_unknown_count_stays_apart(text, shortest, longest, tmp_path):
    assert paths(module_of(text, tmp_path)) == [[(shortest, 0, 0), longest]]


@pytest.mark.parametrize("measure, text, shortest, longest", [
    ("depth", "sum = texture(map, uv) + texture(map, -uv);", 1, (1, 0, 0)),
    ("depth", "T3 if (u > 0) { T2 } T1", 4, (6, 0, 0)),
    ("depth", "if (texture(map, uv).r > 0.5) sum = textureLod(map, -uv, 0);", 1, (1, 0, 0)),
    ("depth", "for (int i = 0; i < 80; i++) sum += texture(map, uv * i);", 1, (1, 0, 0)),
    ("depth", "for (int i = 0; i < n; i++) sum += texture(map, uv * i);", 0, (1, 0, 0)),
    ("depth", "vec4 a = sum, b = a, c = a, e = a, f = a; for (int i = 0; i < 80; i++) {"
     " a = b; b = c; c = e; e = f; f = texture(map, uv * i); sum += a; }", 1, (1, 0, 0)),
    ("depth", "T6 vec2 at = uv; for (int i = 0; i < 80; i++) {"
     " at = textureLod(map, at, 0).xy; sum.xy += at; } T1", 81, (81, 0, 0)),
    ("depth", "T1 for (int i = 0; i < 80; i++) { T2 } T1", 162, (162, 0, 0)),
    ("depth", "int i = 0; do { T1 } while (++i < 80); T1", 81, (81, 0, 0)),
    ("depth", "for (int i = 0; i < 80; i++) { T1 if (d == i) break; }", 1, (80, 0, 0)),
    ("depth", "T2 for (int i = 0; i < n; i++) { T3 }", 2, (2, 3, 1)),
    ("depth", "for (int j = 0; j < 40; j++) for (int i = 0; i < 50; i++) { T1 }", 2000,
     (2000, 0, 0)),
    ("depth", "for (int j = 0; j < 40; j++) { vec2 at = sum.xy;"
              " for (int i = 0; i < 50; i++) sum += texture(map, at * i); }", 40, (40, 0, 0)),
    ("texel_bytes", "T1 sum += imageLoad(counters, ivec2(d)); if (d > 0)"
                    " imageAtomicAdd(counters, ivec2(0), 1);", 4, (12, 0, 0)),
    ("buffer_accesses", "sum += table[u] + table[d]; int unread = table[d + 1];"
                        " for (int i = 0; i < 40; i++) table[d * i] = 1; if (u > 0)"
                        " atomicAdd(table[-d], 1);", 41, (42, 0, 0))])
def test_the_other_measures(measure, text, shortest, longest, tmp_path):
    module = module_of(text, tmp_path)
    assert paths(module, shaders.optimised(module), measure=measure) == [
        [(shortest, 0, 0), longest]] * 2


def test_assumptions_decide_branches_and_loops(tmp_path):
    module = module_of("if (u > 0) { T1 return; } for (int i = 0; i < n; i++) { T2 }", tmp_path)
    assert paths("--assume", "draw.n=7", module) == [known(1, 14)]
    assert paths("--assume", "draw.n=7", "--assume", "draw.u=0", module) == [known(14, 14)]
    assert paths("--assume", "draw.u=1", module) == [known(1, 1)]


def test_a_baseline_has_the_paths_of_all_variants(tmp_path):
    (tmp_path / "new").mkdir()
    old = module_of("if (FANCY) { T4 } else { T1 }", tmp_path)
    new = module_of("if (FANCY) { T4 } T1", tmp_path / "new")
    assert paths(old) == paths(new) == [known(1, 1)]
    done = support.run(support.SPV2MIMG, "--diff", old, new, "--fail-on", "worse", status=1)
    assert "longest path: image instructions 4 -> 5" in done.stdout


def test_the_cheapest_and_the_most_expensive_entry_point():
    module = shaders.module(shaders.FOLDER / "analysis/entry-points.spvasm")
    (pixel,), (vertex,) = (paths("--entry", name, module) for name in ("pixel", "vertex"))
    assert pixel != vertex
    assert paths(module) == [[min(pixel[0], vertex[0]), max(pixel[1], vertex[1])]]


def test_irreducible_control_flow_gets_loose_bounds(tmp_path):
    module = tmp_path / "tangle.spv"
    module.write_bytes(spvasm.module(f"""
        %x = OpCompositeExtract %float %position 0
        %either = OpFOrdLessThan %bool %x %float_0
        OpBranchConditional %either %first %second
        %first = OpLabel {spvasm.SAMPLE}
        OpBranch %second
        %second = OpLabel
        OpBranchConditional %either %first %done
        %done = OpLabel"""))
    assert paths(module) == [[(0, 0, 0), (0, 1, 1)]]


@pytest.mark.parametrize("cases, shortest", [(300, 1), (2000, 0)])
def test_a_huge_divergent_switch_gets_loose_bounds(cases, shortest, tmp_path):
    text = "".join(f"case {i}: T1 break; " for i in range(1, cases))
    assert paths(module_of(f"switch (d) {{ {text} default: T1 }}", tmp_path)) == [
        known(shortest, cases)]


def paths_in_library(module, flags):
    """The program shows no paths below -O2."""
    def structure(*members):
        fields = [(f"member{i}", member) for i, member in enumerate(members)]
        return type("Structure", (ctypes.Structure,), {"_fields_": fields})
    for name in ("libmimg", "libspv2mimg"):
        library = ctypes.CDLL(str(max(support.BUILD.glob(f"{name}.so.*"))), ctypes.RTLD_GLOBAL)
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    path = ctypes.POINTER(ctypes.POINTER(structure(ctypes.c_uint64, ctypes.c_uint64)))
    library.spv2mimg_create.restype = library.mimg_find_target.restype = pointer
    library.spv2mimg_find_cost.restype = ctypes.POINTER(structure(ctypes.c_int, path, path))
    options = structure(size, ctypes.c_uint32, pointer, pointer, size)()
    options.member0, options.member1 = ctypes.sizeof(options), flags
    translator, words = pointer(library.spv2mimg_create(ctypes.byref(options))), module.read_bytes()
    library.spv2mimg_read(translator, words, size(len(words)))
    cost = library.spv2mimg_find_cost(translator, pointer(library.mimg_find_target(b"gfx1030")))[0]
    totals = [(path[0][0].member0, path[0][0].member1) for path in (cost.member1, cost.member2)]
    library.spv2mimg_destroy(translator)
    return totals


@pytest.mark.once
@pytest.mark.parametrize("flags", [0, 1], ids=["O1", "O0"])
def test_the_library_has_paths_below_O2(flags, tmp_path):
    differing = {"merged and unread": (2 + flags,) * 2, "specialized out": (1, 1 + 4 * flags)}
    found = {name: paths_in_library(module_of(text, tmp_path), flags)
             for name, (text, _, _) in CASES.items()}
    assert found == {name: [(count, 0) for count in differing.get(name, counts)]
                     for name, (_, *counts) in CASES.items()}


def run_wave(interpreter, rng):
    """For each lane, the addresses that it samples; None if it is discarded."""
    uniforms = {"flags": rng.getrandbits(31), "n": rng.randrange(5)}
    for lane in (rng.getrandbits(31), rng.getrandbits(31), 1, 2, 2 ** 31 - 1):
        addresses = set()

        def access(one):
            addresses.add(one.coordinate)
            return (0.5,) * 4
        outputs = interpreter.run({**uniforms, "lane": lane}, access, 10 ** 6)
        yield addresses if outputs else None


def test_random_exits_stay_between_the_paths():
    rng, problems, reached = random.Random(batch.SEED), [], 0
    sources = [exits.glsl(rng) for _ in range(RANDOM_SHADERS)]
    modules = glslc.fragment_modules(sources)
    for source, module, found in zip(sources, modules, paths(*modules), strict=True):
        (shortest, *_), (longest, unknown, _) = found
        interpreter = Interpreter(module.read_bytes())
        waves = [[lane for lane in run_wave(interpreter, rng) if lane is not None]
                 for _ in range(WAVES)]
        least = min((len(lane) for wave in waves for lane in wave), default=shortest)
        most = max(len(set().union(*wave)) for wave in waves)
        if least < shortest or most > longest or unknown:
            problems.append(f"it ran {least} to {most}, not {found}\n{source}")
        reached += most == longest
    assert len(problems) == 0, batch.summary(problems)
    assert reached > RANDOM_SHADERS / 4
