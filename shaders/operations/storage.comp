// Stores, atomics and cache bits. GLSL's atomics have device scope, which GFX12 spells out.
// RUN: spv2mimg %module | %check
// RUN: spv2mimg -t gfx1200 %module | %check --check-prefix GFX12
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform coherent image2D shared_mip;
layout(r32ui) uniform uimage2D counters;
layout(r32ui) uniform uimageBuffer histogram;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    // CHECK: image_load v[0:3], v[0:1], {{.*}} unorm glc dlc ;
    // GFX12: image_load v[0:3], [v0, v1], {{.*}} scope:SCOPE_DEV ;
    vec4 texel = imageLoad(shared_mip, 2 * at);
    // CHECK: image_store v[2:5], v[0:1], {{.*}} unorm glc ;
    // GFX12: image_store v[2:5], [v0, v1], {{.*}} scope:SCOPE_DEV ;
    imageStore(shared_mip, at, texel);
    // CHECK: image_atomic_add v2, v[0:1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D unorm glc ;
    // GFX12: image_atomic_add_uint v2, [v0, v1], {{.*}} th:TH_ATOMIC_RETURN scope:SCOPE_DEV ;
    uint slot = imageAtomicAdd(counters, at, 1u);
    // The new value comes before the comparator. Nothing reads the old one, so it is not returned.
    // CHECK: data v2 value=7 v3 comparator{{$}}
    // CHECK: image_atomic_cmpswap v[2:3], v[0:1], s[0:7] dmask:0x3 dim:SQ_RSRC_IMG_2D unorm ;
    // GFX12: image_atomic_cmpswap v[2:3], [v0, v1], {{.*}} dim:SQ_RSRC_IMG_2D scope:SCOPE_DEV ;
    imageAtomicCompSwap(counters, at.yx, slot, 7u);
    // CHECK: buffer_atomic_umax v1, v0, s[0:3], 0 idxen ;
    // GFX12: buffer_atomic_max_u32 v1, v0, s[0:3], null idxen scope:SCOPE_DEV ;
    imageAtomicMax(histogram, at.x, slot);
}
