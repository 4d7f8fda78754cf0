// The sixteen image_sample opcodes without a comparison.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx600 %module | %check
#version 450
#extension GL_ARB_sparse_texture_clamp : require
uniform sampler2D map;
in vec2 uv, dx, dy;
in float bias, lod, min_lod;
out vec4 sum;
const ivec2 OFFSET = ivec2(3, -1);

void main() {
    // CHECK: address v0 s v1 t{{$}}
    // CHECK: image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf
    sum = texture(map, uv);
    // CHECK: address v0 s v1 t v2 min_lod{{$}}
    // CHECK: image_sample_cl v[0:3], v[0:2],
    sum += textureClampARB(map, uv, min_lod);
    // CHECK: address v0 bias v1 s v2 t{{$}}
    // CHECK: image_sample_b v[0:3], v[0:2],
    sum += texture(map, uv, bias);
    // CHECK: address v0 bias v1 s v2 t v3 min_lod{{$}}
    // CHECK: image_sample_b_cl v[0:3], v[0:3],
    sum += textureClampARB(map, uv, min_lod, bias);
    // CHECK: address v0 s v1 t v2 lod{{$}}
    // CHECK: image_sample_l v[0:3], v[0:2],
    sum += textureLod(map, uv, lod);
    // CHECK: address v0 s v1 t{{$}}
    // CHECK: image_sample_lz v[0:3], v[0:1],
    sum += textureLod(map, uv, 0.0);
    // CHECK: address v0 dsdx v1 dtdx v2 dsdy v3 dtdy v4 s v5 t{{$}}
    // CHECK: image_sample_d v[0:3], v[0:5],
    sum += textureGrad(map, uv, dx, dy);
    // CHECK: address v0 dsdx v1 dtdx v2 dsdy v3 dtdy v4 s v5 t v6 min_lod{{$}}
    // CHECK: image_sample_d_cl v[0:3], v[0:6],
    sum += textureGradClampARB(map, uv, dx, dy, min_lod);

    // CHECK: address v0 offset=0x3f03 v1 s v2 t{{$}}
    // CHECK: image_sample_o v[0:3], v[0:2],
    sum += textureOffset(map, uv, OFFSET);
    // CHECK: address v0 offset=0x3f03 v1 s v2 t v3 min_lod{{$}}
    // CHECK: image_sample_cl_o v[0:3], v[0:3],
    sum += textureOffsetClampARB(map, uv, OFFSET, min_lod);
    // CHECK: address v0 offset=0x3f03 v1 bias v2 s v3 t{{$}}
    // CHECK: image_sample_b_o v[0:3], v[0:3],
    sum += textureOffset(map, uv, OFFSET, bias);
    // CHECK: address v0 offset=0x3f03 v1 bias v2 s v3 t v4 min_lod{{$}}
    // CHECK: image_sample_b_cl_o v[0:3], v[0:4],
    sum += textureOffsetClampARB(map, uv, OFFSET, min_lod, bias);
    // CHECK: address v0 offset=0x3f03 v1 s v2 t v3 lod{{$}}
    // CHECK: image_sample_l_o v[0:3], v[0:3],
    sum += textureLodOffset(map, uv, lod, OFFSET);
    // CHECK: address v0 offset=0x3f03 v1 s v2 t{{$}}
    // CHECK: image_sample_lz_o v[0:3], v[0:2],
    sum += textureLodOffset(map, uv, 0.0, OFFSET);
    // CHECK: address v0 offset=0x3f03 v1 dsdx v2 dtdx v3 dsdy v4 dtdy v5 s v6 t{{$}}
    // CHECK: image_sample_d_o v[0:3], v[0:6],
    sum += textureGradOffset(map, uv, dx, dy, OFFSET);
    // CHECK: address v0 offset=0x3f03 v1 dsdx v2 dtdx v3 dsdy v4 dtdy v5 s v6 t v7 min_lod{{$}}
    // CHECK: image_sample_d_cl_o v[0:3], v[0:7],
    sum += textureGradOffsetClampARB(map, uv, dx, dy, OFFSET, min_lod);
}
