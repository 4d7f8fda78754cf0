// Vulkan has no 16-bit images, so a16 and d16 come from conversions next to the operation.
// RUN: spv2mimg -O1 %module | %check
// RUN: spv2mimg -O0 %module | FileCheck %s --check-prefix WIDE
// RUN: spv2mimg -O1 -t gfx700 %module | FileCheck %s --check-prefix WIDE
// RUN: spv2mimg -O1 --emit json %module | FileCheck %s --check-prefix JSON
// WIDE-COUNT-10: {{^image_.* dmask:0x.( dim:[^ ]*)?( unorm)?( da)? ;}}
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
uniform sampler2D a, b, c, d, e, f;
uniform samplerCube sky;
layout(rgba16f) uniform writeonly image2D target;
in f16vec3 at;
in float lod;
flat in u16vec2 pixel;
flat in i16vec2 signed_pixel;
out f16vec4 sum;
out vec4 wide;

void main() {
    // CHECK: image_sample v[0:1], v0, {{.*}} dim:SQ_RSRC_IMG_2D a16 d16 ;
    sum = f16vec4(texture(a, vec2(at.xy)));
    // 2.5 is exact as an f16, and 0.1 is not.
    // CHECK: address v0.lo s v0.hi t v1.lo lod=2.5 v1.hi -{{$}}
    // CHECK: image_sample_l v[0:3], v[0:1], {{.*}} a16 ;
    wide = textureLod(b, vec2(at.xy), 2.5);
    // CHECK: remark: coordinates are f16 but lod is f32
    // CHECK: image_sample_l v[0:3], v[0:2], {{.*}} dim:SQ_RSRC_IMG_2D ;
    // JSON: "name": "a16-lost"
    wide += textureLod(c, vec2(at.xy), 0.1);
    // CHECK: remark: a cube's face is chosen in f32
    // CHECK: image_sample v[0:3], v[0:2], {{.*}} dim:SQ_RSRC_IMG_CUBE ;
    wide += texture(sky, vec3(at));

    // Either extension folds: a negative coordinate is out of bounds both ways.
    // CHECK: image_load v[0:3], v0, {{.*}} unorm a16 ;
    wide += texelFetch(d, ivec2(uvec2(pixel)), 0);
    // CHECK: image_load v[0:3], v0, {{.*}} unorm a16 ;
    wide += texelFetch(d, ivec2(signed_pixel), 0);

    // CHECK: remark: {{.*}}also used as f32
    // CHECK: image_sample v[0:3], v[0:1], {{.*}} dim:SQ_RSRC_IMG_2D ;
    // JSON: "name": "d16-lost"
    vec4 both = texture(e, wide.xy);
    sum += f16vec4(both);
    wide += both;
    // CHECK: data v0.lo g v0.hi a{{$}}
    // CHECK: image_sample v0, v[0:1], {{.*}} dmask:0xa dim:SQ_RSRC_IMG_2D d16 ;
    vec4 narrowed = texture(f, wide.zw);
    sum.xy += f16vec2(narrowed.ga);

    // CHECK: image_store v[2:3], v[0:1], {{.*}} unorm d16 ;
    imageStore(target, ivec2(gl_FragCoord.xy), vec4(sum));
    // CHECK: remark: only some components of the texel are 16-bit
    // CHECK: image_store v[2:5], v[0:1], {{.*}} unorm ;
    imageStore(target, ivec2(gl_FragCoord.yx), vec4(sum.rgb, lod));
}
