// heap.spv is from glslang 16.6. Right answer (SPV_EXT_descriptor_heap): the fetch needs a waterfall loop,
// since heap accesses carry no NonUniform; the atomic is a 2D image_atomic_add with glc. spirv-val accepts the module.
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x=8, local_size_y=8) in;
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap, rgba8) uniform image2D targets[];
layout(push_constant) uniform P { uint t, s, c, o; };
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec2 a = textureLod(sampler2D(textures[t], samplers[s]), vec2(p), 0.0).xy;
    float b = texelFetch(sampler2D(textures[nonuniformEXT(t + uint(p.x))], samplers[s]), p, 0).z;
    uint n = imageAtomicAdd(counters[c], p, 1u);
    imageStore(targets[o], p, vec4(a, b, n));
}
