// Lanes leave the loop in different iterations, so its counter differs after it.
// RUN: spv2mimg --emit json %module | FileCheck %s
// CHECK: "nonuniform-missing"
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
layout(binding = 2) uniform sampler2D maps[];
void main() {
    int cascade = 0;
    while (cascade < p.n && gl_FragCoord.z > p.px.x * cascade) cascade++;
    o = textureLod(maps[cascade], uv, 0.0);
}
