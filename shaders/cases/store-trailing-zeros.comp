// Probes: channels missing from a store's dmask become 0 up to GFX11 but copy the first channel on GFX12.
// gfx1200: image_store, dim 2D, dmask 0xf, 4 data dwords, 2 address dwords; trimming the zeros is wrong.
// gfx1100: the zeros are trimmed, which leaves dmask 0x1 and 1 data dword.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) uniform writeonly image2D target;
layout(binding = 4) readonly buffer In { float heat[]; };
void main() {
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(heat[gl_LocalInvocationIndex], 0.0, 0.0, 0.0));
}

// RUN: spv2mimg -O1 -t gfx1200 %module | %check --check-prefix GFX1200
// GFX1200: image_store v[2:5], [v0, v1], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D ;

// RUN: spv2mimg -O1 -t gfx1100 %module | %check --check-prefix GFX1100
// GFX1100: image_store v2, v[0:1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D unorm ;
