// Gradients that the hardware would find by itself, and gradients with a purpose.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
#version 450
uniform sampler2D own, per_draw, scaled, swapped, wrapped, fine, branched, marched, discarded;
uniform sampler2DArray layers;
layout(push_constant) uniform Draw { int quality; };
in vec2 uv;
out vec4 sum;

void main() {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    // CHECK: main own
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: the gradients are the coordinates' own derivatives
    sum = textureGrad(own, uv * 2.0, dFdx(uv * 2.0), dFdy(2.0 * uv));
    // CHECK: main layers
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: the gradients
    sum += textureGrad(layers, vec3(uv, 3), dx, dy);
    // CHECK: main per_draw
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: the gradients
    if (quality > 1)
        sum += textureGrad(per_draw, uv, dx, dy);

    // CHECK: main scaled
    sum += textureGrad(scaled, uv, dx * 0.5, dy * 0.5);
    sum += textureGrad(swapped, uv, dy, dx);
    sum += textureGrad(wrapped, fract(uv), dx, dy);
    sum += textureGrad(fine, uv, dFdxFine(uv), dFdyFine(uv));
    if (uv.x > 0.5)
        sum += textureGrad(branched, uv, dx, dy);
    // CHECK: main marched
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: an operand comes from a derivative {{.*}} undefined
    for (vec2 at = uv; at.x < sum.x; at += 0.1)
        sum += textureGrad(marched, at, dFdx(at), dFdy(at));
    if (sum.a < 0.5)
        discard;
    // CHECK: main discarded
    sum += textureGrad(discarded, uv, dx, dy);
}
