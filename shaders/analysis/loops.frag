// Loops whose counts can be proved.
// RUN: spv2mimg %module | FileCheck %s
#version 450
uniform sampler2D up, down, strided, tested_late, fractional, nested, searched, helped;
in vec2 uv;
out vec4 sum;

vec4 row(float y, int taps);

void main() {
    sum = vec4(0);
    // CHECK: OpImageSample{{.*}} x4, in 1 loop{{$}}
    for (int i = 0; i < 4; i++)
        sum += texture(up, uv + i);
    // CHECK: OpImageSample{{.*}} x6, in 1 loop{{$}}
    for (int i = 5; i >= 0; --i)
        sum += texture(down, uv + i);
    // CHECK: OpImageSample{{.*}} x3, in 1 loop{{$}}
    uint stride = 1u;
    while (stride != 10u) {
        sum += texture(strided, uv + stride);
        stride += 3u;
    }
    // CHECK: OpImageSample{{.*}} x2, in 1 loop{{$}}
    int late = 7;
    do
        sum += texture(tested_late, uv + late);
    while (late++ < 8);
    // Ten f32 tenths come to a little over 1, so there is no eleventh turn.
    // CHECK: OpImageSample{{.*}} x10, in 1 loop{{$}}
    for (float t = 0.0; t <= 1.0; t += 0.1)
        sum += texture(fractional, uv * t);
    // CHECK: OpImageSample{{.*}} x27, in 3 loops{{$}}
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++)
                sum += texture(nested, uv + vec2(x + 3 * z, y));
    // A break leaves an upper bound.
    // CHECK: OpImageSample{{.*}} x16, in 1 loop
    for (int i = 0; i < 16; i++)
        if (textureLod(searched, uv * i, 0.0).r > sum.x++)
            break;

    for (int y = 0; y < 2; y++)
        sum += row(y, 5);
    sum += row(9.0, 5);
}

vec4 row(float y, int taps) {
    vec4 total = vec4(0);
    // CHECK: OpImageSample{{.*}} x15, in 2 loops{{$}}
    for (int x = 0; x < taps; x++)
        total += texture(helped, uv + vec2(x, y));
    return total;
}
