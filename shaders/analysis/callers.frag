// A helper has one instruction, which is right for every caller. Inlining can do better.
// RUN: spv2mimg -O1 %module | FileCheck %s
// RUN: spv2mimg -O1 --emit json %module | FileCheck %s --check-prefix JSON
#version 450
uniform sampler2D albedo, mask;
in vec2 uv;
in float lod;
out vec4 colour;

// CHECK: albedo (set 0, binding 0) x1, mask (set 0, binding 1) x1
// CHECK: x2
// CHECK: image_sample_l v[0:2], {{.*}} dmask:0xb
// JSON: "name": "callers-differ"
vec4 fetch(sampler2D map, float level) { return textureLod(map, uv, level); }

void main() {
    colour = fetch(albedo, lod).rgrg * fetch(mask, 0.0).a;
}
