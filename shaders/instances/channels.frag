// Each call and iteration has its own components and lod, and equal loads are merged. RADV 25
// compiles the same seven instructions for gfx1100.
// RUN: spv2mimg -t gfx1100 %module | %check
#version 460
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;

// CHECK: x1
// CHECK: image_sample_lz v[0:2], {{.*}} dmask:0x7
// CHECK: x2
// CHECK: image_sample_l v[0:2], {{.*}} dmask:0x7

// CHECK: image_sample v0, {{.*}} dmask:0x1
// CHECK: image_sample v0, {{.*}} dmask:0x2
// CHECK: image_sample v0, {{.*}} dmask:0x4
vec3 colour(vec2 c) { return texture(a, c).rgb; }

// CHECK: remark: every iteration
// CHECK: x1
// CHECK: image_load v0, v0, {{.*}} dmask:0x1 {{.*}} a16
// CHECK: x3
// CHECK-NEXT: merged
float exposure() { return texelFetch(b, ivec2(0), 0).x; }

void main() {
    o = vec4(colour(uv - p.px).r, colour(uv).g, colour(uv + p.px).b, 1) * exposure();
    for (int i = 0; i < 3; i++)
        o.a += dot(textureLod(b, uv, float(i)), vec4(0.2, 0.7, 0.1, 0.0)) * exposure();
}
