// Probes: result size of a gather that is both 16-bit and sparse; dmask as a component selector.
// gfx1030: LLVM 22 cannot assemble a gather with tfe and packed d16, so gather at 32 bits and convert:
//   image_gather4_lz, dim 2D, dmask 0x2, tfe, no d16, 5 data dwords, 2 address dwords.
// gfx803 (unpacked d16): tfe d16, 5 data dwords.
#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
layout(binding = 0) uniform f16sampler2D pages;
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 o;
void main() {
    f16vec4 greens;
    int status = sparseTextureGatherARB(pages, a.xy, greens, 1);
    o = sparseTexelsResidentARB(status) ? vec4(greens) : vec4(0.25);
}

// RUN: spv2mimg %module | %check
// CHECK: remark: {{.*}}tfe and d16
// CHECK: image_gather4_lz v[2:6], v[0:1], s[0:7], s[8:11] dmask:0x2 dim:SQ_RSRC_IMG_2D tfe ;

// RUN: spv2mimg -t gfx803 %module | %check --check-prefix GFX803
// GFX803: image_gather4_lz v[2:6], v[0:1], s[0:7], s[8:11] dmask:0x2 tfe d16 ;
