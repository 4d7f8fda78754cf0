// Five fetches in a cross. FIXED follows the advice.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
// CHECK: remark: 5 fetches {{.*}}: 2 gathers would do
// CHECK-NEXT: fix: {{.*}} textureGather
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D a;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
#ifdef FIXED
    vec4 upper = textureGather(a, vec2(at) / textureSize(a, 0));
    vec4 lower = textureGather(a, vec2(at + 1) / textureSize(a, 0));
    float sum = upper.x + upper.z + lower.x + lower.z - 4.0 * upper.y;
#else
    float sum = -4.0 * texelFetch(a, at, 0).x;
    sum += texelFetch(a, at + ivec2(1, 0), 0).x + texelFetch(a, at - ivec2(1, 0), 0).x;
    sum += texelFetch(a, at + ivec2(0, 1), 0).x + texelFetch(a, at - ivec2(0, 1), 0).x;
#endif
    imageStore(result, at, vec4(sum));
}
