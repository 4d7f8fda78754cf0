// An HLSL static starts at zero.
// RUN: spv2mimg --emit stats %module | FileCheck %s
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}40 {{[0-9]+ +[0-9]+}} 0 {{[0-9]}}
Texture2D a;
SamplerState s;
static int first;
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = 0;
    if (uv.x > 0) first = 38;
    for (int i = first; i < 40; i++) sum += a.Sample(s, uv + i);
    return sum;
}
