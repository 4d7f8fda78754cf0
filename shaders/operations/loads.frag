// Fetches and subpass reads: integer coordinates and no sampler.
// RUN: spv2mimg %module | %check
#version 450
uniform sampler2D map;
uniform sampler2DMSArray samples;
uniform samplerBuffer table;
layout(input_attachment_index = 0) uniform subpassInput previous;
flat in ivec4 at;
out vec4 sum;

void main() {
    // CHECK: image_load v[0:3], v[0:1], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D unorm ;
    sum = texelFetch(map, at.xy, 0);
    // There is no _o load: the offset is added to the coordinates.
    // CHECK: address v0 s=s+offset.x v1 t=t+offset.y v2 lod{{$}}
    // CHECK: image_load_mip v[0:3], v[0:2],
    sum += texelFetchOffset(map, at.xy, at.z, ivec2(1, -1));
    // CHECK: address v0 s v1 t v2 layer v3 sample{{$}}
    // CHECK: image_load v[0:3], v[0:3], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D_MSAA_ARRAY unorm ;
    sum += texelFetch(samples, at.xyz, at.w);
    // A buffer load has no dmask, so green costs red too.
    // CHECK: buffer_load_format_xy v[0:1], v0, s[0:3], 0 idxen ;
    sum += texelFetch(table, at.x).g;
    // CHECK: address v0 s=s+FragCoord.x v1 t=t+FragCoord.y{{$}}
    // CHECK: image_load v[0:3], v[0:1], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D unorm ;
    sum += subpassLoad(previous);
}
