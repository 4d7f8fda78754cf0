// What an author can act on: a sample under a per-pixel branch in a loop, and one made twice.
// RUN: spv2mimg -O1 --emit json %module | FileCheck %s
#version 450
uniform sampler2D per_pixel, per_draw, twice, moved;
layout(push_constant) uniform Draw { int quality; };
in vec2 uv;
out vec4 sum;

void main() {
    sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        // CHECK: "under_branch": true, "remarks": [{"name": "divergent-sample"
        if (uv.x > 0.25 * i)
            sum += textureLod(per_pixel, uv + i, 0.0);
        // CHECK-NEXT: image_sample_lz
        // CHECK-NEXT: "under_branch": true, "remarks": []
        if (quality > i)
            sum += textureLod(per_draw, uv + i, 0.0);
    }
    // CHECK-NEXT: image_sample_lz
    // CHECK-NEXT: "under_branch": false, "remarks": []
    sum += texture(twice, uv);
    // CHECK-NEXT: image_sample
    // CHECK-NEXT: "remarks": [{"name": "duplicate-sample"
    sum *= texture(twice, uv);

    // CHECK-NEXT: image_sample
    // CHECK-NEXT: "remarks": []
    vec2 at = uv;
    sum += texture(moved, at);
    // CHECK-NEXT: image_sample
    // CHECK-NEXT: "remarks": []
    at.x += 0.5;
    sum += texture(moved, at);
}
