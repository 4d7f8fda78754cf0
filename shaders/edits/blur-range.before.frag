// A 5x5 box blur of ambient occlusion, one sample a texel.
// EXECUTIONS: 25
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D occlusion;
layout(push_constant) uniform Screen { vec2 texel; };
layout(location = 0) in vec2 uv;
layout(location = 0) out float blurred;

void main() {
    const int range = 2;
    float sum = 0.0;
    for (int x = -range; x <= range; x++)
        for (int y = -range; y <= range; y++)
            sum += texture(occlusion, uv + texel * vec2(x, y)).r;
    blurred = sum / float((2 * range + 1) * (2 * range + 1));
}
// CHECK: image_sample v0, v[0:1], {{.*}} dmask:0x1
