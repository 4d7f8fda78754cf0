// An implicit lod needs the coordinates of the whole quad.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not 'lod is undefined'
#version 450
uniform sampler2D inside, marched, returned, before, plain, per_draw, per_primitive, explicit,
    fixed_place, after, discarded;
layout(push_constant) uniform Draw { int quality; vec2 place; };
in vec2 uv;
flat in int material;
out vec4 sum;

void main() {
    vec2 scaled = uv * 3.0;
    sum = vec4(0);
    // CHECK: main inside
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: {{.*}} lod is undefined
    // CHECK-NEXT: fix: Use textureLod
    if (uv.x > 0.5)
        sum += texture(inside, uv * 2.0);
    // CHECK: main marched
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: {{.*}} lod is undefined
    for (vec2 at = uv; texture(marched, at).r > at.x;)
        at += place;

    if (uv.y > 0.5) {
        sum += texture(before, scaled) + texture(plain, uv);
        sum += textureLod(explicit, uv * 2.0, 0.0) + texture(fixed_place, place * 2.0);
    }
    if (quality > 1)
        sum += texture(per_draw, uv * 2.0);
    if (material > 1)
        sum += texture(per_primitive, uv * 2.0);
    sum += texture(after, uv * 2.0);
    if (sum.a < 0.5)
        discard;
    // CHECK: main discarded
    sum += texture(discarded, uv * 2.0);

    // CHECK: main returned
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: {{.*}} lod is undefined
    if (sum.r > 0.5)
        return;
    sum += texture(returned, uv * 5.0);
}
