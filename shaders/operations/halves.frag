// Images and coordinates that are 16-bit by type, with AMD's extension.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx803 %module | FileCheck %s --check-prefix GFX8
#version 450
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
uniform f16sampler2DArrayShadow cascades;
uniform f16sampler3D volume;
uniform f16samplerCube sky;
in f16vec3 at, dx, dy;
in float depth;
out vec4 colour;

void main() {
    // The reference stays 32-bit.
    // CHECK: address v0 dref v1.lo s v1.hi t v2.lo layer=round(layer) v2.hi -{{$}}
    // CHECK: image_sample_c v0, v[0:2], {{.*}} a16 d16 ;
    // GFX8: image_sample_c v0, v[0:3], {{.*}} da d16 ;
    float16_t lit = texture(cascades, at, depth);
    // CHECK: v0.lo dsdx v0.hi dtdx v1.lo drdx v1.hi - v2.lo dsdy v2.hi dtdy v3.lo drdy v3.hi -
    // CHECK-SAME: v4.lo s v4.hi t v5.lo r v5.hi -{{$}}
    // CHECK: data v0.lo r v0.hi g v1.lo b v1.hi -{{$}}
    // CHECK: image_sample_d_g16 v[0:1], v[0:5], {{.*}} dmask:0x7 {{.*}} a16 d16 ;
    // GFX8: image_sample_d v[0:2], v[0:8], {{.*}} dmask:0x7 d16 ;
    f16vec3 fog = textureGrad(volume, at, dx, dy).rgb;
    // CHECK: remark: {{.*}}cube
    // CHECK: image_sample v[0:1], v[0:2], {{.*}} dim:SQ_RSRC_IMG_CUBE d16 ;
    // GFX8: image_sample v[0:3], v[0:2], {{.*}} da d16 ;
    colour = vec4(texture(sky, at) + f16vec4(fog, lit));
}
