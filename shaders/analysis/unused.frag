// An operation that cannot matter is still listed, with its full dmask.
// RUN: spv2mimg %module | %check
#version 450
uniform sampler2D forgotten, lookup, dependent, overwritten, debug, kept;
in vec2 uv;
out vec4 colour;

void main() {
    // CHECK: unused: nothing reads
    // CHECK: image_sample {{.*}} dmask:0xf
    float unread = texture(forgotten, uv).r;
    // The first is read only by the second, which is not read.
    // CHECK: unused: nothing reads
    // CHECK: image_sample {{.*}} dmask:0xf
    // CHECK: unused: nothing reads
    // CHECK: image_sample {{.*}} dmask:0xf
    vec2 warped = texture(lookup, uv).xy;
    vec4 chained = texture(dependent, warped);
    // CHECK: unused: nothing reads
    // CHECK: image_sample {{.*}} dmask:0xf
    vec4 texel = texture(overwritten, uv);
    // CHECK: image_sample {{.*}} dmask:0x1
    texel = texture(kept, uv);
    colour = texel.rrrr;

    bool debugging = false;
    // CHECK: unused: it can never run
    // CHECK: image_sample {{.*}} dmask:0xf
    if (debugging)
        colour = texture(debug, uv) * texel.a;
}
