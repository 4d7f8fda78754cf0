// Probes: the compare value is last in GLSL but goes before the coordinates on the GPU;
// glslang also leaves it in the coordinate vector as an unused fourth component.
// gfx1030: image_sample_c, dim 2D_ARRAY, dmask 0x1, 1 data dword, 4 address dwords:
//   dref, u, v, layer (rounded to nearest even). gfx900: the same with `da` in place of dim.
#version 450
layout(binding = 0) uniform sampler2DArrayShadow cascades;
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 o;
void main() { o = vec4(texture(cascades, a)); }

// RUN: spv2mimg %module | %check
// CHECK: address v0 dref v1 s v2 t v3 layer=round(layer){{$}}
// CHECK: image_sample_c v0, v[0:3], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY ;

// RUN: spv2mimg -t gfx900 %module | %check --check-prefix GFX900
// GFX900: image_sample_c v0, v[0:3], s[0:7], s[8:11] dmask:0x1 da ;
