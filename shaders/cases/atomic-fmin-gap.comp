// Probes: float min exists on GFX6, GFX7, GFX10 and GFX12, but not on GFX8, GFX9 or GFX11.
// gfx700: image_atomic_fmin, 2D, dmask 0x1, unorm glc, 1 data dword, 2 address dwords.
// gfx1200: spelled image_atomic_min_flt. On targets without it the operation is refused.
#version 450
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r32f) uniform image2D nearest;
layout(binding = 4) buffer Io { float z[]; };
void main() {
    uint i = gl_LocalInvocationIndex;
    z[i] = imageAtomicMin(nearest, ivec2(gl_GlobalInvocationID.xy), z[i]);
}

// RUN: spv2mimg -t gfx700 %module | %check --check-prefix GFX700
// GFX700: image_atomic_fmin v2, v[0:1], s[0:7] dmask:0x1 unorm glc ;

// RUN: spv2mimg -t gfx1200 %module | %check --check-prefix GFX1200
// GFX1200: image_atomic_min_flt v2, [v0, v1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D th:TH_ATOMIC_RETURN

// RUN: not spv2mimg -t gfx900 %module | %check --check-prefix GFX900
// GFX900: error: gfx900 has no image_atomic_fmin

// RUN: not spv2mimg -t gfx1100 %module | %check --check-prefix GFX1100
// GFX1100: error: gfx1100 has no image_atomic_fmin
