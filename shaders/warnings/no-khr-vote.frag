// SPV_KHR_subgroup_vote gives every lane the same answer, so a wave runs one side.
// RUN: spv2mimg --emit stats %module | FileCheck %s --implicit-check-not derivatives
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}1 {{[0-9]+ +[0-9]+}} 0 {{[0-9]}}
#version 460
#extension GL_ARB_shader_group_vote : require
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    if (anyInvocationARB(uv.x > 0.5)) o = texture(a, uv * 2.0);
    else o = texture(b, uv * 3.0);
}
