// Size, level, sample and lod queries.
// RUN: spv2mimg %module | %check
#version 450
uniform sampler2DArray layers;
uniform sampler2DMS samples;
uniform samplerBuffer table;
in vec2 uv;
flat in int level;
out vec4 sum;

void main() {
    // CHECK: image_get_resinfo v[0:2], v0, s[0:7] dmask:0x7 dim:SQ_RSRC_IMG_2D_ARRAY
    sum = vec4(textureSize(layers, level), 0);
    // CHECK: image_get_resinfo v0, v0, s[0:7] dmask:0x2
    sum += textureSize(layers, 0).y;
    // CHECK: image_get_resinfo v0, v0, s[0:7] dmask:0x8
    sum += textureQueryLevels(layers);
    // CHECK: OpImageQuerySamples
    // CHECK-NEXT: no instruction
    sum += textureSamples(samples);
    // CHECK: OpImageQuerySize
    // CHECK-NEXT: no instruction
    sum += textureSize(table);
    // The layer has no part in the lod.
    // CHECK: image_get_lod v[0:1], v[0:1], s[0:7], s[8:11] dmask:0x3
    sum.xy += textureQueryLod(layers, uv);
}
