// Specialization constants count with their defaults, or with --spec.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg --spec 0=true --spec 1=1.5 --spec 2=3 %module | %check --check-prefix SPEC
#version 450
layout(constant_id = 0) const bool DETAIL = false;
layout(constant_id = 1) const float LOD = 0.0;
layout(constant_id = 2) const int RADIUS = 1;
const int TAPS = 2 * RADIUS + 1;
uniform sampler2D base, detail, blurred;
in vec2 uv;
out vec4 colour;

void main() {
    // CHECK: specialized:
    // CHECK: image_sample_lz v[0:3]
    // SPEC: v2 lod=1.5
    // SPEC: image_sample_l v[0:3]
    colour = textureLod(base, uv, LOD);
    // CHECK: unused: a specialization constant
    // CHECK: image_sample v
    // SPEC: image_sample v0, {{.*}} dmask:0x1
    if (DETAIL)
        colour *= texture(detail, uv).r;
    // CHECK: x3, in 1 loop
    // CHECK-NEXT: specialized:
    // CHECK: image_sample v[0:3]
    // SPEC: x7, in 1 loop
    // SPEC: image_sample v[0:3]
    for (int i = 0; i < TAPS; i++)
        colour += texture(blurred, uv + float(i));
}
