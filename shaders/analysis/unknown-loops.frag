// A count that cannot be proved is unknown, and one that is too large saturates.
// RUN: spv2mimg %module | FileCheck %s
#version 450
uniform sampler2D lights, retried, huge;
layout(push_constant) uniform Scene { int light_count; };
in vec2 uv;
out vec4 sum;

void main() {
    sum = vec4(0);
    // CHECK: OpImageSample{{.*}} x?, set by light_count, in 2 loops, 1 of unknown count
    for (int light = 0; light < light_count; light++)
        for (int tap = 0; tap < 4; tap++)
            sum += texture(lights, uv + vec2(light, tap));
    // CHECK: OpImageSample{{.*}} x?, set by {{.*}}, in 1 loop of unknown count
    for (int i = 0; i < 8; i++)
        if (textureLod(retried, sum.xy++, 0.0).r > 0.5)
            i--;
    // CHECK: OpImageSample{{.*}} x9007199254740991 or more, in 2 loops
    for (int x = 0; x < 2000000000; x++)
        for (int y = 0; y < 2000000000; y++)
            sum += textureLod(huge, vec2(x, y), 0.0);
}
