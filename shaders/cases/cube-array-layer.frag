// Probes: a sampled cube array folds face and layer into one address with a stride of 8, not 6.
// gfx1030: image_sample_l, dim CUBE, dmask 0xf, 4 data dwords, 4 address dwords:
//   s, t, face + 8 * round(layer), lod. gfx900: the same with `da` in place of dim.
#version 450
layout(binding = 0) uniform samplerCubeArray probes;
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 o;
void main() { o = textureLod(probes, a, b.x); }

// RUN: spv2mimg %module | %check
// CHECK: address v0 s={{.*}} v1 t={{.*}} v2 face=id+8*round(layer) v3 lod{{$}}
// CHECK: image_sample_l v[0:3], v[0:3], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_CUBE ;

// RUN: spv2mimg -t gfx900 %module | %check --check-prefix GFX900
// GFX900: image_sample_l v[0:3], v[0:3], s[0:7], s[8:11] dmask:0xf da ;
