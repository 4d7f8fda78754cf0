"""What a module says beyond its arithmetic: Volatile, float controls, statics and group operations.

The answers are the specifications'. radv/folds.py asks RADV about those that GLSL can spell.
"""

import pytest

import shaders
import sketch
import spvasm
import support
from matrix.assembler import GRAMMAR

MEMORY = """
%inner = OpTypeStruct %v2
%block = OpTypeStruct %inner
%blocks = OpTypeArray %block %int_4
%to_blocks = OpTypePointer StorageBuffer %blocks
%to_v2 = OpTypePointer StorageBuffer %v2
%to_own_v2 = OpTypePointer Function %v2
%buffer = OpVariable %to_blocks StorageBuffer
%to_bool_in = OpTypePointer Input %bool
%to_float_in = OpTypePointer Input %float
"""
TWO_SAMPLES = """
%first = OpImageSampleExplicitLod %v4 %texture %at_1 Lod %float_0
%second = OpImageSampleExplicitLod %v4 %texture %at_2 Lod %float_0
%sum = OpFAdd %v4 %first %second
OpStore %colour %sum
"""
CHAIN = "%pointer = OpAccessChain %to_v2 %buffer %int_1 %int_0 %int_0\n"


def twice(text):
    return text.replace("@", "1") + text.replace("@", "2")


def translated(tmp_path, binary):
    path = tmp_path / "x.spv"
    path.write_bytes(binary)
    return support.translate(path)[0]


def longest(tmp_path, binary):
    return translated(tmp_path, binary)["cost"]["longest"]["instructions"]


@pytest.mark.parametrize("decoration, operand, samples", [
    ("", "", 1), ("", "Aligned 8", 1), ("", "Volatile", 2), ("", "Volatile|Aligned 8", 2),
    ("OpDecorate %buffer Volatile", "", 2), ("OpMemberDecorate %block 0 Volatile", "", 2),
    ("OpMemberDecorate %inner 0 Volatile", "", 2),
    ("OpDecorate %all Volatile\n%all = OpDecorationGroup\nOpGroupDecorate %all %buffer", "", 2)])
def test_volatile_loads_differ(decoration, operand, samples, tmp_path):
    body = CHAIN + twice(f"%at_@ = OpLoad %v2 %pointer {operand}\n") + TWO_SAMPLES
    annotations = f"OpDecorate %block Block\nOpDecorate %buffer NonWritable\n{decoration}"
    assert longest(tmp_path, spvasm.module(body, MEMORY, annotations=annotations)) == samples


@pytest.mark.parametrize("stage, built_in, samples", [
    ("IntersectionKHR", "RayTmaxKHR", 2), ("IntersectionKHR", "RayTminKHR", 1),
    ("RayGenerationKHR", "SubgroupLocalInvocationId", 2), ("ClosestHitKHR", "SubgroupEqMask", 2),
    ("MissKHR", "SubgroupLtMask", 2), ("CallableKHR", "SubgroupSize", 2),
    ("Fragment", "SubgroupLocalInvocationId", 1)])
def test_the_built_ins_that_vulkan_makes_volatile(stage, built_in, samples, tmp_path):
    text = spvasm.TEMPLATE.replace("Fragment", stage).format(
        types=sketch.TYPES, entry=sketch.ENTRY, imports="", functions="",
        annotations=f"OpDecorate %given BuiltIn {built_in}",
        declarations=MEMORY + "%given = OpVariable %to_float_in Input",
        body=twice("%x_@ = OpLoad %float %given\n%at_@ = OpCompositeConstruct %v2 %x_@ %u\n")
        + TWO_SAMPLES)
    assert longest(tmp_path, sketch.assemble(text)) == samples


FINITE, REWRITES = 0x7, 0x70008


@pytest.mark.parametrize("defaults, is_dropped", [
    ({}, True), ({"float": FINITE | REWRITES}, True), ({"float": REWRITES}, False),
    ({"float": 0}, False), ({"half": REWRITES, "float": FINITE | REWRITES}, True),
    ({"half": FINITE | REWRITES, "float": REWRITES}, False)])
def test_the_fast_math_default_is_for_each_type(defaults, is_dropped, tmp_path):
    """A texel times zero is zero only if it cannot be NaN or infinite."""
    modes = "".join(f"OpExecutionModeId %main !6028 %{kind} %flags_{kind}\n" for kind in defaults)
    flags = "".join(f"%flags_{kind} = OpConstant %int {bits}\n" for kind, bits in defaults.items())
    body = spvasm.SAMPLE.replace("OpStore %colour %texel", """
        %nothing = OpVectorTimesScalar %v4 %texel %float_0
        OpStore %colour %nothing""")
    binary = spvasm.module(body, "%half = OpTypeFloat 16\n" + flags, annotations=modes)
    assert longest(tmp_path, binary) == (not is_dropped)


def counts(tmp_path, name, text):
    source = tmp_path / name
    source.write_text(text)
    module = shaders.module(source)
    return [[operation["executions"] for operation in one["operations"]]
            for one in support.translate(module, shaders.optimised(module))]


@pytest.mark.parametrize("declaration, place", [
    ("static int2 first;", "first.y"), ("static int first[3];", "first[1]"),
    ("struct S { float a; int b; }; static S first;", "first.b")])
def test_an_hlsl_static_starts_at_zero(declaration, place, tmp_path):
    plain, _ = counts(tmp_path, "x.frag.hlsl", f"""
        Texture2D map; SamplerState linear_wrap; {declaration}
        void skip() {{ {place} = 38; }}
        float4 main(float2 uv : TEXCOORD) : SV_Target {{
            float4 sum = 0;
            if (uv.x > 0) skip();
            for (int i = {place}; i < 40; i++) sum += map.SampleLevel(linear_wrap, uv + i, 0);
            return sum;
        }}""")
    assert plain == [40]


def group_operations():
    """Those of the grammar with a result, but for OpenCL's copies and Intel's block reads."""
    return [entry for entry in GRAMMAR["instructions"] if entry["class"] in ("Group", "Non-Uniform")
            and not any(word in entry["opname"] for word in ("Async", "Wait", "Block"))]


def test_no_group_operation_is_a_barrier_or_keeps_its_operand(tmp_path):
    """Each takes a texel of its own, and its result is unread."""
    lines = []
    for entry in group_operations():
        name = entry["opname"]
        words = {"IdScope": "%int_4", "GroupOperation": "Reduce", "IdRef": f"%in_{name}"}
        operands = [words[one["kind"]] for one in entry["operands"][2:] if "quantifier" not in one]
        lines += [f"%in_{name} = OpImageSampleImplicitLod %v4 %texture %uv",
                  f"%out_{name} = {name} %v4 {' '.join(operands)}"]
    operations = translated(tmp_path, spvasm.module("\n".join(lines)))["operations"]
    assert len(operations) > 60
    assert [entry["opname"] for entry, operation in zip(group_operations(), operations, strict=True)
            if operation["use"] != "unread"] == []


@pytest.mark.parametrize("decoration, samples", [
    ("", 2), ("OpDecorate %limit Uniform", 1), ("OpDecorateId %limit UniformId %subgroup", 1),
    ("OpDecorateId %test UniformId %subgroup", 1)])
def test_a_wave_takes_one_side_of_a_branch_that_is_decorated_uniform(decoration, samples, tmp_path):
    body = """
        %test = OpSLessThan %bool %limit %int_4
        OpSelectionMerge %merge None
        OpBranchConditional %test %side_1 %side_2""" + twice("""
        %side_@ = OpLabel
        %at_@ = OpVectorShuffle %v2 %position %position 0 @
        %texel_@ = OpImageSampleImplicitLod %v4 %texture %at_@
        OpStore %colour %texel_@
        OpBranch %merge
        """) + "%merge = OpLabel"
    binary = spvasm.module(body, "%subgroup = OpConstant %int 3", annotations=decoration)
    assert longest(tmp_path, binary) == samples
