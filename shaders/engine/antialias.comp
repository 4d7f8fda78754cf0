// Temporal antialiasing: a neighbourhood in an array, shared memory, and a matrix for the colours.
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D current, history, velocity, depth;
layout(rgba16f) uniform writeonly image2D resolved;
shared float tile[8][8];

const ivec2 CROSS[5] = ivec2[](ivec2(0), ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));
const mat3 TO_YCOCG = mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25);

vec4 tonemap(vec4 c) { return c / (1.0 + max(c.r, max(c.g, c.b))); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(resolved)), uv = (vec2(pixel) + 0.5) / size;
    // CHECK: image_load {{.*}} dmask:0x1
    tile[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = texelFetch(depth, pixel, 0).x;
    barrier();

    vec4 taps[5];
    // CHECK: x5, in 1 loop
    // CHECK: image_load {{.*}} dmask:0x7
    for (int i = 0; i < CROSS.length(); i++)
        taps[i] = tonemap(texelFetch(current, pixel + CROSS[i], 0));
    vec3 low = vec3(1e9), high = -low;
    for (int i = 0; i < taps.length(); i++) {
        low = min(low, TO_YCOCG * taps[i].rgb);
        high = max(high, TO_YCOCG * taps[i].rgb);
    }

    // CHECK: image_sample_lz {{.*}} dmask:0x3
    vec4 motion = texture(velocity, uv) * vec4(0.5, -0.5, 1.0, 1.0);
    // CHECK: image_sample_lz {{.*}} dmask:0xf
    vec4 past = textureLod(history, uv - motion.xy, 0);
    past.rgb = inverse(TO_YCOCG) * clamp(TO_YCOCG * past.rgb, low, high);
    imageStore(resolved, pixel, vec4(mix(past.rgb, taps[0].rgb, past.a), tile[0][0]));
}
