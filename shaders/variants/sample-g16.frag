// The eight _g16 opcodes: f16 gradients with f32 coordinates. Each direction has its own dword.
// RUN: spv2mimg %module | %check
// GFX9 has 16-bit gradients only together with 16-bit coordinates.
// RUN: spv2mimg -t gfx900 %module | FileCheck %s --check-prefix GFX9
// GFX9-COUNT-8: {{^image_sample(_c)?_d(_cl)?(_o)? .* dmask:0x. ;}}
#version 450
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
uniform sampler2D map;
uniform sampler2DShadow depth;
in vec3 at;
in f16vec2 half_dx, half_dy;
in float min_lod;
out vec4 sum;
const ivec2 OFFSET = ivec2(1, 2);

void main() {
    vec2 dx = vec2(half_dx), dy = vec2(half_dy);
    // CHECK: address v0.lo dsdx v0.hi dtdx v1.lo dsdy v1.hi dtdy v2 s v3 t{{$}}
    // CHECK: image_sample_d_g16 v[0:3], v[0:3],
    sum = textureGrad(map, at.xy, dx, dy);
    // CHECK: v1.hi dtdy v2 s v3 t v4 min_lod{{$}}
    // CHECK: image_sample_d_cl_g16 v[0:3], v[0:4],
    sum += textureGradClampARB(map, at.xy, dx, dy, min_lod);
    // CHECK: address v0 offset=0x0201 v1.lo dsdx
    // CHECK: image_sample_d_o_g16 v[0:3], v[0:4],
    sum += textureGradOffset(map, at.xy, dx, dy, OFFSET);
    // CHECK: image_sample_d_cl_o_g16 v[0:3], v[0:5],
    sum += textureGradOffsetClampARB(map, at.xy, dx, dy, OFFSET, min_lod);

    // CHECK: address v0 dref v1.lo dsdx v1.hi dtdx v2.lo dsdy v2.hi dtdy v3 s v4 t{{$}}
    // CHECK: image_sample_c_d_g16 v0, v[0:4],
    sum += textureGrad(depth, at, dx, dy);
    // CHECK: image_sample_c_d_cl_g16 v0, v[0:5],
    sum += textureGradClampARB(depth, at, dx, dy, min_lod);
    // CHECK: address v0 offset=0x0201 v1 dref v2.lo dsdx
    // CHECK: image_sample_c_d_o_g16 v0, v[0:5],
    sum += textureGradOffset(depth, at, dx, dy, OFFSET);
    // CHECK: image_sample_c_d_cl_o_g16 v0, v[0:6],
    sum += textureGradOffsetClampARB(depth, at, dx, dy, OFFSET, min_lod);
}
