// Reads that are the same in each iteration of their innermost loop, rolled or unrolled.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not 'remark: every iteration'
#version 450
uniform sampler2D unrolled, rolled, row, column, paired, moving, chained, guarded, spaced, helped;
layout(constant_id = 0) const int SPACING = 0;
layout(r32f) uniform image2D written;
layout(push_constant) uniform Draw { int taps; };
in vec2 uv;
out vec4 sum;

vec4 centre() { return textureLod(helped, uv, 0.0); }

void main() {
    sum = vec4(1);
    // CHECK: main unrolled
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: every iteration {{.*}} A driver that unrolls the loop reads it once
    for (int i = 0; i < 4; i++)
        sum = sum * sum + texture(unrolled, uv);
    // CHECK: main rolled
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: every iteration {{.*}} not every driver moves the read out
    for (int i = 0; i < taps; i++)
        sum = sum * sum + texture(rolled, uv * 2.0);
    // CHECK: main row
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: every iteration
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            sum = sum * texture(row, uv + y) + texture(column, uv + x);

    // CHECK: main paired
    for (int i = 0; i < 4; i++)
        sum = sum * sum + texture(paired, uv + i / 2);
    for (int i = 0; i < 4; i++)
        sum = sum * sum + texture(spaced, uv + i * SPACING);
    for (int i = 0; i < taps; i++) {
        sum += texture(spaced, uv * 2.0 + i * SPACING);
        sum += texture(moving, uv + i);
        sum += texture(chained, sum.xy);
        if (sum.x > 0.5)
            sum += texture(guarded, uv);
        imageStore(written, ivec2(uv), imageLoad(written, ivec2(uv)) + 1.0);
    }

    // CHECK: centre helped
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: remark: every iteration
    for (int i = 0; i < 40; i++)
        sum = sum * sum + centre();
}
