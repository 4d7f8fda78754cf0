// A 3x3 of clamped fetches, through a helper and unrolled loops. FIXED follows the advice.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
// CHECK: remark: 9 clamped fetches {{.*}}: 4 gathers would do, with a clamp-to-edge sampler{{$}}
// CHECK-NEXT: fix: {{.*}} clamp-to-edge sampler.{{$}}
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D a;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
float depth(ivec2 at) { return texelFetch(a, clamp(at, ivec2(0), textureSize(a, 0) - 1), 0).x; }
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float nearest = 1.0;
#ifdef FIXED
    vec2 corner = vec2(at) / textureSize(a, 0), step = 2.0 / textureSize(a, 0);
    vec4 four = textureGather(a, corner);
    four.xy = min(four.xy, textureGather(a, corner + vec2(step.x, 0)).xw);
    four.zw = min(four.zw, textureGather(a, corner + vec2(0, step.y)).zw);
    nearest = min(nearest, textureGather(a, corner + step).w);
    nearest = min(nearest, min(min(four.x, four.y), min(four.z, four.w)));
#else
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) nearest = min(nearest, depth(at + ivec2(x, y)));
#endif
    imageStore(result, at, vec4(nearest));
}
