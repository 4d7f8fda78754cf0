// Core gathers read level 0. Their dmask picks the component, and there are always four results.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx1100 %module | %check
#version 450
uniform sampler2D map;
uniform sampler2DShadow depth;
in vec3 at;
flat in ivec2 offset;
out vec4 sum;

void main() {
    // CHECK: image_gather4_lz v[0:3], v[0:1], s[0:7], s[8:11] dmask:0x1
    sum = textureGather(map, at.xy);
    // CHECK: image_gather4_lz v[0:3], v[0:1], s[0:7], s[8:11] dmask:0x8
    sum.x += textureGather(map, at.xy, 3).y;
    // CHECK: address v0 offset=0x1f20 v1 s v2 t{{$}}
    // CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x2
    sum += textureGatherOffset(map, at.xy, ivec2(-32, 31), 1);
    // CHECK: address v0 offset v1 s v2 t{{$}}
    // CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x4
    sum += textureGatherOffset(map, at.xy, offset, 2);
    // CHECK: address v0 dref v1 s v2 t{{$}}
    // CHECK: image_gather4_c_lz v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x1
    sum += textureGather(depth, at.xy, at.z);
    // CHECK: address v0 offset=0x0001 v1 dref v2 s v3 t{{$}}
    // CHECK: image_gather4_c_lz_o v[0:3], v[0:3], s[0:7], s[8:11] dmask:0x1
    sum += textureGatherOffset(depth, at.xy, at.z, ivec2(1, 0));
}
