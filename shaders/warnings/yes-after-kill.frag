// OpKill ends the neighbouring pixels, so coordinates computed after it have no derivatives.
// RUN: spv2mimg --emit json %module | FileCheck %s
// CHECK: "derivatives-after-kill"
// CHECK: demote
#version 460
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = texture(a, uv);
    if (o.a < 0.5) discard;
    o *= texture(b, uv * 8.0 + o.xy);
}
