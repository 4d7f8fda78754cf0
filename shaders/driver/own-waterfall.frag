// A waterfall loop costs the same when it is written by hand.
// RUN: spv2mimg --emit stats %module | FileCheck %s
// RUN: spv2mimg --emit stats -DMANUAL %s | FileCheck %s
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}1 {{[0-9]+ +[0-9]+}} 1 {{[0-9]}}
#version 460
#extension GL_KHR_shader_subgroup_ballot:enable
#extension GL_EXT_nonuniform_qualifier:enable
layout(binding=0) uniform sampler2D t[]; layout(location=0) in vec2 v; layout(location=1) flat in int id; layout(location=0) out vec4 o;
void main(){
#ifdef MANUAL
  for(;;){ int k=subgroupBroadcastFirst(id); if(k==id){ o=textureLod(t[k],v,0); break; } }
#else
  o=textureLod(t[nonuniformEXT(id)],v,0);
#endif
}
