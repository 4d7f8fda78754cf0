// The loop stays a loop, so iterations i and i + 4 are not merged.
// RUN: spv2mimg --emit stats %module | FileCheck %s
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}8 {{[0-9]+ +[0-9]+}} 0 {{[0-9]}}
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform sampler2D a;
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(0);
    [[dont_unroll]] for (int i = 0; i < 8; i++) o += textureLod(a, uv + p.px * (i & 3), 0.0) * float(i + 1);
}
