// Parallax mapping in one step: a height, then the three maps of the material.
// EXECUTIONS: 4
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D occlusion;
layout(binding = 2) uniform sampler2D emission;
layout(binding = 3) uniform sampler2D heights;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 view;
layout(location = 0) out vec4 colour;

void main() {
    vec2 at = uv + view * texture(heights, uv).r;
    colour = texture(albedo, at) * texture(occlusion, at).r + texture(emission, at);
}
// CHECK: image_sample v0, v[0:1], {{.*}} dmask:0x1
// CHECK: image_sample v[0:3], v[0:1], {{.*}} dmask:0xf
