// How each shape is named, and what set-up code does to its coordinates.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx900 %module | %check --check-prefix GFX9
#version 450
uniform sampler1D ramp;
uniform sampler1DArray ramps;
uniform sampler2DArray layers;
uniform sampler3D volume;
uniform samplerCube sky;
uniform sampler2D slide;
in vec4 at;
in vec3 dx, dy;
out vec4 sum;

void main() {
    // CHECK: image_sample v[0:3], v0, {{.*}} dim:SQ_RSRC_IMG_1D ;
    // GFX9: address v0 s v1 filler=0.5{{$}}
    // GFX9: image_sample v[0:3], v[0:1], {{.*}} dmask:0xf ;
    sum = texture(ramp, at.x);
    // CHECK: address v0 dsdx v1 dsdy v2 s v3 layer=round(layer){{$}}
    // CHECK: image_sample_d v[0:3], v[0:3], {{.*}} dim:SQ_RSRC_IMG_1D_ARRAY ;
    // GFX9: address v0 dsdx v1 filler=0 v2 dsdy v3 filler=0 v4 s v5 filler=0.5 v6 layer
    // GFX9: image_sample_d v[0:3], v[0:6], {{.*}} dmask:0xf da ;
    sum += textureGrad(ramps, at.xy, dx.x, dy.x);
    // CHECK: image_sample v[0:3], v[0:2], {{.*}} dim:SQ_RSRC_IMG_2D_ARRAY ;
    // GFX9: image_sample v[0:3], v[0:2], {{.*}} dmask:0xf da ;
    sum += texture(layers, at.xyz);
    // CHECK: address v0 offset=0x3d0201 v1 dsdx v2 dtdx v3 drdx v4 dsdy v5 dtdy v6 drdy v7 s
    // CHECK: image_sample_d_o v[0:3], v[0:9], {{.*}} dim:SQ_RSRC_IMG_3D ;
    // GFX9: image_sample_d_o v[0:3], v[0:9], {{.*}} dmask:0xf ;
    sum += textureGradOffset(volume, at.xyz, dx, dy, ivec3(1, 2, -3));
    // A cube's six gradients become four, on the face.
    // CHECK: address v0 dsdx{{.*}} v1 dtdx{{.*}} v2 dsdy{{.*}} v3 dtdy{{.*}} v4 s{{.*}} v6 face
    // CHECK: image_sample_d v[0:3], v[0:6], {{.*}} dim:SQ_RSRC_IMG_CUBE ;
    // GFX9: image_sample_d v[0:3], v[0:6], {{.*}} dmask:0xf da ;
    sum += textureGrad(sky, at.xyz, dx, dy);
    // CHECK: address v0 s=s/q v1 t=t/q{{$}}
    // CHECK: image_sample v[0:3], v[0:1], {{.*}} dim:SQ_RSRC_IMG_2D ;
    // GFX9: image_sample v[0:3], v[0:1], {{.*}} dmask:0xf ;
    sum += textureProj(slide, at);
}
