// Parallax mapping in eight steps. The two colour maps share a helper, so there is one place fewer
// that samples, and nearly three times the work.
// EXECUTIONS: 11
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D occlusion;
layout(binding = 2) uniform sampler2D emission;
layout(binding = 3) uniform sampler2D heights;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 view;
layout(location = 0) out vec4 colour;

float height(vec2 at) { return texture(heights, at).r; }

vec4 colour_of(sampler2D map, vec2 at) { return texture(map, at); }

void main() {
    vec2 at = uv;
    for (int i = 0; i < 8; i++)
        at += view * height(at) / 8.0;
    colour = colour_of(albedo, at) * texture(occlusion, at).r + colour_of(emission, at);
}
// CHECK: image_sample v0, v[0:1], {{.*}} dmask:0x1
// CHECK: image_sample v[0:3], v[0:1], {{.*}} dmask:0xf
