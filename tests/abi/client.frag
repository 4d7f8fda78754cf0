// What client.c translates. The helper's callers differ, so -O2 would give another answer.
#version 450
layout(constant_id = 0) const int TAPS = 2;
layout(set = 1, binding = 2) uniform sampler2D colours;
layout(set = 1, binding = 3) uniform sampler2DArrayShadow shadows;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colour;

vec4 tap(float lod) {
    return textureLod(colours, at.xy, lod);
}

void main() {
    colour = vec4(tap(0.0).x, tap(at.z).y, 0.0, 1.0);
    for (int i = 0; i < TAPS; i++)
        colour.z += texture(shadows, at + float(i));
}
