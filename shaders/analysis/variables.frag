// Components are followed through variables, branches, loops, structs, arrays and calls.
// RUN: spv2mimg %module | %check
#version 450
uniform sampler2D first, second, either, other, rotated, member, element, global, passed, filled,
    returned;
in vec2 uv;
flat in int count;
out vec4 sum;

struct Surface {
    vec4 albedo;
    float roughness;
};
vec4 private_texel;

float read_private() { return private_texel.g; }
vec2 red_and_alpha(vec4 texel) { return texel.ra; }
void fill(out Surface surface);
vec4 fetch();

void main() {
    // One variable, reused: each store has its own readers.
    // CHECK: image_sample {{.*}} dmask:0x1
    vec4 texel = texture(first, uv);
    sum = texel.rrrr;
    // CHECK: image_sample {{.*}} dmask:0x2
    texel = texture(second, uv);
    sum += texel.g;

    // CHECK-COUNT-2: image_sample {{.*}} dmask:0xc
    if (count > 2)
        texel = texture(either, uv);
    else
        texel = texture(other, uv);
    sum.xy += texel.ba;

    // Red is read, and the loop moves green and then blue into it.
    // CHECK: image_sample {{.*}} dmask:0x7
    texel = texture(rotated, uv);
    for (int i = 0; i < count; i++)
        texel.rg = texel.gb;
    sum += texel.r;

    // CHECK: image_sample {{.*}} dmask:0x9
    Surface surface = Surface(texture(member, uv), 0.5);
    sum.xy += surface.albedo.ra * surface.roughness;
    // CHECK: image_sample {{.*}} dmask:0x4
    vec4 pair[2] = vec4[](sum, texture(element, uv));
    sum += pair[0] * pair[1].b;
    // CHECK: image_sample {{.*}} dmask:0x2
    private_texel = texture(global, uv);
    sum += read_private();
    // CHECK: image_sample {{.*}} dmask:0x8
    sum += red_and_alpha(texture(passed, uv)).y;

    fill(surface);
    sum += surface.roughness;
    sum.rgb += fetch().rgb;
}

// CHECK: image_sample {{.*}} dmask:0x8
void fill(out Surface surface) {
    surface.albedo = texture(filled, uv);
    surface.roughness = surface.albedo.a;
}

// CHECK: image_sample {{.*}} dmask:0x7
vec4 fetch() { return texture(returned, uv); }
