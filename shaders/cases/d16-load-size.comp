// Probes: data size must follow d16 and the generation, not only dmask.
// gfx900: image_load, 2D, dmask 0xf, d16, 2 data dwords, 2 address dwords.
// gfx803: d16 is unpacked, 4 data dwords. gfx700: no d16 at all; load 4 f32 dwords and convert.
#version 450
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform readonly f16image2D history;
layout(binding = 4) buffer Out { vec4 v[]; };
void main() { v[gl_LocalInvocationIndex] = vec4(imageLoad(history, ivec2(gl_GlobalInvocationID.xy))); }

// RUN: spv2mimg -t gfx900 %module | %check --check-prefix GFX900
// GFX900: image_load v[0:1], v[0:1], s[0:7] dmask:0xf unorm d16 ;

// RUN: spv2mimg -t gfx803 %module | %check --check-prefix GFX803
// GFX803: image_load v[0:3], v[0:1], s[0:7] dmask:0xf unorm d16 ;

// RUN: spv2mimg -t gfx700 %module | %check --check-prefix GFX700
// GFX700: remark: gfx700 has no d16
// GFX700: image_load v[0:3], v[0:1], s[0:7] dmask:0xf unorm ;
