// An invocation's id is uniform along an axis on which the workgroup is 1 wide.
// RUN: spv2mimg %module 2>/dev/null | FileCheck %s --implicit-check-not 'lacks NonUniform'
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform writeonly image2D by_row[8], by_slice[6], by_group[6];

void main() {
    ivec3 id = ivec3(gl_GlobalInvocationID);
    // CHECK: main by_row
    // CHECK-NEXT: OpImageWrite
    // CHECK-NEXT: warning: {{.*}} lacks NonUniform
    imageStore(by_row[id.y], id.xy, vec4(1));
    // CHECK: main by_slice
    imageStore(by_slice[id.z], id.xy, vec4(1));
    imageStore(by_slice[gl_GlobalInvocationID.z + 1], id.xy, vec4(1));
    imageStore(by_group[gl_WorkGroupID.x], id.xy, vec4(1));
}
