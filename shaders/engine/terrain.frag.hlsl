// Terrain in HLSL, as a material graph writes it: wrappers around each sample, static globals, and
// structs for the stage's inputs and outputs.
// RUN: spv2mimg %module | FileCheck %s
Texture2D splat_map, height_map, detail_map;
Texture2DArray layers;
Texture2D<float> shadow_map;
Texture2D<float2> flow_map;
SamplerState linear_wrap;
SamplerComparisonState depth_test;

struct Input {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float3 view : TEXCOORD1;
    float4 shadow : TEXCOORD2;
};

struct Output {
    float4 albedo : SV_Target0;
    float2 flow : SV_Target1;
};

static const int STEPS = 6;
static float2 warped;

// CHECK: x6, in 1 loop
// CHECK: image_sample_lz {{.*}} dmask:0x8
float4 sample_level(Texture2D map, SamplerState state, float2 uv, float mip) {
    return map.SampleLevel(state, uv, mip);
}

void parallax(float3 view) {
    [unroll] for (int i = 0; i < STEPS; ++i)
        warped += view.xy * sample_level(height_map, linear_wrap, warped, 0).a / STEPS;
}

// CHECK: x3, in 1 loop
// CHECK: image_sample {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_2D_ARRAY
void blend(inout float4 total, uint layer, float weight) {
    total += layers.Sample(linear_wrap, float3(warped * 16, layer)) * weight;
}

Output main(Input input) {
    Output output = (Output)0;
    warped = input.uv;
    parallax(input.view);
    // CHECK: image_sample {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_2D ;
    float3 weights = splat_map.Sample(linear_wrap, warped).rgb;
    float4 total = 0;
    for (uint layer = 0; layer < 3; layer++)
        blend(total, layer, weights[layer]);
    // CHECK: image_sample_b {{.*}} dmask:0x2
    float4 detail = saturate(detail_map.SampleBias(linear_wrap, warped * 64, -1) * 2);
    // CHECK: image_sample_c_lz {{.*}} dmask:0x1
    float lit = shadow_map.SampleCmpLevelZero(depth_test, input.shadow.xy, input.shadow.z);
    output.albedo.rgb = lerp(total.rgb, total.rgb * detail.g, 0.5) * lit;
    // CHECK: image_load {{.*}} dmask:0x3
    output.flow = flow_map.Load(int3(input.position.xy, 0));
    return output;
}
