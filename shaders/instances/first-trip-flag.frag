// A flag skips the first increment, as in the loops that WGSL compilers write. RADV 25 unrolls it.
// RUN: spv2mimg %module | %check
// CHECK: 2D: x5,
// CHECK: image_sample_lz v[0:3]
#version 460
layout(binding=0) uniform sampler2D tex;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color;
void main() {
    vec4 sum = vec4(0); int i = 0; bool first = true;
    while (true) {
        if (!first) i += 1;
        first = false;
        if (!(i < 5)) break;
        sum += textureLod(tex, uv + float(i), 0.0);
    }
    color = sum;
}
