// Before it is optimised, HLSL keeps images in variables. The operation has both resources.
// RUN: spv2mimg %module | %check
Texture2D day, night;
SamplerState filtering;
cbuffer Clock { bool is_dark; };

float main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D sky = day;
    if (is_dark)
        sky = night;
    // CHECK: day (set 0, binding 0) x1, night (set 0, binding 1) x1
    // CHECK: image_sample v0, {{.*}} dmask:0x2
    return sky.Sample(filtering, uv).g;
}
