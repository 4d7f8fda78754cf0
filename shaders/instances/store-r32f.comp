// r32f has one channel, so the store and the load that feeds it have one too, as in RADV 25.
// RUN: spv2mimg -t gfx1030 %module | %check
// RUN: spv2mimg -t gfx1200 %module | %check
// RUN: spv2mimg -O1 %module | %check
// CHECK: image_load v0, {{.*}} dmask:0x1
// CHECK: image_store v2, {{.*}} dmask:0x1
#version 460
layout(local_size_x=8, local_size_y=8) in;
layout(binding=0) uniform sampler2D tex;
layout(binding=1, r32f) uniform writeonly image2D dst;
void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(dst, p, texelFetch(tex, p, 0)); }
