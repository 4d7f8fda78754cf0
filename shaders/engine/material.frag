// A glTF material, in the manner of a forward renderer: small helpers, a struct of inputs that is
// passed around, feature switches, and a loop over cascades.
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(constant_id = 0) const bool ALPHA_MASK = false;
uniform sampler2D base_map, normal_map, physical_map, occlusion_map, emissive_map, brdf_table;
uniform samplerCube irradiance, radiance;
uniform sampler2DArrayShadow cascades;
uniform Frame {
    mat4 to_cascade[4];
    vec4 splits, base_factor;
    vec3 eye, sun;
    float radiance_levels;
};
in vec3 position, normal;
in vec4 tangent;
in vec2 uv;
out vec4 colour;

struct Material {
    vec4 base;
    vec3 normal, emissive;
    float roughness, metallic, occlusion;
};

vec4 to_linear(vec4 encoded) { return vec4(pow(encoded.rgb, vec3(2.2)), encoded.a); }

vec3 unpack_normal(vec4 texel) {
    vec3 n;
    n.xy = texel.ag * 2.0 - 1.0;
    n.z = sqrt(1.0 - clamp(dot(n.xy, n.xy), 0.0, 1.0));
    return n;
}

void read_material(out Material m) {
    // CHECK: image_sample {{.*}} dmask:0xf
    m.base = to_linear(texture(base_map, uv)) * base_factor;
    if (ALPHA_MASK && m.base.a < 0.5)
        discard;
    // CHECK: image_sample {{.*}} dmask:0xa
    mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    m.normal = normalize(frame * unpack_normal(texture(normal_map, uv)));
    // CHECK: image_sample {{.*}} dmask:0x6
    vec4 physical = texture(physical_map, uv);
    m.roughness = physical.g;
    m.metallic = physical.b;
    // CHECK: image_sample {{.*}} dmask:0x1
    m.occlusion = texture(occlusion_map, uv).r;
    // The base colour's alpha goes through to_linear() too, but this one's does not.
    // CHECK: image_sample {{.*}} dmask:0x7
    m.emissive = to_linear(texture(emissive_map, uv)).rgb;
}

float sunlight() {
    int cascade = 0;
    for (int i = 0; i < 3; ++i)
        if (distance(eye, position) > splits[i])
            cascade = i + 1;
    vec4 at = to_cascade[cascade] * vec4(position, 1.0);
    vec2 texel = 1.0 / vec2(textureSize(cascades, 0).xy);
    float lit = 0.0;
    // CHECK: OpImageSampleDref{{.*}} x16, in 2 loops
    for (float y = -1.5; y <= 1.5; y += 1.0)
        for (float x = -1.5; x <= 1.5; x += 1.0)
            lit += texture(cascades, vec4(at.xy + vec2(x, y) * texel, cascade, at.z));
    return lit / 16.0;
}

vec3 ambient(Material m, vec3 view) {
    // CHECK: image_sample_lz {{.*}} dmask:0x3
    vec3 brdf = textureLod(brdf_table, vec2(dot(m.normal, view), m.roughness), 0.0).rgb;
    // CHECK: image_sample {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_CUBE
    vec3 diffuse = to_linear(texture(irradiance, m.normal)).rgb * m.base.rgb;
    // CHECK: image_sample_l {{.*}} dmask:0x7 dim:SQ_RSRC_IMG_CUBE
    vec3 mirrored = to_linear(
        textureLod(radiance, reflect(-view, m.normal), m.roughness * radiance_levels)).rgb;
    return mix(diffuse, mirrored * (m.base.rgb * brdf.x + brdf.y), m.metallic) * m.occlusion;
}

void main() {
    Material m;
    read_material(m);
    vec3 direct = m.base.rgb * max(dot(m.normal, sun), 0.0) * sunlight();
    colour = vec4(direct + ambient(m, normalize(eye - position)) + m.emissive, m.base.a);
}
