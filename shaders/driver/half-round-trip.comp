// A driver drops a narrowing that is only widened again.
// RUN: spv2mimg -t gfx1100 %module | %check
// CHECK: remark: {{.*}}
// CHECK: image_load {{.*}} unorm ;
// CHECK: remark: {{.*}}
// CHECK: image_store {{.*}} unorm ;
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D a;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    f16vec4 c = f16vec4(texelFetch(a, at, 0));
    imageStore(result, at, vec4(c));
}
