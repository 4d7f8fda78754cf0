#version 310 es
// mediump changes nothing, unless --relaxed-precision allows d16 for it.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg --relaxed-precision %module | %check --check-prefix RELAXED
precision highp float;
uniform mediump sampler2D albedo;
uniform highp sampler2D depth;
in vec2 uv;
out vec4 colour;

void main() {
    // CHECK: image_sample v[0:3], {{.*}} dim:SQ_RSRC_IMG_2D ;
    // RELAXED: image_sample v[0:1], {{.*}} dim:SQ_RSRC_IMG_2D d16 ;
    colour = texture(albedo, uv);
    // CHECK: image_sample v0, {{.*}} dim:SQ_RSRC_IMG_2D ;
    // RELAXED: image_sample v0, {{.*}} dim:SQ_RSRC_IMG_2D ;
    colour *= texture(depth, uv).r;
}
