// Probes: bias width and placement when the address is 16-bit.
// gfx1030: image_sample_b, dim 2D, dmask 0xf, a16 (no d16), 4 data dwords, 2 address dwords:
//   {bias as f16 in the low half, high half unused} {u, v}. The bias never shares a dword with u.
// gfx900: the same counts. gfx803 and older have no a16: widen to f32, 3 address dwords.
#version 450
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in f16vec4 a;
layout(location = 0) out vec4 o;
void main() { o = texture(albedo, a.xy, a.z); }

// RUN: spv2mimg %module | %check
// CHECK: address v0.lo bias v0.hi - v1.lo s v1.hi t{{$}}
// CHECK: image_sample_b v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D a16 ;

// RUN: spv2mimg -t gfx900 %module | %check --check-prefix GFX900
// GFX900: address v0.lo bias v0.hi - v1.lo s v1.hi t{{$}}
// GFX900: image_sample_b v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf a16 ;

// RUN: spv2mimg -t gfx803 %module | %check --check-prefix GFX803
// GFX803: address v0 bias v1 s v2 t{{$}}
// GFX803: image_sample_b v[0:3], v[0:2], s[0:7], s[8:11] dmask:0xf ;
