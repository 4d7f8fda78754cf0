// dmask holds only the components that can reach an output.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -O0 %module | %check --check-prefix LITERAL
// LITERAL-COUNT-13: image_sample {{.*}} dmask:0xf
#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
uniform sampler2D swizzled, constructed, overwritten, scaled, mixed, selected, dotted, normalised,
    indexed, split, summed, tested, sparse;
in vec2 uv;
in vec4 weights;
flat in int channel;
out vec4 sum;

void main() {
    // CHECK: data v0 g v1 a{{$}}
    // CHECK: image_sample v[0:1], {{.*}} dmask:0xa
    sum = texture(swizzled, uv).agag;
    // CHECK: image_sample {{.*}} dmask:0x4
    sum += vec4(uv, texture(constructed, uv).gb).w;
    // CHECK: image_sample {{.*}} dmask:0xb
    vec4 patched = texture(overwritten, uv);
    patched.b = 1.0;
    sum += patched;
    // CHECK: image_sample {{.*}} dmask:0x3
    sum.xy += (texture(scaled, uv) * 2.0 - weights).xy;
    // CHECK: image_sample {{.*}} dmask:0x8
    sum += clamp(mix(weights, pow(texture(mixed, uv), weights), uv.x), 0.0, 1.0).a;
    // CHECK: image_sample {{.*}} dmask:0x6
    sum.xy += mix(weights, texture(selected, uv), lessThan(weights, vec4(0.5))).yz;
    // CHECK: image_sample {{.*}} dmask:0x7
    sum += dot(texture(dotted, uv).rgb, weights.xyz);
    // One component of a normalised vector depends on all.
    // CHECK: image_sample {{.*}} dmask:0xf
    sum += normalize(texture(normalised, uv)).x;
    // CHECK: image_sample {{.*}} dmask:0xf
    sum += texture(indexed, uv)[channel];
    // CHECK: image_sample {{.*}} dmask:0x5
    vec4 whole;
    sum += modf(texture(split, uv), whole).r * whole.b;
    // CHECK: image_sample {{.*}} dmask:0xc
    sum += subgroupAdd(texture(summed, uv)).baba;
    // CHECK: image_sample {{.*}} dmask:0x8
    if (texture(tested, uv).a < 0.5)
        discard;
    // The status follows the components that are left.
    // CHECK: data v2 b v3 status{{$}}
    // CHECK: image_sample v[2:3], {{.*}} dmask:0x4 {{.*}} tfe ;
    vec4 page;
    if (sparseTexelsResidentARB(sparseTextureARB(sparse, uv, page)))
        sum += page.b;
}
