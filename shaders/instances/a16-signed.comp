// A sign-extended coordinate takes a16, as in RADV 25: a negative one is out of bounds either way.
// The store's is a truncation and its extension, of which a driver makes one 32-bit instruction.
// RUN: spv2mimg -t gfx900 %module | %check
// RUN: spv2mimg -t gfx1030 %module | %check
// RUN: spv2mimg -t gfx1100 %module | %check
// RUN: spv2mimg -t gfx1200 %module | %check
// CHECK: image_load v[0:1], v0, {{.*}} a16 d16
// CHECK: remark: a coordinate is narrowed to 16 bits only to be widened again
// CHECK: image_store v[2:3], {{v\[0:1\]|\[v0, v1\]}}, {{.*}} d16
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x=8, local_size_y=8) in;
layout(binding=0) uniform sampler2D src; layout(binding=1) writeonly uniform image2D dst;
void main() {
  i16vec2 p = i16vec2(gl_GlobalInvocationID.xy);
  f16vec4 v = f16vec4(texelFetch(src, ivec2(p + i16vec2(1, 1)), 0));
  imageStore(dst, ivec2(p), vec4(v * v));
}
