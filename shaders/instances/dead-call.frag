// A call that cannot run has no say in the instruction, at either level.
// RUN: spv2mimg -O1 %module | %check --check-prefix O1
// RUN: spv2mimg %module | %check
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) uniform sampler2D a;
layout(push_constant) uniform P { f16vec2 px; } p;
layout(location = 0) in f16vec2 uv;
layout(location = 0) out vec4 o;

// O1: 2D: x2
// O1: image_sample v[0:3], v0, {{.*}} a16
// CHECK: 2D: x2
// CHECK-COUNT-2: image_sample v[0:3], v0, {{.*}} a16
vec4 tap(vec2 c) { return texture(a, c); }

void main() {
    o = tap(vec2(uv)) + tap(vec2(p.px));
    if (false) o += tap(gl_FragCoord.xy);
}
