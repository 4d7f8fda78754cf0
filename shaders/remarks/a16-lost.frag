// Coordinates that are widened from 16 bits, where set-up code needs all 32.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
// RUN: spv2mimg -O1 %module | FileCheck %s --implicit-check-not remark:
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
uniform samplerCube cube, wide_cube;
uniform sampler2D offset, projected, plain;
uniform samplerBuffer texels;
in vec3 place;
out vec4 sum;

void main() {
    f16vec3 halves = f16vec3(place) * 2.0hf;
    i16vec2 shorts = i16vec2(place.xy);
    // CHECK: remark: a cube's face is chosen in f32
    sum = texture(cube, vec3(halves));
    // CHECK: remark: the offset is added to the coordinates at 32 bits
    sum += texelFetchOffset(offset, ivec2(shorts), 0, ivec2(1));
    // CHECK: remark: the coordinates are f16, but are divided by q in f32
    sum += textureProj(projected, vec3(halves));
    // CHECK: remark: a texel buffer's index is always 32-bit
    sum += texelFetch(texels, int(shorts.x));

    // CHECK: main plain
    // CHECK: image_sample {{.*}} a16
    sum += texture(plain, vec2(halves.xy)) + texture(wide_cube, place);
}
