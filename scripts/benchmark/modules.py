"""Large generated modules: a realistic one, and shapes that would show more than linear cost."""

from typing import Callable, Iterator

MATERIAL = """
vec3 material#(const vec2 uv#, const vec3 eye#) {
    vec4 base# = texture(textures[# % 61], uv# * scene.tiling[# % 16].xy);
    if (base#.a < scene.cutoff)
        return vec3(0.0);
    vec2 bump# = texture(normal_map, uv# + float(#) / 4096.0).xy * 2.0 - 1.0;
    vec3 n# = normalize(frame * vec3(bump#, sqrt(max(0.0, 1.0 - dot(bump#, bump#)))));
    float rough# = clamp(base#.a * scene.tiling[# % 16].z, 0.04, 1.0);
    vec3 sum# = textureLod(environment, reflect(-eye#, n#), rough# * 8.0).rgb * base#.rgb;
    for (int i# = 0; i# < 4; i#++) {
        vec3 to# = scene.lights[i#].xyz - position;
        vec3 half# = normalize(normalize(to#) + eye#);
        float facing# = max(dot(n#, normalize(to#)), 0.0);
        float spread# = pow(max(dot(n#, half#), 0.0), 2.0) * (rough# * rough# - 1.0) + 1.0;
        float gloss# = rough# * rough# / (3.14159 * spread# * spread#);
        vec3 fresnel# = mix(base#.rgb, vec3(1.0), pow(1.0 - max(dot(half#, eye#), 0.0), 5.0));
        if (facing# > 0.0)
            sum# += (base#.rgb + fresnel# * gloss#) * facing# * lit(i#) / dot(to#, to#);
    }
    return sum#;
}
"""
MATERIAL_BYTES = 3420  # as glslang 12 compiles it
SCENE = """#version 450
layout(binding = 0) uniform Scene {
    vec4 tiling[16], lights[4];
    mat4 to_light[4];
    float cutoff;
    int material;
} scene;
layout(binding = 1) uniform sampler2D textures[61];
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform samplerCube environment;
layout(binding = 4) uniform sampler2DArrayShadow shadows;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 position;
layout(location = 2) in mat3 frame;
layout(location = 0) out vec3 colour;

float lit(const int light) {
    vec4 at = scene.to_light[light] * vec4(position, 1.0);
    return texture(shadows, vec4(at.xy / at.w, light, at.z / at.w));
}
"""


def uber_shader(size: int) -> str:
    """GLSL that compiles to about that many bytes.

    No two variables have one name, since spirv-dis takes quadratic time to tell such apart.
    """
    numbers = range(size // MATERIAL_BYTES)
    materials = "".join(MATERIAL.replace("#", str(n)) for n in numbers)
    cases = "".join(f"case {n}: colour = material{n}(uv, eye); break;\n" for n in numbers)
    return f"{SCENE}{materials}void main() {{ vec3 eye = normalize(-position);\n" \
           f"switch (scene.material) {{\n{cases}}} }}\n"


TYPES = """
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%texture = OpTypeSampledImage %image
%binding = OpTypePointer UniformConstant %texture
%input = OpTypePointer Input %vec2
%output = OpTypePointer Output %vec4
%action = OpTypeFunction %void
%lookup = OpTypeFunction %vec4 %binding %vec2
%half = OpConstant %float 0.5
%zero = OpConstant %int 0
%one = OpConstant %int 1
%taps = OpConstant %int 8
%in = OpVariable %input Input
%out = OpVariable %output Output"""
END = "OpReturn\nOpFunctionEnd"


def head(entry_points: int = 1, textures: int = 1) -> Iterator[str]:
    yield "OpCapability Shader\nOpMemoryModel Logical GLSL450"
    yield from (f'OpEntryPoint Fragment %main{i} "main{i}" %in %out' for i in range(entry_points))
    yield from (f"OpExecutionMode %main{i} OriginUpperLeft" for i in range(entry_points))
    yield "OpDecorate %in Location 0\nOpDecorate %out Location 0"
    for i in range(textures):
        yield f"OpDecorate %texture{i} DescriptorSet 0\nOpDecorate %texture{i} Binding {i}"
    yield TYPES
    yield from (f"%texture{i} = OpVariable %binding UniformConstant" for i in range(textures))


def entry_point(i: int) -> str:
    return f"%main{i} = OpFunction %void None %action\n%start{i} = OpLabel\n" \
           f"%uv{i} = OpLoad %vec2 %in"


def sample(i: int, texture: str, uv: str, operands: str = "") -> str:
    return f"%texel{i} = OpImageSampleImplicitLod %vec4 {texture} {uv} {operands}\n" \
           f"OpStore %out %texel{i}"


def helper(i: int, result: str) -> str:
    """A function that samples its parameters, and defines %result{i} in the given way."""
    return f"""%helper{i} = OpFunction %vec4 None %lookup
        %from{i} = OpFunctionParameter %binding
        %at{i} = OpFunctionParameter %vec2
        %body{i} = OpLabel
        %loaded{i} = OpLoad %texture %from{i}
        {sample(i, f"%loaded{i}", f"%at{i}")}
        %result{i} = {result}
        OpReturnValue %result{i}
        OpFunctionEnd"""


def copy_chain(count: int) -> Iterator[str]:
    yield from head()
    yield entry_point(0)
    yield "%copy0 = OpLoad %texture %texture0"
    for i in range(1, count):
        yield f"%copy{i} = OpCopyObject %texture %copy{i - 1}"
        yield f"%uv{i} = OpCopyObject %vec2 %uv{i - 1}"
        if i % 8 == 0:
            yield sample(i, f"%copy{i}", f"%uv{i}")
    yield END


def call_chain(count: int) -> Iterator[str]:
    yield from head()
    yield entry_point(0)
    yield f"%colour = OpFunctionCall %vec4 %helper0 %texture0 %uv0\nOpStore %out %colour\n{END}"
    for i in range(count):
        yield helper(i, f"OpFunctionCall %vec4 %helper{i + 1} %from{i} %at{i}")
    yield helper(count, f"OpCopyObject %vec4 %texel{count}")


def phi_chain(count: int) -> Iterator[str]:
    yield from head()
    yield entry_point(0)
    yield "%loaded = OpLoad %texture %texture0"
    for i in range(1, count):
        yield f"""%s{i} = OpCompositeExtract %float %uv{i - 1} 0
            %near{i} = OpFOrdLessThan %bool %s{i} %half
            OpSelectionMerge %start{i} None
            OpBranchConditional %near{i} %then{i} %start{i}
            %then{i} = OpLabel
            %scaled{i} = OpVectorTimesScalar %vec2 %uv{i - 1} %half
            OpBranch %start{i}
            %start{i} = OpLabel
            %uv{i} = OpPhi %vec2 %uv{i - 1} %start{i - 1} %scaled{i} %then{i}
            {sample(i, "%loaded", f"%uv{i}")}"""
    yield END


def entry_points(count: int) -> Iterator[str]:
    """Each passes a texture of its own to the same chain of helpers."""
    yield from head(count, count)
    for i in range(count):
        yield entry_point(i)
        yield f"%colour{i} = OpFunctionCall %vec4 %helper0 %texture{i} %uv{i}"
        yield f"OpStore %out %colour{i}\n{END}"
    yield helper(0, "OpFunctionCall %vec4 %helper1 %from0 %at0")
    yield helper(1, "OpCopyObject %vec4 %texel1")


def bindings(count: int, biased: int = 0) -> Iterator[str]:
    yield from head(1, count)
    yield entry_point(0)
    for i in range(count):
        yield f"%loaded{i} = OpLoad %texture %texture{i}"
        yield sample(i, f"%loaded{i}", "%uv0", "Bias %half" if i < biased else "")
    yield END


def changed_bindings(count: int) -> Iterator[str]:
    return bindings(count, biased=count // 4)


def next_uv(i: int) -> str:
    """Coordinates that differ from all before, so that nothing merges."""
    return f"%uv{i} = OpVectorTimesScalar %vec2 %uv{i - 1} %half"


def call(i: int, texture: str) -> str:
    return f"%colour{i} = OpFunctionCall %vec4 %helper0 {texture} %uv{i}\nOpStore %out %colour{i}"


def many_callers(count: int) -> Iterator[str]:
    yield from head()
    yield entry_point(0)
    for i in range(1, count):
        yield next_uv(i)
        yield call(i, "%texture0")
    yield END
    yield helper(0, "OpCopyObject %vec4 %texel0")


def short_loops(count: int) -> Iterator[str]:
    """Each samples eight times, at the level that its counter gives."""
    yield from head()
    yield entry_point(0)
    yield "%loaded = OpLoad %texture %texture0"
    for i in range(1, count):
        yield f"""{next_uv(i)}
            OpBranch %loop{i}
            %loop{i} = OpLabel
            %tap{i} = OpPhi %int %zero %start{i - 1} %next{i} %body{i}
            %more{i} = OpSLessThan %bool %tap{i} %taps
            OpLoopMerge %start{i} %body{i} None
            OpBranchConditional %more{i} %body{i} %start{i}
            %body{i} = OpLabel
            %lod{i} = OpConvertSToF %float %tap{i}
            %texel{i} = OpImageSampleExplicitLod %vec4 %loaded %uv{i} Lod %lod{i}
            OpStore %out %texel{i}
            %next{i} = OpIAdd %int %tap{i} %one
            OpBranch %loop{i}
            %start{i} = OpLabel"""
    yield END


def equal_samples(count: int) -> Iterator[str]:
    yield from head()
    yield entry_point(0)
    for i in range(count):
        yield f"%loaded{i} = OpLoad %texture %texture0"
        yield sample(i, f"%loaded{i}", "%uv0")
    yield END


def wide_helper(count: int) -> Iterator[str]:
    """One helper with that many samples is called with as many textures."""
    yield from head(1, count)
    yield entry_point(0)
    for i in range(1, count):
        yield next_uv(i)
        yield call(i, f"%texture{i}")
    yield END
    yield """%helper0 = OpFunction %vec4 None %lookup
        %from = OpFunctionParameter %binding
        %at0 = OpFunctionParameter %vec2
        %body = OpLabel
        %loaded = OpLoad %texture %from"""
    for i in range(1, count):
        yield f"%at{i} = OpVectorTimesScalar %vec2 %at{i - 1} %half"
        yield sample(i, "%loaded", f"%at{i}")
    yield "OpReturnValue %texel1\nOpFunctionEnd"


Shape = Callable[[int], Iterator[str]]
