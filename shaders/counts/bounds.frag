// Bounds from value ranges. Each `x` comment is the most times that its line samples, which
// tests/test_counts.py also checks after spirv-opt.
// RUN: spv2mimg %module | FileCheck %s
// RUN: spv2mimg -O1 %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D map;
layout(push_constant) uniform Params { vec2 texel; int n; float f; } params;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 sum;

#define TAP sum += textureLod(map, uv + sum.xy, 0.0)

void main() {
    sum = vec4(0);
    int r = clamp(params.n, 1, 4);
    for (int i = 0; i < r; i++) TAP;                               // x4
    for (int i = -r; i <= r; i++) TAP;                             // x9
    for (int i = 0; i < 2 * r + 1; i++) TAP;                       // x9
    for (int i = 0; i < r - 1; i++) TAP;                           // x3
    for (int i = 0; i < int(clamp(params.f, 1.0, 8.0)); i++) TAP;  // x8
    for (int i = 0; i < (params.n & 7); i++) TAP;                  // x7
}
// CHECK: 2D: x4,
// CHECK: 2D: x9,
// CHECK: 2D: x9,
// CHECK: 2D: x3,
// CHECK: 2D: x8,
// CHECK: 2D: x7,
