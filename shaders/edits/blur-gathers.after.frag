// The 5x5 box blur from nine gathers. They cover 6x6 texels, so the last row and column weigh 0.
// EXECUTIONS: 9
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D occlusion;
layout(push_constant) uniform Screen { vec2 texel; };
layout(location = 0) in vec2 uv;
layout(location = 0) out float blurred;

void main() {
    vec2 corner = uv + 0.5 * texel;
    float sum = 0.0;
    sum += dot(textureGather(occlusion, corner + texel * vec2(-2, -2)), vec4(1, 1, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(0, -2)), vec4(1, 1, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(2, -2)), vec4(1, 0, 0, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(-2, 0)), vec4(1, 1, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(0, 0)), vec4(1, 1, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(2, 0)), vec4(1, 0, 0, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(-2, 2)), vec4(0, 0, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(0, 2)), vec4(0, 0, 1, 1));
    sum += dot(textureGather(occlusion, corner + texel * vec2(2, 2)), vec4(0, 0, 0, 1));
    blurred = sum / 25.0;
}
// CHECK-COUNT-9: image_gather4_lz v[0:3], v[0:1], {{.*}} dmask:0x1
