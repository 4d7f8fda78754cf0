// From SPIR-V 1.4 on, a whole struct can be selected. RADV gives the same instructions.
// RUN: spv2mimg %s | %check
#version 450
uniform sampler2D near, far, detail;
in vec2 uv;
out vec4 colour;

struct Layer { vec4 texel; float level; };

void main() {
    // CHECK: image_sample {{.*}} dmask:0x1
    Layer a = Layer(texture(near, uv), 0.0);
    // CHECK: image_sample {{.*}} dmask:0x1
    Layer b = Layer(texture(far, uv), 0.0);
    Layer chosen = uv.x > 0.5 ? a : b;
    // CHECK: image_sample_lz {{.*}} dmask:0xf
    colour = chosen.texel.r * textureLod(detail, uv, chosen.level);
}
