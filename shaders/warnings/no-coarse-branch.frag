// A coarse derivative is the same in the whole quad.
// RUN: spv2mimg %module | %check
// CHECK: image_sample v
#version 460
layout(binding = 0) uniform sampler2D a;
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(0);
    if (dFdxCoarse(uv.x) > p.px.x) o = texture(a, uv * 2.0);
}
