// The four pixels of a quad take the branch together.
// RUN: spv2mimg %module | %check
// CHECK: image_sample v
#version 460
#extension GL_KHR_shader_subgroup_quad : require
layout(binding = 0) uniform sampler2D a;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(0);
    if (subgroupQuadBroadcast(uv.x, 0) > 0.5) o = texture(a, uv * 2.0);
}
