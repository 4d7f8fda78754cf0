// The gradients are taken under the per-pixel branch, of a value that is computed there.
// RUN: spv2mimg --emit json %module | FileCheck %s
// CHECK: OpImageSampleExplicitLod
// CHECK: "divergent-derivatives"
#version 460
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = texture(a, uv);
    if (o.a > 0.5) {
        vec2 at = uv * 8.0 + o.xy;
        o *= textureGrad(b, fract(at), dFdx(at), dFdy(at));
    }
}
