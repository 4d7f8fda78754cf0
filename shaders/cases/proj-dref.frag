// Probes: a projective compare must divide the reference by q as well; q is not an address.
// gfx1030: image_sample_c, dim 2D, dmask 0x1, 1 data dword, 3 address dwords: dref/q, u/q, v/q.
#version 450
layout(binding = 0) uniform sampler2DShadow spot;
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 o;
void main() { o = vec4(textureProj(spot, a)); }

// RUN: spv2mimg %module | %check
// CHECK: address v0 dref=dref/q v1 s=s/q v2 t=t/q{{$}}
// CHECK: image_sample_c v0, v[0:2], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D ;
