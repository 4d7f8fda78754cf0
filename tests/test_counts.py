"""Bounds from value ranges, the causes of unknown counts, and --assume.

The expected counts are worked out from the loops. test_random_bounds.py runs random ones.
"""

import pytest

import shaders
import support
from generators import batch, bounds

DECLARATIONS = """#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Light { vec4 colour; int count; };
uniform sampler2D map, depth;
layout(push_constant) uniform Params {
    int n, m; uint u; float f; bool fast; ivec2 size; int64_t wide; Light sun;
} params;
layout(set = 1, binding = 2) uniform Anonymous { int bare; Light lights[4]; mat2 turn; };
buffer Work { int items; vec4 queue[]; } work;
vec4 sum;
#define TAP sum += textureLod(map, sum.xy, 0.0)
#define TIMES(bound) for (int k = 0; k < (bound); k++) TAP
int quality() { if (params.fast) return 3; return min(params.n, 6); }
int twice(int value) { return 2 * value; }
"""
STAGES = {"frag": "flat in int given; out vec4 result;",
          "comp": "layout(local_size_x = 8, local_size_y = 4) in; buffer Out { vec4 result; };"}
N, R, F = "int n = params.n;", "int r = clamp(params.n, 1, 4);", "float f = params.f;"

BOUNDS = [
    (f"{R} for (int i = r; i >= -r; i--) TAP;", 9),
    (f"{R} for (int y = -r; y <= r; y++) for (int x = -r; x <= r; x++) TAP;", 81),
    (f"{R} for (int i = -r; i <= r; i += 2) TAP;", 5),
    (f"{R} for (int i = 0; i < 64; i += r) TAP;", 64),
    (f"{R} for (int i = 0; i != r; i++) TAP;", 4),
    (f"{R} while (r-- > 0) TAP;", 4),
    (f"{R} int i = -r; do TAP; while (++i <= r);", 9),
    (f"{R} for (int i = 0; 2 * i < r * r; i++) TAP;", 8),
    (f"{R} for (int i = 1; i <= 16 * r; i *= 2) TAP;", 7),
    (f"{R} for (int i = 1 << r; i > 0; i >>= 1) TAP;", 5),
    (f"{R} TIMES(twice(r));", 8),
    ("int r = min(params.n, 16); for (int i = -r; i <= r; i++) TAP;", 33),
    ("for (int i = max(params.n, 2); i < 10; i++) TAP;", 8),
    ("TIMES(params.n % 5);", 4),
    ("TIMES(int(params.u >> 28));", 15),
    ("TIMES(int(params.u % 40u / 4u));", 9),
    ("TIMES(int(bitfieldExtract(params.u, 4, 3)));", 7),
    ("TIMES(bitCount(params.u));", 32),
    ("TIMES(quality());", 6),
    ("for (int64_t i = 0; i < clamp(params.wide, 0l, 5l) + 1l; i++) TAP;", 6),
    ("for (int i = 0; i < 40; i += sum.x > 0.0 ? 2 : 4) TAP;", 20),
    ("for (int i = 0; i < 40; i++) { TAP; if (sum.x > 0.0) i++; }", 40),
    (f"{R} for (int i = 0; i < 16; i++) {{ if (i >= 2 * r) break; TAP; }}", 8),
    # Branches and selects bound what they test.
    ("TIMES(params.n > 8 ? 8 : params.n);", 8),
    (f"{N} if (n > 12) n = 12; TIMES(n);", 12),
    ("if (params.n <= 5) TIMES(params.n);", 5),
    (f"{N} if (n > 0 && n < 4) for (int i = -n; i <= n; i++) TAP;", 7),
    # Outer counters.
    ("for (int i = 0; i < 40; i++) TIMES(i);", 40 * 39),
    ("for (int i = 0; i < 40; i++) for (int j = i; j < 40; j++) TAP;", 40 * 40),
    (f"{R} for (int s = 8 * r; s > 0; s /= 2) TIMES(s);", 6 * 32),
    # A start and a bound that share a term.
    (f"{N} for (int i = n - 2; i < n + 3; i++) TAP;", 5),
    (f"{N} for (int i = 8 * n; i < 8 * n + 8; i += 2) TAP;", 4),
    ("int x = int(gl_FragCoord.x); for (int i = x - 1; i <= x + 1; i++) TAP;", 3),
    # Floats.
    (f"{F} TIMES(int(min(f, 7.5)));", 7),
    (f"{F} TIMES(int(ceil(3.0 * clamp(f, 0.5, 2.5))));", 8),
    (f"{F} TIMES(int(mix(4.0, 16.0, clamp(f, 0.0, 1.0))));", 16),
    (f"{F} TIMES(clamp(f, 5.0, 32.0));", 32),
    (f"{F} f = clamp(f, 1.0, 4.0); for (float x = -f; x <= f; x += 0.5) TAP;", 17),
    (f"{F} f = clamp(f, 0.25, 1.0); for (float x = 2.0; x > 0.0; x -= f) TAP;", 8),
    (f"{F} TIMES(int(min(4.0 * sin(f), 9.0)));", 9),    # sin(inf) is NaN, and min then gives 9
    (f"{F} for (int i = int(3.0 + sin(f)); i < 8; i++) TAP;", 8),      # int(NaN) is 0
    # Each of these can wrap around, never end, or is bounded only by its type.
    ("TIMES(min(params.n, 4) - 1);", None),
    ("TIMES(2 * min(params.n, 4));", None),
    ("TIMES(params.n / 2);", None),
    ("TIMES(int(gl_FragCoord.x));", None),
    (f"{N} for (int i = n - 2; i <= n + 2; i++) TAP;", None),
    (f"{N} for (int i = n; i < n + 3; i += 2) TAP;", None),
    (f"{R} for (int i = 0; i != r; i += 2) TAP;", None),
    (f"{R} for (int i = 0; i < 8; i += r - 1) TAP;", None),
    (f"{R} for (int i = 2147483640; i <= 2147483643 + r; i++) TAP;", None),
    (f"{F} for (float x = 0.0; !(x >= sin(f)); x += 0.25) TAP;", None),
    (f"{R} for (uint i = uint(r); i >= 0u; i--) {{ TAP; if (sum.a > 9.0) break; }}", None),
]
WORKGROUP_BOUNDS = [
    ("for (uint i = gl_LocalInvocationIndex; i < 100u; i += 32u) TAP;", 4),
    ("for (uint i = gl_LocalInvocationID.x; i < 20u; i += gl_WorkGroupSize.x) TAP;", 3),
    ("for (uint i = 0u; i + gl_LocalInvocationIndex < 100u; i += 32u) TAP;", 4),
    ("for (uint i = gl_SubgroupInvocationID; i < 256u; i += gl_SubgroupSize) TAP;", 8),
    ("TIMES(int(gl_LocalInvocationIndex));", 31),
    ("TIMES(int(gl_LocalInvocationID.y) + 1);", 4),
    ("TIMES(int(gl_LocalInvocationID.z));", 0),
    ("TIMES(int(gl_GlobalInvocationID.x));", None),
]
CAUSES = [
    ("TIMES(params.n);", ["params.n"]),
    ("TIMES(twice(params.n) + params.m);", ["params.m", "params.n"]),
    ("TIMES(bare);", ["bare"]),
    ("TIMES(params.size.y);", ["params.size.y"]),
    ("TIMES(params.sun.count);", ["params.sun.count"]),
    ("TIMES(lights[2].count);", ["lights[2].count"]),
    ("Light light = lights[1]; TIMES(light.count);", ["lights[1].count"]),
    ("TIMES(lights[given].count);", ["lights[].count"]),
    ("TIMES(int(turn[1].x));", ["turn[1].x"]),
    ("TIMES(params.fast ? params.n : params.m);", ["params.fast", "params.m", "params.n"]),
    ("for (int i = 0; i < bare; i++) TIMES(params.n);", ["bare", "params.n"]),
    ("for (int i = 0; i < bare; i++) TIMES(i);", ["bare"]),
    ("for (int i = 0; i < bare; i++) { TAP; if (sum.a > 0.9) break; }", ["bare"]),
    ("TIMES(given);", ["the input given"]),
    ("TIMES(work.items);", ["the buffer member work.items"]),
    ("TIMES(work.queue.length());", ["the length of an array in a buffer"]),
    ("TIMES(int(texture(depth, sum.xy).r));", ["a texel of depth"]),
    ("for (int i; i < 4; i++) TAP;", ["an uninitialized variable"]),
    ("TIMES(4);", []),
]


def compiled(folder, bodies, stage="frag", interface=None):
    """A module in which each body has a line, and a sum, of its own."""
    source = folder / f"loops.{stage}"
    lines = "".join(f"{{ sum = result; {body} result += sum; }}\n" for body in bodies)
    source.write_text(f"{DECLARATIONS}{interface or STAGES[stage]}\n"
                      f"void main() {{ result = vec4(params.f);\n{lines}}}\n")
    return shaders.made([*shaders.compiler(source), "--target-env", "vulkan1.1"], source)


def taps(module, *options):
    (translated,) = support.translate(module, *options)
    return [operation for operation in translated["operations"]
            if all(resource["name"] != "depth" for resource in operation["resources"])]


def counts(module, *options):
    return [operation["executions"] for operation in taps(module, *options)]


def assume(**values):
    return [f"--assume={name.replace('__', '.')}={value}" for name, value in values.items()]


def assert_before_and_after_spirv_opt(cases, module, key):
    for twin in (module, shaders.optimised(module)):
        found = [operation[key] for operation in taps(twin)]
        assert len(found) == len(cases)
        assert [(body, value) for (body, _), value in zip(cases, found)] == cases


@pytest.mark.parametrize("cases, stage", [(BOUNDS, "frag"), (WORKGROUP_BOUNDS, "comp")])
def test_bounds(cases, stage, tmp_path):
    module = compiled(tmp_path, [body for body, _ in cases], stage)
    assert_before_and_after_spirv_opt(cases, module, "executions")


def test_a_specialized_workgroup_size(tmp_path):
    interface = STAGES["comp"].replace("local_size_y = 4", "local_size_y_id = 3")
    module = compiled(tmp_path, ["TIMES(int(gl_LocalInvocationIndex));"], "comp", interface)
    source = tmp_path / "loops.comp"
    by_id = shaders.made([*shaders.compiler(source), "--target-env", "vulkan1.3"], source)
    for form in (module, by_id):
        assert counts(form) == [7]
        (tap,) = taps(form, "--spec", "3=16")
        assert (tap["executions"], tap["specialized"]) == (127, True)


def test_causes(tmp_path):
    module = compiled(tmp_path, [body for body, _ in CAUSES])
    assert_before_and_after_spirv_opt(CAUSES, module, "count_depends_on")


def test_every_name_can_be_assumed_at_every_level(tmp_path):
    cases = [case for case in CAUSES if case[1] and " " not in case[1][0]]
    module = compiled(tmp_path, [body for body, _ in cases])
    options = [f"--assume={name}=3" for name in {name for _, names in cases for name in names}]
    for level in ("-O0", "-O1", "-O2"):
        assert counts(module, level, *options) == [3, 9, 3, 3, 3, 3, 3, 3, 3, 3, 9, 6, 3]


def test_a_stripped_module_has_names_too(tmp_path):
    module = compiled(tmp_path, ["TIMES(params.size.y + lights[1].count);"])
    stripped = tmp_path / "stripped.spv"
    support.run("spirv-opt", "--strip-debug", module, "-o", stripped)
    names = ["push_constants.member5.y", "set1_binding2.member1[1].member1"]
    assert taps(stripped)[0]["count_depends_on"] == names
    assert counts(stripped, *(f"--assume={name}=5" for name in names)) == [10]


def test_each_call_has_its_own_cause(tmp_path):
    interface = STAGES["frag"] + "void blur(int n) { TIMES(n); }"
    module = compiled(tmp_path, ["blur(params.n);", "blur(4 * bare);"], interface=interface)
    (tap,) = taps(module)
    assert tap["count_depends_on"] == ["bare", "params.n"]
    (tap,) = taps(module, *assume(bare=2))
    assert tap["count_depends_on"] == ["params.n"]
    assert [instance["executions"] for instance in tap["instances"]] == [None, 8]
    assert counts(module, *assume(bare=2, params__n=1)) == [9]


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_an_assumption_sets_counts_but_no_instruction(level, tmp_path):
    module = compiled(tmp_path, [
        "for (int i = 0; i < params.n; i++) sum += textureLod(map, sum.xy, params.f * i);",
        "if (params.fast) sum += textureLod(map, sum.xy, params.f);",
        "vec4 texel = texture(map, sum.xy); sum.x += params.fast ? texel.x : texel.y;"])
    plain = taps(module, level)
    assumed = taps(module, level, *assume(params__n=2, params__f=0, params__fast="false"))
    assert [tap["executions"] for tap in assumed] == [2, 0, 1]
    for key in ("instructions", "use"):
        assert [tap[key] for tap in assumed] == [tap[key] for tap in plain]


@pytest.mark.parametrize("assumption, message", [
    ("params.n=1.5", 'params.n is a 32-bit integer, which "1.5" is not'),
    ("params.n=4294967296", 'params.n is a 32-bit integer, which "4294967296" is not'),
    ("params.f=true", 'params.f is a 32-bit float, which "true" is not'),
    ("params.size=2", "params.size is a vector: assume one component at a time"),
    ("lights=2", "lights is not a number: assume its members or elements one at a time")])
def test_a_value_must_suit_its_member(assumption, message, tmp_path):
    done = support.run(support.SPV2MIMG, "--assume", assumption, compiled(tmp_path, ["TAP;"]),
                       status=None)
    assert done.returncode and message in done.stderr


def test_only_a_name_that_the_module_lacks_gets_a_warning(tmp_path):
    module = compiled(tmp_path, ["sum.x += bare;"])    # It has no image operation.
    lacking = ["params.nn", "params.size.z", "lights[4].count", "work.items", "map", "n"]
    names = ["params.m", "lights[3].colour.w", *lacking]
    errors = support.run(support.SPV2MIMG, module,
                         *(f"--assume={name}=1" for name in names)).stderr.splitlines()
    assert len(errors) == len(lacking)
    assert all(name in error for name, error in zip(sorted(lacking), errors))


def test_random_loops_run_between_their_least_and_most_trips(tmp_path):
    """Assuming the selector picks one program, and assuming its inputs too, one run of it."""
    problems, exact, least_reached = [], 0, 0
    for shader in batch.batches(bounds.bounded_by_workgroup, 1, 40, tmp_path, "comp"):
        for index, program in enumerate(shader.programs):
            inputs = batch.random_inputs(program.rng)
            outputs, samples = shader.run(index, inputs | bounds.lane(program.rng), steps=4000)
            values = [f"--assume={name}.{axis}={value!r}" for name, vector in inputs.items()
                      for axis, value in zip("xyzw", vector)]
            for options in ([], values) if outputs is not None else ():
                (module,) = support.translate(shader.path, f"--assume=selector={index}", *options)
                least, most = (module["cost"][path]["instructions"]
                               for path in ("shortest", "longest"))
                if (least or 0) > len(samples) or (most is not None and most < len(samples)):
                    problems.append(shader.blame(
                        index, f"{len(samples)} samples, not {least} to {most}, with {inputs}"))
                exact += bool(options) and 0 < len(samples) == least == most
                least_reached += not options and 0 < len(samples) == least
    assert len(problems) == 0, batch.summary(problems)
    assert exact > 5 and least_reached > 0
