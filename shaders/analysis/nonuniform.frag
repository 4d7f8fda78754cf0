// A descriptor that differs between lanes needs a waterfall loop.
// RUN: spv2mimg --emit json %module | FileCheck %s
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D combined[];
layout(set = 1, binding = 0) uniform texture2D images[];
layout(set = 2, binding = 0) uniform sampler filtering;
layout(push_constant) uniform Draw { int uniform_index; };
in vec2 uv;
flat in int material;
out vec4 sum;

void main() {
    // CHECK: "waterfall": false, {{.*}} "remarks": []
    sum = texture(combined[uniform_index], uv);
    // CHECK: "waterfall": true, {{.*}} "remarks": [{"name": "waterfall", {{[^{]*}}],
    sum += texture(combined[nonuniformEXT(material)], uv);
    // CHECK: "waterfall": true, {{.*}} "remarks": [{"name": "waterfall", {{[^{]*}}],
    sum += texture(nonuniformEXT(sampler2D(images[material], filtering)), uv);
    // The decoration stops at the image, short of the pair that is sampled.
    // CHECK: "waterfall": true, {{.*}}"name": "nonuniform-misplaced", {{[^{]*}} "warning": true
    sum += texture(sampler2D(images[nonuniformEXT(material + 1)], filtering), uv);
}
