// Indices that differ between lanes without NonUniform, and some that only look as if they did.
// RUN: spv2mimg %module 2>/dev/null | FileCheck %s --implicit-check-not 'lacks NonUniform'
// RUN: spv2mimg -O1 %module 2>&1 | FileCheck %s --check-prefix O1
// O1-NOT: lacks NonUniform
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
uniform sampler2D by_input[4], by_branch[4], by_texel[4], decorated[4], per_draw[4], reduced[4],
    scalarized[4], voted[4], counted[4];
uniform texture2D separate;
uniform sampler filters[4];
uniform isampler2D ids;
layout(push_constant) uniform Draw { int first, count; };
in vec2 uv;
flat in int material;
out vec4 sum;

void main() {
    // CHECK: main by_input
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: warning: the image's index {{.*}} lacks NonUniform
    // CHECK-NEXT: fix: {{.*}} nonuniformEXT()
    sum = texture(by_input[material], uv);
    // CHECK: main by_branch
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: warning: the image's index {{.*}} lacks NonUniform
    int cascade = 0;
    if (uv.x > 0.5)
        cascade = 1;
    sum += texture(by_branch[cascade], uv);
    // CHECK: main by_texel
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: warning: the image's index {{.*}} lacks NonUniform
    sum += texture(by_texel[texture(ids, uv).r], uv);
    // CHECK: main separate
    // CHECK-NEXT: OpImageSample
    // CHECK-NEXT: warning: the sampler's index {{.*}} lacks NonUniform
    sum += texture(sampler2D(separate, filters[material]), uv);

    // CHECK: main decorated
    sum += texture(decorated[nonuniformEXT(material)], uv);
    sum += texture(per_draw[first + texelFetch(ids, ivec2(count), 0).r], uv);
    sum += texture(reduced[subgroupMin(material)], uv);
    for (;;) {
        if (subgroupBroadcastFirst(material) == material) {
            sum += textureLod(scalarized[material], uv, 0.0);
            break;
        }
    }
    if (subgroupAllEqual(material))
        sum += texture(voted[material], uv);
    // CHECK: main counted
    for (int i = 0; i < count; i++) {
        if (i == material) {
            sum += textureLod(counted[i], uv, 0.0);
            break;
        }
    }
}
