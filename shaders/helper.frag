// The manual's example of instances: one helper, three callers.
// RUN: spv2mimg %s | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D heights;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 tap(sampler2D map, vec2 at) { return texture(map, at); }

void main() {
    colour = tap(albedo, uv);
    for (int i = 1; i <= 4; i++)
        colour *= tap(heights, uv * i).r;
    colour.rgb *= tap(albedo, uv).a;
}
// CHECK: from {{.*}}helper.frag:12: x1 albedo
// CHECK: image_sample v[0:3], {{.*}} dmask:0xf
// CHECK: from {{.*}}helper.frag:14: x4 heights
// CHECK: image_sample v0, {{.*}} dmask:0x1
// CHECK: from {{.*}}helper.frag:15: x1 albedo
// CHECK-NEXT: merged
