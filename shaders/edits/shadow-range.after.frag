// Deferred lighting: three G-buffer samples, and a 5x5 shadow filter for each of six lights.
// EXECUTIONS: 153
// RUN: spv2mimg %module | FileCheck %s
#version 450
layout(binding = 0) uniform sampler2D positions;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2DArray shadow_maps;

const int LIGHTS = 6;
layout(binding = 4) uniform Scene {
    mat4 to_shadow[LIGHTS];
    vec4 direction[LIGHTS];
    vec2 texel;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

float visibility(vec3 at, float light) {
    int range = 2;
    float lit = 0.0;
    for (int x = -range; x <= range; x++)
        for (int y = -range; y <= range; y++)
            lit += step(at.z, texture(shadow_maps, vec3(at.xy + texel * vec2(x, y), light)).r);
    return lit / float((2 * range + 1) * (2 * range + 1));
}

void main() {
    vec4 position = vec4(texture(positions, uv).xyz, 1.0);
    vec3 normal = texture(normals, uv).xyz;
    float light = 0.0;
    for (int i = 0; i < LIGHTS; i++)
        light += max(dot(normal, direction[i].xyz), 0.0) *
                 visibility((to_shadow[i] * position).xyz, float(i));
    colour = texture(albedo, uv) * light;
}
// CHECK: image_sample v[0:2], {{.*}} dmask:0x7
// CHECK: image_sample v0, v[0:2], {{.*}} dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
