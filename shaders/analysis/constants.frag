// Constants reach operands through variables, composites, conversions and arguments.
// RUN: spv2mimg -O1 %module | %check
// RUN: spv2mimg -O0 %module | FileCheck %s --check-prefix LITERAL --implicit-check-not sample_lz
// LITERAL: image_sample_l {{.*}} dmask:0xf
// LITERAL: image_sample_b {{.*}} dmask:0xf
// LITERAL: image_load_mip {{.*}} dmask:0xf
#version 450
uniform sampler2D a, b, c, d, e, f, g;
in vec2 uv;
flat in int mode;
out vec4 sum;

vec4 at_level(vec2 at, float lod);
vec4 at_any_level(sampler2D map, float lod);

void main() {
    float zero = 0.0;
    int mip = 0;
    vec3 packed = vec3(uv, 0.0);
    ivec2 step = ivec2(2, -3);

    // CHECK: image_sample_lz v[0:3], v[0:1],
    sum = textureLod(a, packed.xy, packed.z);
    // A zero bias leaves the implicit lod.
    // CHECK: image_sample v[0:3], v[0:1],
    sum += texture(a, uv, zero);
    // CHECK: image_load v[0:3], v[0:1],
    sum += texelFetch(a, ivec2(uv), mip);
    // CHECK: image_sample_lz v[0:3], v[0:1],
    sum += textureLod(b, uv, -float(mip));
    // CHECK: address v0 offset=0x3d02
    // CHECK: image_gather4_lz_o v[0:3], v[0:2],
    sum += textureGatherOffset(b, uv, step);
    // CHECK: image_gather4_lz v[0:3], v[0:1],
    sum += textureGatherOffset(c, uv, step * mip);
    // A sampler's own bias could lift a negative lod above zero.
    // CHECK: v2 lod=-1{{$}}
    // CHECK: image_sample_l v[0:3], v[0:2],
    sum += textureLod(c, uv, zero - 1.0);

    if (mode > 0)
        zero = 1.0;
    // CHECK: v2 lod{{$}}
    // CHECK: image_sample_l v[0:3], v[0:2],
    sum += textureLod(d, uv, zero);

    sum += at_level(uv, 0.0) + at_level(uv.yx, float(mip));
    sum += at_any_level(f, 2.0) + at_any_level(g, zero);
}

// CHECK: image_sample_lz v[0:3], v[0:1],
vec4 at_level(vec2 at, float lod) { return textureLod(e, at, lod); }

// CHECK: f (set 0, binding {{[0-9]+}}) x1, g (set 0, binding {{[0-9]+}}) x1
// CHECK: image_sample_l v[0:3], v[0:2],
vec4 at_any_level(sampler2D map, float lod) { return textureLod(map, uv, lod); }
