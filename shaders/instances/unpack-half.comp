// As in RADV 25, unpackHalf2x16 folds into d16 and a16, but packHalf2x16 does not fold.
// RUN: spv2mimg -t gfx900 %module | %check
// RUN: spv2mimg -t gfx1030 %module | %check
// RUN: spv2mimg -t gfx1100 %module | %check
// CHECK: remark: packHalf2x16 rounds toward zero
// CHECK: image_sample_lz v[0:3], v[0:1],
// CHECK: image_store v[2:3], v[0:1], {{.*}} d16
// CHECK: image_sample_lz v0, v0, {{.*}} a16
#version 460
layout(local_size_x=64) in;
layout(binding=0) uniform sampler2D tex;
layout(binding=1) buffer B { vec2 p; uvec2 o[]; };
layout(binding=2, rgba16f) uniform image2D dst;
void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 c = textureLod(tex, p * float(i), 0.0);
    o[i] = uvec2(packHalf2x16(c.xy), packHalf2x16(c.zw));
    uvec2 q = o[i + 64u];
    imageStore(dst, ivec2(gl_GlobalInvocationID.xy), vec4(unpackHalf2x16(q.x), unpackHalf2x16(q.y)));
    o[i + 128u].x = floatBitsToUint(textureLod(tex, unpackHalf2x16(o[i + 256u].x), 0.0).x);
}
