// With AMD's extension a gather takes a bias or a lod, and one with neither has an implicit lod.
// RUN: spv2mimg %module | %check
// RUN: not spv2mimg -t gfx1100 %module 2>&1 >%t | FileCheck %s --check-prefix GFX11
// GFX11: error: {{.*}}gfx1100 has no image_gather4_b_o
// GFX11: error: {{.*}}gfx1100 has no image_gather4_l_o
// GFX11-NOT: error:
#version 450
#extension GL_AMD_texture_gather_bias_lod : require
uniform sampler2D map;
in vec2 uv;
in float bias, lod;
out vec4 sum;
const ivec2 OFFSET = ivec2(-1, -1);

void main() {
    // CHECK: image_gather4 v[0:3], v[0:1],
    sum = textureGather(map, uv);
    // CHECK: address v0 bias v1 s v2 t{{$}}
    // CHECK: image_gather4_b v[0:3], v[0:2],
    sum += textureGather(map, uv, 0, bias);
    // CHECK: address v0 s v1 t v2 lod{{$}}
    // CHECK: image_gather4_l v[0:3], v[0:2],
    sum += textureGatherLodAMD(map, uv, lod);
    // CHECK: image_gather4_lz v[0:3], v[0:1], s[0:7], s[8:11] dmask:0x2
    sum += textureGatherLodAMD(map, uv, 0.0, 1);
    // CHECK: address v0 offset=0x3f3f v1 s v2 t{{$}}
    // CHECK: image_gather4_o v[0:3], v[0:2],
    sum += textureGatherOffset(map, uv, OFFSET);
    // CHECK: address v0 offset=0x3f3f v1 bias v2 s v3 t{{$}}
    // CHECK: image_gather4_b_o v[0:3], v[0:3],
    sum += textureGatherOffset(map, uv, OFFSET, 0, bias);
    // CHECK: address v0 offset=0x3f3f v1 s v2 t v3 lod{{$}}
    // CHECK: image_gather4_l_o v[0:3], v[0:3],
    sum += textureGatherLodOffsetAMD(map, uv, lod, OFFSET);
}
