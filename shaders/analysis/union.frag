// The union of instances at -O1: nothing is merged, but each instance is as narrow as at -O2.
// RUN: spv2mimg -O1 %module | FileCheck %s
#version 450
uniform sampler2D twice;
uniform sampler3D weighted;
uniform sampler2DArray splat;
uniform samplerCube mipped;
uniform sampler1D idle;
in vec3 at;
in mat3 layers;
out vec4 colour;

void main() {
    // CHECK: image_sample {{.*}} dmask:0x7
    // CHECK: image_sample {{.*}} dmask:0x8
    colour = vec4(texture(twice, at.xy).rgb, texture(twice, at.xy).a);
    // CHECK: image_sample {{.*}} dmask:0x6 dim:SQ_RSRC_IMG_3D
    colour.r += dot(texture(weighted, at), vec4(0.0, 0.7, 0.3, 0.0));
    // CHECK: image_sample {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_2D_ARRAY
    // CHECK: image_sample_l {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_CUBE
    vec4 weights = texture(splat, at);
    for (int i = 0; i < 3; i++)
        colour.rgb += weights[i] * layers[i] + textureLod(mipped, at, i).rgb;
    // CHECK: image_sample {{.*}} dmask:0x1 dim:SQ_RSRC_IMG_1D
    vec4 texel = texture(idle, at.x);
    float unread = 0.0;
    if (texel.a > 0.5)
        unread = 1.0;
    colour.a += texel.r;
}
