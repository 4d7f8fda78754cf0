// Four fetches of one channel in a 2x2 footprint, and fetches that a gather cannot replace.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
// RUN: spv2mimg -O1 %module | FileCheck %s --check-prefix O1
// O1-NOT: textureGather
#version 450
uniform sampler2D offsets, looped, three, gap, mixed, two_channels, level_one, branched;
layout(r32f) uniform readonly image2D stored;
uniform sampler2DArray layers;
out vec4 sum;

#define FOOTPRINT(F) vec4(F(0, 0), F(1, 0), F(0, 1), F(1, 1))

void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);

    // CHECK: main offsets
    // CHECK-NEXT: OpImageFetch
    // CHECK-NEXT: remark: 4 fetches read one channel of adjacent texels: 1 gather would do
#define OFFSET(i, j) texelFetchOffset(offsets, p, 0, ivec2(i, j)).g
    sum = FOOTPRINT(OFFSET);

    // CHECK: main looped
    // CHECK-NEXT: OpImageFetch
    // CHECK-NEXT: remark: 4 fetches read one channel of adjacent texels: 1 gather would do
    for (int y = -1; y <= 0; y++)
        for (int x = -1; x <= 0; x++)
            sum += texelFetch(looped, p + ivec2(x, y), 0).r;

    // CHECK: main three
    for (int i = 0; i < 3; i++)
        sum += texelFetch(three, p + ivec2(i & 1, i >> 1), 0).r;
#define GAP(i, j) texelFetch(gap, p + 2 * ivec2(i, j), 0).r
    sum += FOOTPRINT(GAP);
#define MIXED(i, j) texelFetch(mixed, p + ivec2(i, j), 0)[i]
    sum += FOOTPRINT(MIXED);
#define TWO_CHANNELS(i, j) length(texelFetch(two_channels, p + ivec2(i, j), 0).rg)
    sum += FOOTPRINT(TWO_CHANNELS);
#define LEVEL_ONE(i, j) texelFetch(level_one, p + ivec2(i, j), 1).r
    sum += FOOTPRINT(LEVEL_ONE);
#define BRANCHED(i, j) (sum[i] > j ? texelFetch(branched, p + ivec2(i, j), 0).r : 0.0)
    sum += FOOTPRINT(BRANCHED);
#define STORED(i, j) imageLoad(stored, p + ivec2(i, j)).r
    sum += FOOTPRINT(STORED);
    // CHECK: main layers
#define LAYERS(i, j) texelFetch(layers, ivec3(p + ivec2(i, j), j), 0).r
    sum += FOOTPRINT(LAYERS);
}
