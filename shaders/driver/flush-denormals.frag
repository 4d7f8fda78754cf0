// The module flushes denormals, so the test is false.
// RUN: spv2mimg %module | %check
// CHECK: unused: it can never run
// CHECK: image_sample v
// CHECK: image_sample_b v
#version 460
#extension GL_EXT_spirv_intrinsics : require
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4465], 4460, 32);
void main() {
    float tiny = 1e-30;
    if (tiny * 1e-10 > 0.0) o = texture(a, uv);
    else o = texture(b, uv, p.px.x);
}
