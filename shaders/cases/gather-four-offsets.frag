// Probes: ConstOffsets being dropped or treated as one offset. One SPIR-V op needs four instructions.
// gfx1030: 4 x image_gather4_lz_o, dim 2D, dmask 0x4 (blue), each 4 data dwords and 3 address dwords.
//   Offset dwords in order: 0x023d, 0x3c01, 0x0605, 0x3f38. Result i is the 4th value of gather i.
#version 450
layout(binding = 0) uniform sampler2D field;
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 o;
const ivec2 taps[4] = ivec2[4](ivec2(-3, 2), ivec2(1, -4), ivec2(5, 6), ivec2(-8, -1));
void main() { o = textureGatherOffsets(field, a.xy, taps, 2); }

// RUN: spv2mimg %module | %check
// CHECK: remark: {{.*}}four
// CHECK: address v0 offset=0x023d v1 s v2 t{{$}}
// CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x4 dim:SQ_RSRC_IMG_2D ;
// CHECK: address v0 offset=0x3c01 v1 s v2 t{{$}}
// CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x4 dim:SQ_RSRC_IMG_2D ;
// CHECK: address v0 offset=0x0605 v1 s v2 t{{$}}
// CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x4 dim:SQ_RSRC_IMG_2D ;
// CHECK: address v0 offset=0x3f38 v1 s v2 t{{$}}
// CHECK: image_gather4_lz_o v[0:3], v[0:2], s[0:7], s[8:11] dmask:0x4 dim:SQ_RSRC_IMG_2D ;
