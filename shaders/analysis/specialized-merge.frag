// A merge that holds only for this value of a specialization constant says so.
// RUN: spv2mimg --emit json %module | FileCheck %s
#version 450
uniform sampler2D map;
layout(constant_id = 0) const int WIDTH = 0;
in vec2 uv;
out vec4 sum;

void main() {
    // CHECK: "opcode": {{.*}} "specialized": false
    sum = texture(map, uv);
    // CHECK: "opcode": {{.*}} "specialized": true
    sum *= texture(map, uv * float(WIDTH + 1));
    // CHECK: "opcode": {{.*}} "specialized": false
    sum *= texture(map, uv);
}
