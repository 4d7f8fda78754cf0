// A stage without derivatives samples level 0.
// RUN: spv2mimg %module | %check
#version 450
uniform sampler2D heights;
in vec2 uv;

void main() {
    // CHECK: image_sample_lz v0, v[0:1], s[0:7], s[8:11] dmask:0x1
    gl_Position = vec4(uv, texture(heights, uv).r, 1.0);
}
