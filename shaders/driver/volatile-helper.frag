// demote changes gl_HelperInvocation, so its two loads differ. For Vulkan 1.3 it is Volatile.
// RUN: spv2mimg --emit stats %module | FileCheck %s
// RUN: spv2mimg --emit stats -X--target-env -Xvulkan1.3 %s | FileCheck %s
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}2 {{[0-9]+ +[0-9]+}} 0 {{[0-9]}}
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D a;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = textureLod(a, uv + float(gl_HelperInvocation), 0.0);
    if (o.a < 0.5) demote;
    o += dFdx(textureLod(a, uv + float(gl_HelperInvocation), 0.0));
}
