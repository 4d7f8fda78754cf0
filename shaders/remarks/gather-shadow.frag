// Sixteen depth compares, one texel apart. FIXED follows the advice.
// RUN: spv2mimg %module | FileCheck %s --implicit-check-not remark:
// CHECK: remark: 16 depth compares {{.*}}: 4 gathers would do, but the shader then does the filtering
// CHECK-NEXT: fix: {{.*}} textureGatherOffset
#version 460
layout(location = 0) out vec4 o;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(location = 1) in vec3 at;
void main() {
    float lit = 0.0;
#ifdef FIXED
#define FOUR(i, j) dot(textureGatherOffset(shadow, at.xy, at.z, ivec2(i, j)), vec4(1))
    lit = FOUR(-1, -1) + FOUR(1, -1) + FOUR(-1, 1) + FOUR(1, 1);
#else
#define TAP(i, j) textureLodOffset(shadow, at, 0.0, ivec2(i, j))
#define ROW(j) TAP(-1, j) + TAP(0, j) + TAP(1, j) + TAP(2, j)
    lit = ROW(-1) + ROW(0) + ROW(1) + ROW(2);
#endif
    o = vec4(lit / 16.0);
}
