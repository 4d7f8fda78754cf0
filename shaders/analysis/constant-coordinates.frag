// Constant coordinates get a16, but not where RADV moves them out of divergent control flow.
// RUN: spv2mimg %module | FileCheck %s
#version 450
uniform sampler2D per_draw, per_pixel, explicit, looped;
layout(push_constant) uniform Draw { int taps; };
in vec2 uv;
out vec4 sum;

void main() {
    sum = vec4(0);
    // CHECK: image_sample {{.*}} a16 ;
    if (taps > 1)
        sum += texture(per_draw, vec2(0.5));
    if (uv.x > 0.5) {
        // CHECK: image_sample {{.*}}_2D ;
        sum += texture(per_pixel, vec2(0.5));
        // CHECK: image_sample_lz {{.*}} a16 ;
        sum += textureLod(explicit, vec2(0.5), 0.0);
    }
    // CHECK: image_sample {{.*}}_2D ;
    for (int i = 0; i < taps; i++)
        sum = sum * sum + texture(looped, vec2(0.5));
}
