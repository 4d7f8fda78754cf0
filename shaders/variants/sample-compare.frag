// The sixteen image_sample_c opcodes. The reference follows the bias and precedes the gradients.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx600 %module | %check
#version 450
#extension GL_ARB_sparse_texture_clamp : require
uniform sampler2DShadow map;
in vec3 at;
in vec2 dx, dy;
in float bias, lod, min_lod;
out float sum;
const ivec2 OFFSET = ivec2(-8, 7);

void main() {
    // CHECK: address v0 dref v1 s v2 t{{$}}
    // CHECK: image_sample_c v0, v[0:2], s[0:7], s[8:11] dmask:0x1
    sum = texture(map, at);
    // CHECK: address v0 dref v1 s v2 t v3 min_lod{{$}}
    // CHECK: image_sample_c_cl v0, v[0:3],
    sum += textureClampARB(map, at, min_lod);
    // CHECK: address v0 bias v1 dref v2 s v3 t{{$}}
    // CHECK: image_sample_c_b v0, v[0:3],
    sum += texture(map, at, bias);
    // CHECK: address v0 bias v1 dref v2 s v3 t v4 min_lod{{$}}
    // CHECK: image_sample_c_b_cl v0, v[0:4],
    sum += textureClampARB(map, at, min_lod, bias);
    // CHECK: address v0 dref v1 s v2 t v3 lod{{$}}
    // CHECK: image_sample_c_l v0, v[0:3],
    sum += textureLod(map, at, lod);
    // CHECK: address v0 dref v1 s v2 t{{$}}
    // CHECK: image_sample_c_lz v0, v[0:2],
    sum += textureLod(map, at, 0.0);
    // CHECK: address v0 dref v1 dsdx v2 dtdx v3 dsdy v4 dtdy v5 s v6 t{{$}}
    // CHECK: image_sample_c_d v0, v[0:6],
    sum += textureGrad(map, at, dx, dy);
    // CHECK: address v0 dref v1 dsdx v2 dtdx v3 dsdy v4 dtdy v5 s v6 t v7 min_lod{{$}}
    // CHECK: image_sample_c_d_cl v0, v[0:7],
    sum += textureGradClampARB(map, at, dx, dy, min_lod);

    // CHECK: address v0 offset=0x0738 v1 dref v2 s v3 t{{$}}
    // CHECK: image_sample_c_o v0, v[0:3],
    sum += textureOffset(map, at, OFFSET);
    // CHECK: address v0 offset=0x0738 v1 dref v2 s v3 t v4 min_lod{{$}}
    // CHECK: image_sample_c_cl_o v0, v[0:4],
    sum += textureOffsetClampARB(map, at, OFFSET, min_lod);
    // CHECK: address v0 offset=0x0738 v1 bias v2 dref v3 s v4 t{{$}}
    // CHECK: image_sample_c_b_o v0, v[0:4],
    sum += textureOffset(map, at, OFFSET, bias);
    // CHECK: address v0 offset=0x0738 v1 bias v2 dref v3 s v4 t v5 min_lod{{$}}
    // CHECK: image_sample_c_b_cl_o v0, v[0:5],
    sum += textureOffsetClampARB(map, at, OFFSET, min_lod, bias);
    // CHECK: address v0 offset=0x0738 v1 dref v2 s v3 t v4 lod{{$}}
    // CHECK: image_sample_c_l_o v0, v[0:4],
    sum += textureLodOffset(map, at, lod, OFFSET);
    // CHECK: address v0 offset=0x0738 v1 dref v2 s v3 t{{$}}
    // CHECK: image_sample_c_lz_o v0, v[0:3],
    sum += textureLodOffset(map, at, 0.0, OFFSET);
    // CHECK: address v0 offset=0x0738 v1 dref v2 dsdx v3 dtdx v4 dsdy v5 dtdy v6 s v7 t{{$}}
    // CHECK: image_sample_c_d_o v0, v[0:7],
    sum += textureGradOffset(map, at, dx, dy, OFFSET);
    // CHECK: address v0 offset=0x0738 v1 dref v2 dsdx {{.*}} v5 dtdy v6 s v7 t v8 min_lod{{$}}
    // CHECK: image_sample_c_d_cl_o v0, v[0:8],
    sum += textureGradOffsetClampARB(map, at, dx, dy, OFFSET, min_lod);
}
