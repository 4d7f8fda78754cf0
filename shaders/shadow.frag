#version 450
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2DShadow shadow_map;
layout(location = 0) in vec3 at;
layout(location = 1) in vec2 lod;
layout(location = 0) out float lit;

void main() {
    lit = textureOffsetClampARB(shadow_map, at, ivec2(1, -2), lod.x, lod.y);
}

// RUN: spv2mimg %s | %check
// CHECK: shadow.frag:9 main shadow_map (set 0, binding 0)
// CHECK: OpImageSampleDrefImplicitLod Bias|ConstOffset|MinLod
// CHECK: v0 offset=0x3e01 v1 bias v2 dref v3 s v4 t v5 min_lod
// CHECK: image_sample_c_b_cl_o v0, v[0:5], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D
// CHECK-SAME: encoding: [0x08,0x01,0xf8,0xf0,0x00,0x00,0x40,0x00]
