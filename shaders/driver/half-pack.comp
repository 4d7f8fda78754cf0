// A driver drops a narrowing that is only packed again.
// RUN: spv2mimg -t gfx1100 %module | %check
// CHECK: remark: {{.*}}
// CHECK: image_load {{.*}} dmask:0x3 dim:SQ_RSRC_IMG_2D unorm ;
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D a;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
layout(binding = 2) writeonly buffer B { uint packed[]; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    f16vec2 c = f16vec2(texelFetch(a, at, 0).xy);
    packed[at.x] = packHalf2x16(vec2(c));
}
