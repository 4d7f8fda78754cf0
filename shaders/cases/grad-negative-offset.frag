// Probes: Grad (two ids) precedes ConstOffset in SPIR-V, while the offset comes first on the GPU;
// negative offsets must be cut to 6 bits each before packing.
// gfx1030: image_sample_d_o, dim 2D, dmask 0xf, 4 data dwords, 7 address dwords:
//   offset = 0x3e39 for (-7, -2), du/dx, dv/dx, du/dy, dv/dy, u, v.
#version 450
layout(binding = 0) uniform sampler2D decal;
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 o;
void main() { o = textureGradOffset(decal, a.xy, b.xy, b.zw, ivec2(-7, -2)); }

// RUN: spv2mimg %module | %check
// CHECK: address v0 offset=0x3e39 v1 dsdx v2 dtdx v3 dsdy v4 dtdy v5 s v6 t{{$}}
// CHECK: image_sample_d_o v[0:3], v[0:6], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D ;
