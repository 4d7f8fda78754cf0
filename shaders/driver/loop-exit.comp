// Lanes leave the loop in different iterations, so k differs, and a wave runs both sides.
// RUN: spv2mimg --emit stats %module | FileCheck %s
// CHECK: by longest path
// CHECK-NEXT: {{^ +}}2 {{[0-9]+ +[0-9]+}} 0 {{[0-9]}}
#version 460
layout(local_size_x=64) in;
layout(binding=0) uniform sampler2D t; layout(binding=1) uniform sampler2D s;
layout(binding=2) coherent buffer Q{int state; int next; vec4 o[];} q;
void main(){
  int k;
  do { k = q.state; } while (atomicAdd(q.next, 1) < 5);
  vec2 uv = vec2(gl_GlobalInvocationID.xy);
  if (k > 2) q.o[gl_LocalInvocationIndex] = textureLod(t, uv, 0);
  else       q.o[gl_LocalInvocationIndex] = textureLod(s, uv, 0);
}
