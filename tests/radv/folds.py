"""Small shaders on both sides of each rule that -O2 takes from drivers. Each line is a main().

One on which RADV is known to differ ends in a comment: the kind of difference, in drivers.md.
What stands before a ` :: ` is declared outside main().
"""

from . import halves

PREAMBLE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#define CONTROL(capability, mode, bits) spirv_execution_mode( \\
    extensions = ["SPV_KHR_float_controls"], capabilities = [capability], mode, bits);
#define FLUSH(bits) CONTROL(4465, 4460, bits)
#define KEEP_NAN(bits) CONTROL(4466, 4461, bits)
#define RTE(bits) CONTROL(4467, 4462, bits)
#define RTZ(bits) CONTROL(4468, 4463, bits)
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform sampler2D t2;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform sampler1D line;
layout(binding = 4) uniform samplerCube cube;
layout(binding = 5) uniform sampler2DShadow shadow;
layout(binding = 6) uniform usampler2D integers;
layout(binding = 7) uniform samplerBuffer texels;
layout(binding = 8) uniform sampler2D array[4];
layout(binding = 10) uniform image2D any_format;
layout(binding = 11, r32f) uniform image2D r32f;
layout(binding = 12, rg16f) uniform image2D rg16f;
layout(binding = 13, r11f_g11f_b10f) uniform image2D r11g11b10f;
layout(binding = 14, rgba32ui) uniform uimage2D rgba32ui;
layout(binding = 15, rgba32i) uniform iimage2D rgba32i;
layout(binding = 16, r32ui) uniform uimage2D r32ui;
layout(binding = 17) volatile uniform image2D changing;
layout(binding = 18) uniform imageBuffer any_buffer;
layout(binding = 19, r32f) uniform imageBuffer r32f_buffer;
layout(binding = 20) readonly buffer In { uvec4 u; f16vec4 h; i16vec4 i16; u16vec4 u16; };
layout(binding = 21) buffer Out { vec4 o, o2; f16vec4 oh; uvec4 ou; u16vec4 ou16; };
layout(binding = 22) buffer Lights { vec4 lights[]; };
#define EXTRA layout(binding = 23) readonly buffer Extra
layout(location = 0) in vec4 c;
layout(location = 1) flat in ivec4 p;
layout(constant_id = 0) const int SIZE = 2;
layout(push_constant) uniform Constants { vec4 k; int n; };
#define FOR(count) for (int i = 0; i < count; i++)
#define STIR(a) a = sin(a) * a + cos(a * 3) * a.yzwx; a = sin(a) * a + cos(a * 3) * a.yzwx
vec2 noise(vec2 a) { vec4 b = vec4(a, a * 3); FOR(8) { STIR(b); } return b.xy; }
vec2 warp(vec2 a) { if (k.x > 0.0) a = sin(a) * cos(a) + pow(a, k.yz) / sqrt(a.yx); return a; }
#define HELPER (c.xy + float(gl_HelperInvocation))
#define half_texel() f16vec4(texture(t, c.xy))
#define store(texel) imageStore(any_format, p.xy, texel)
"""

RULES = halves.RULES | {
    "a16 with a sampler": """
        o = texture(t, vec2(0.5));
        o = texture(t, vec2(0.1, 0.5));
        o = texture(t, vec2(-0.0, 65504.0));
        o = texture(t, vec2(0.5, 1.0 / 16384.0));
        o = texture(t, vec2(0.5, 1.0 / 32768.0));
        o = texture(t, vec2(0.5), 1.0);
        o = texture(t, vec2(0.5), 0.1);
        o = texture(t, vec2(h.xy), float(h.z));
        o = texture(t, vec2(h.xy), c.x);
        o = textureLod(t, vec2(0.5), -1.0);
        o = textureLod(t, vec2(0.5), 0.1);
        o = textureLod(t, vec2(0.5), float(h.x));
        o = textureLod(t, vec2(h.x, 0.5), 0.0);
        o = textureClampARB(t, vec2(0.5), 1.0);
        o = textureClampARB(t, vec2(0.5), c.x);
        o = textureOffset(t, vec2(0.5), ivec2(1, 2));
        o = textureGather(t, vec2(0.5));
        o = textureGatherOffset(t, vec2(0.5), p.xy);
        ou = textureGather(integers, vec2(0.5));
        o = texture(layers, vec3(0.5, 0.5, 1));
        o = texture(layers, vec3(0.5, 0.5, 1.3)); // set-up-arithmetic
        o = texture(layers, vec3(h.xy, 2));
        o = texture(line, 0.5);
        o = texture(cube, vec3(1, 0, 0));
        o.x = texture(shadow, vec3(0.5, 0.5, c.x));
        o = textureProj(t, vec3(0.5, 0.5, 2)); // set-up-arithmetic
        o.xy = textureQueryLod(t, vec2(0.5)); // constant-lod-query
        o = texture(t, unpackHalf2x16(u.x));
        o = texture(t, vec2(unpackHalf2x16(u.x).y, h.x));
        o = texture(t, vec2(unpackHalf2x16(u.x).y, 0.25));
        o = texture(t, -vec2(h.xy));
        o = texture(t, p.x > 0 ? vec2(0.5) : vec2(0.25));
        o = texture(t, vec2(h.xy) * 1.0 + 0.0);
        o = texture(t, vec2(u16.xy));
        o = texture(t, vec2(f16vec2(c.xy) * 2.0hf));
        o = texture(t, vec2(f16vec2(c.xy)));
        if (n > 0) o = texture(t, vec2(0.5));
        if (c.x > 0.0) o = texture(t, vec2(0.5));
        if (c.x > 0.0) return; o = texture(t, vec2(0.5), 1.0); // divergent-constant
        if (c.x > 0.0) discard; o = texture(t, vec2(0.5));
        if (c.x > 0.0) o = texture(t, vec2(h.x, 0.5));
        if (c.x > 0.0) o = textureLod(t, vec2(0.5), 1.0) + textureGather(t, vec2(0.5));
        if (c.x > 0.0) o = textureClampARB(t, vec2(0.5), 1.0);""",
    "16-bit gradients": """
        o = textureGrad(t, vec2(0.5), c.xy, c.zw);
        o = textureGrad(t, vec2(0.5), vec2(1, 0), vec2(0, 1));
        o = textureGrad(t, c.xy, vec2(0), vec2(0));
        o = textureGrad(t, c.xy, vec2(0.1, 0), vec2(0, 1));
        o = textureGrad(t, c.xy, vec2(h.xy), unpackHalf2x16(u.x));""",
    "a16 without a sampler": """
        o = texelFetch(t, ivec2(0), 0);
        o = texelFetch(t, ivec2(65535, -32768), 0);
        o = texelFetch(t, ivec2(65536, 0), 0);
        o = texelFetch(t, ivec2(-32769, 0), 0);
        o = texelFetch(t, ivec2(1), 2);
        o = texelFetch(t, ivec2(1), p.x);
        o = texelFetch(t, ivec2(i16.xy), 0);
        o = texelFetch(t, ivec2(i16.x, u16.y), 0);
        o = texelFetch(t, ivec2(i16.xy), int(u16.x));
        o = texelFetch(t, ivec2(u16.x, -1), 0);
        o = texelFetch(t, ivec2(u.x & 0xffffu, u.x >> 16), 0);
        o = texelFetchOffset(t, ivec2(1), 0, ivec2(1, 2)); // set-up-arithmetic
        o = texelFetchOffset(t, ivec2(u16.xy), 0, ivec2(1, 2));
        o = texelFetch(layers, ivec3(i16.xyz), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) + i16vec2(1)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) + i16vec2(0, 1)), 0);
        o = texelFetch(t, ivec2(i16vec2(c.xy)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy)), 0);
        o = texelFetch(t, ivec2(int16_t(p.x), i16.y), 0);
        o = texelFetch(t, ivec2(u16vec2(p.xy)), 0);
        o = texelFetch(t, ivec2(gl_FragCoord.xy), 0); // pixel-coordinates
        o = texelFetch(texels, 1);
        o = imageLoad(any_format, ivec2(-1));
        imageStore(any_format, ivec2(i16.xy), c);
        imageAtomicAdd(r32ui, ivec2(1), 1u);""",
    "d16 in a result": """
        oh.xyz = f16vec3(texture(t, c.xy));
        oh = f16vec4(texelFetch(texels, p.x));
        oh = f16vec4(imageLoad(any_format, p.xy));
        ou.x = packHalf2x16(texture(t, c.xy).xy);
        o = vec4(f16vec4(texture(t, c.xy)));
        ou16 = u16vec4(texture(integers, c.xy));
        oh = f16vec4(texture(t, c.xy)); o = texture(t, c.xy);""",
    "d16 in a store": """
        imageStore(any_format, p.xy, vec4(h.xyz, 1));
        imageStore(any_format, p.xy, vec4(h.xyz, 0.1));
        imageStore(any_format, p.xy, vec4(1, 0.5, 2, 3));
        imageStore(any_format, p.xy, vec4(unpackHalf2x16(u.x), h.xy));
        imageStore(r32f, p.xy, vec4(h.x, c.yzw));
        imageStore(any_buffer, p.x, vec4(1, 2, 3, 4));
        imageStore(any_format, p.xy, vec4(f16vec4(c)));
        imageStore(rgba32ui, p.xy, uvec4(u16));
        imageStore(rgba32ui, p.xy, uvec4(i16));
        imageStore(rgba32i, p.xy, ivec4(i16));
        imageStore(rgba32i, p.xy, ivec4(u16));
        imageStore(rgba32ui, p.xy, uvec4(1, 2, 3, 65535));
        imageStore(rgba32ui, p.xy, uvec4(1, 2, 3, 65536));
        imageStore(rgba32i, p.xy, ivec4(1, 2, 3, -4));
        imageStore(rgba32i, p.xy, ivec4(1, 2, 3, 40000));""",
    "a store's dmask": """
        imageStore(r32f, p.xy, texelFetch(t, p.xy, 0));
        imageStore(rg16f, p.xy, texelFetch(t, p.xy, 0).wzyx);
        imageStore(r11g11b10f, p.xy, c);
        imageStore(r32f_buffer, p.x, c);
        imageStore(any_format, p.xy, vec4(c.x, 0, 0, 0));
        imageStore(any_format, p.xy, vec4(c.x, 0, c.y, 0));
        imageStore(any_format, p.xy, vec4(0, c.xyz));
        imageStore(any_format, p.xy, vec4(c.xyz, 1));
        imageStore(any_format, p.xy, vec4(c.xyz, -0.0));
        imageStore(any_format, p.xy, vec4(0)); // equal-constants
        imageStore(any_format, p.xy, c.xxxx);
        imageStore(any_format, p.xy, c.xyxz);
        imageStore(any_format, p.xy, c.xyyy);
        imageStore(any_format, p.xy, vec4(h.x, 0, h.y, 0));
        imageStore(rg16f, p.xy, vec4(0, c.xyz));
        imageStore(rgba32ui, p.xy, uvec4(p.x, 0, 0, 0));
        imageStore(any_buffer, p.x, vec4(c.x, 0, c.y, 0));
        imageStore(any_buffer, p.x, c.xyxx);
        o = imageLoad(r32f, p.xy);""",
    "loops without an image operation": """
        o = vec4(texture(t, noise(c.xy)).x, texture(t, noise(c.xy)).y, 0, 0);
        vec4 a = c, x = texture(t, c.xy); FOR(2) { a.x += i == 0 ? x.x : x.y; STIR(a); } o = a;
        vec4 a = c, x = texture(t, c.xy); FOR(2) { a.x += x.x; x = x.yzwx; STIR(a); } o = a;""",
    "choices between constants": """
        float lods[3] = float[](0, 0, 0); o = textureLod(t, c.xy, lods[n]);
        float lod; if (n > 0) lod = 0; o = textureLod(t, c.xy, lod);
        FOR(int[](1, 2, 3, 4)[SIZE]) o += textureLod(t, c.xy, i);""",
    "merging": """
        o.x = texture(t, c.xy).x; o.y = texture(t, c.xy).w;
        o = texture(t, c.xy) + texture(t2, c.xy);
        o = texture(t, c.xy); imageStore(any_format, p.xy, c); o2 = texture(t, c.xy);
        o = texelFetch(t, p.xy, 0); memoryBarrier(); o2 = texelFetch(t, p.xy, 0);
        o = imageLoad(any_format, p.xy); o2 = imageLoad(any_format, p.xy);
        o = imageLoad(r32f, p.xy); imageStore(r32f, p.zw, c); o2 = imageLoad(r32f, p.xy);
        o = imageLoad(changing, p.xy) + imageLoad(changing, p.xy);
        o = texture(t, c.xy / lights.length()); o2 = texture(t, c.xy / lights.length());
        o = textureGather(t, c.xy, 0) + textureGather(t, c.xy, 0);
        o = textureGather(t, c.xy, 0) + textureGather(t, c.xy, 1);
        o.x = texture(t, c.xy).x; if (p.x > 0) o2.y = texture(t, c.xy).y;
        if (p.x > 0) o2 = texture(t, c.xy); o = texture(t, c.xy);
        if (n > 0) o2 = texture(t, c.xy); else o = texture(t, c.xy);
        o = texture(t, c.xy); if (p.x > 0) discard; o2 = texture(t, c.xy);
        o = texture(t, c.xy) + texture(t, c.xy, 0.0) + textureOffset(t, c.xy, ivec2(0));
        o = texture(t, c.xy) + textureLod(t, c.xy, 0.0) + textureOffset(t, c.xy, ivec2(1));
        o = texture(t, c.xy + k.xy) + texture(t, k.xy + c.xy);
        o = texture(t, c.xy) + textureProj(t, vec3(c.xy, 1)); // set-up-arithmetic
        o = texture(t, c.xy - k.xy) + texture(t, k.xy - c.xy);
        o = texture(t, c.xy + 0.0 * k.xy) + texture(t, c.xy * 1.0) + texture(t, c.xy / 1.0);
        o = texture(t, c.xy - k.xy) + texture(t, c.xy + -1.0 * k.xy);
        float f = 2.0; o = texture(t, c.xy * (f + 1.0)) + texture(t, c.xy * 3.0);
        o = texture(array[n], c.xy) + texture(array[n], c.xy) + texture(array[1], c.xy);
        o = texture(t, texture(t2, c.xy).xy) + texture(t, texture(t2, c.xy).xy);
        o = texture(t, c.xy + k.xy - k.xy) + texture(t, c.xy); // reassociation
        o = texelFetch(t, p.xy + 1 + 1, 0) + texelFetch(t, p.xy + 2, 0);
        o = texelFetch(t, 2 * (p.xy - 1) + 2, 0) + texelFetch(t, 2 * p.xy, 0);
        o = texelFetch(t, 3 * (p.xy + 1), 0) + texelFetch(t, 3 * p.xy + 3, 0);
        o = texelFetch(t, 3 * (p.xy + 1), 0) + texelFetch(t, 3 * p.xy + 1, 0);
        o = texelFetch(t, (p.xy + 1) << 1, 0) + texelFetch(t, p.xy * 2 + 2, 0);
        o = texelFetch(t, p.xy * 3 * 5, 0) + texelFetch(t, p.xy * 15, 0);
        o = texelFetch(t, p.xy << 1 << 2, 0) + texelFetch(t, p.xy << 2, 0);
        o = texelFetch(t, ivec2(1) << p.xy, 0) + texelFetch(t, p.xy << 1, 0);
        o = texelFetch(t, p.xy * -1, 0) + texelFetch(t, -p.xy, 0);
        o = texelFetch(t, p.xy - p.zw + p.zw, 0) + texelFetch(t, p.xy, 0); // integer-algebra
        o = texelFetch(t, (p.xy + 1) * -2, 0) + texelFetch(t, p.xy * -2 - 2, 0); // integer-algebra
        if (n > 0) o = texture(t, c.xy); if (n > 0) o2 = texture(t, c.xy); // adjacent-branches
        o = texture(t, warp(c.xy)); o2 = texture(t, warp(c.xy)); // equal-branches
        o = texture(t, fma(vec2(-1), k.xy, c.xy)) + texture(t, c.xy - k.xy);
        o = texture(t, o2.xy) + texture(t, o2.xy); // written-buffer
        o = texture(t, o2.xy); o2 = c; o += texture(t, o2.xy);
        o = texture(t, vec2(atomicAdd(ou.x, 1u))) + texture(t, vec2(atomicAdd(ou.x, 1u)));
        o = textureGrad(t, c.xy, c.zw, k.xy) + textureGrad(t, c.xy, k.xy, c.zw);
        o = texture(t, c.xy, k.x) + textureLod(t, c.xy, k.x) + textureClampARB(t, c.xy, k.x);
        o.x = imageLoad(any_format, p.xy).x + imageLoad(any_format, p.xy).y; // storage-merging
        imageStore(r32f, p.zw, imageLoad(r32f, p.xy) + imageLoad(r32f, p.xy)); // storage-merging
        vec4 r; ou.x = sparseTextureARB(t, c.xy, r); o = r + texture(t, c.xy);""",
    "zero factors": """
        o = texture(t, c.xy) * 0.0;
        o = texture(t, c.xy) * vec4(1, 0, 1, -0.0);
        o = texture(t, c.xy) * (c.x * 0.0);
        o.x = dot(texture(t, c.xy), vec4(0, 1, 2, 0));
        o = mix(texture(t, c.xy), texture(t2, c.xy).xxxx, 1.0);
        o = mix(texture(t, c.xy), texture(t2, c.xy).xxxx, 0.0);
        o = fma(texture(t, c.xy), vec4(0, 1, 0, 1), c);
        o = mat4(c, vec4(0), k, vec4(0)) * texture(t, c.xy);
        o = texture(t, c.xy) * mat4(1, 0, 3, 0, 2, 0, 1, 0, 1, 0, 1, 0, 5, 0, 0, 0);
        precise vec4 r; r = texture(t, c.xy) * 0.0; o = r; // algebra
        o = pow(texture(t, c.xy), vec4(0)); // algebra
        o.x = reflect(texture(t, c.xy).xyz, vec3(0, 0, 1)).x; // algebra
        vec4 r = texture(t, c.xy); if (r.a > 0.5) r.g = 1.0; o.r = r.r;
        ou = texture(integers, c.xy) * uvec4(0, 1, 0, 2);
        ou = texture(integers, c.xy) & uvec4(0, 1, 0, 2);""",
    "constants": """
        for (int i = 0; i < 8; i++) if (bitCount(i) == 1) o += texture(t, c.xy + i);
        for (int i = 0; i < 8; i++) if (bitfieldReverse(i) < 0) o += texture(t, c.xy + i);
        for (int i = 0; i < 8; i++) o += textureLod(t, c.xy + i, findLSB(i));
        for (uint i = 0; i < 8; i++) o += textureLod(t, c.xy + i, findMSB(i) - 2);
        for (int i = -4; i < 4; i++) o += textureLod(t, c.xy + i, findMSB(i) + 1);
        float x = 3; if (exp(-x) > 0.05) o = texture(t, c.xy); // other-constants
        vec2 up = vec2(0, 2); o = texture(t, c.xy) * normalize(up).x; // other-constants
        uint zero = 0; o = textureLod(t, c.xy, unpackUnorm4x8(zero).x); // other-constants
        int mode = c.x > 0.0 ? 2 : 3; if (mode == 0) o = texture(t, c.xy); // chosen-constant
        if (clamp(c.x, 0.0, 1.0) < 0.0) o = texture(t, c.xy); // chosen-constant
        if (n > 0) o = n > 0 ? c : texture(t, c.xy); // repeated-test
        float w[SIZE]; w[0] = 0; w[1] = 1; o = texture(t, c.xy) * w[0]; // specialized-array""",
    "float controls": """
        float x = 1e-30; if (x * 1e-10 > 0.0) o = texture(t, c.xy);
        FLUSH(32) :: float x = 1e-30; if (x * 1e-10 > 0.0) o = texture(t, c.xy);
        FLUSH(16) :: float x = 1e-30; if (x * 1e-10 > 0.0) o = texture(t, c.xy);
        FLUSH(32) :: float x = 1e-30; o = textureLod(t, c.xy, x * 1e-10);
        FLUSH(16) :: float16_t x = 0.001hf; if (x * x > 0.0hf) o = texture(t, c.xy);
        FLUSH(32) :: o = texture(t, c.xy) * 0.0;
        FLUSH(32) :: o = texture(t, c.xy * 1.0) + texture(t, c.xy);
        KEEP_NAN(32) :: o = texture(t, c.xy) * 0.0;
        KEEP_NAN(16) :: o = texture(t, c.xy) * 0.0;
        KEEP_NAN(32) :: o = texture(t, c.xy * 1.0) + texture(t, c.xy);
        RTZ(32) :: float x = 1.0; if (x - 1e-10 < 1.0) o = texture(t, c.xy);
        RTZ(16) :: float x = 1.0; if (x - 1e-10 < 1.0) o = texture(t, c.xy);
        RTZ(32) :: float x = 1.0; if (fma(x, x, -1e-10) < 1.0) o = texture(t, c.xy);
        RTZ(32) :: for (float x = 0; x <= 1.0; x += 0.125) o += textureLod(t, c.xy + x, 0);
        RTZ(64) :: double x = 1.0; if (x - 1e-30lf < 1.0) o = texture(t, c.xy);
        RTE(32) :: for (float x = 0; x < 1.0; x += 0.1) o += textureLod(t, c.xy + x, 0);
        FLUSH(32) :: vec2 x = vec2(1e-20); if (dot(x, x) == 0.0) o = texture(t, c.xy);
        FLUSH(64) :: double x = 1e-300lf; if (x * 1e-10lf == 0.0) o = texture(t, c.xy);
        RTZ(16) :: float x = 0.9999; if (float16_t(x) < 1.0hf) o = texture(t, c.xy);""",
    "volatile loads": """
        volatile EXTRA { vec2 v; }; :: o = texture(t, v) + texture(t, v);
        volatile EXTRA { vec2 v; }; :: vec2 a = v; o = texture(t, a) + texture(t, a);
        volatile EXTRA { vec2 v; } b[2]; :: o = texture(t, b[n].v) + texture(t, b[n].v);
        volatile EXTRA { vec2 v; }; :: for (int i = 0; i < 3; i++) o += texture(t, v);
        coherent EXTRA { vec2 v; }; :: o = texture(t, v) + texture(t, v);
        EXTRA { volatile vec2 v; vec2 w; }; :: o = texture(t, v) + texture(t, v);
        o = texture(t, HELPER) + texture(t, HELPER);
        o = texture(t, HELPER); if (o.x > 0.0) demote; o2 = dFdx(texture(t, HELPER));""",
    "loop controls": """
        [[unroll]] for (int i = 0; i < 200; i++) o += textureLod(t, c.xy, i & 1);
        [[unroll]] for (int i = 0; i < 40; i++) { o += texture(t, c.xy); if (o.x > 1.0) break; }
        [[unroll]] for (float x = 0; x < 40; x++) o += textureLod(t, c.xy, min(x, 1.0));
        int i = 0; [[unroll]] do o += textureLod(t, c.xy, i & 3); while (++i < 50);
        [[unroll]] for (int i = 0; i < SIZE * 30; i++) o += textureLod(t, c.xy, i & 3);
        [[dont_unroll]] for (int i = 0; i < 1; i++) o += textureLod(t, c.xy, i);
        [[dont_unroll]] for (int i = 0; i < 0; i++) o += textureLod(t, c.xy, i);""",
    "effects": """
        o = texture(t, c.xy); o = texture(t2, c.xy); // dead-store
        vec4 r = c; if (c.x > 0) { r = texture(t, c.xy); discard; } o = r; // discarded""",
    "unrolling": """
        for (int i = 0; i < 32; i++) o += textureLod(t, c.xy, i);
        for (int i = 0; i < 4; i++) { o += textureLod(t, c.xy, i); if (o.x > 1.0) break; }
        for (int i = 0; i < 33; i++) o += textureLod(t, c.xy, i); // long-loops
        for (int i = 0; i < min(n, 4); i++) o += textureLod(t, c.xy, i); // long-loops
        for (int i = 0; i < 3; i++) o.x += texture(t, c.xy + i)[i];
        for (int i = 0; i < 3; i++) o += texture(t, c.xy);
        for (int i = -1; i <= 1; i++) if (i != 0) o += texture(t, c.xy + i);
        for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) o += texture(t, c.xy + vec2(i, j));
        for (int i = 0; i < 3; i++) o += texture(t, c.xy + i) * float[](1, 0, 2)[i];
        for (int i = 0; i < 5; i++) if (length(vec2(i, 2)) < 3.0) o += texture(t, c.xy + i);
        for (int i = 0; i < 3; i++) o += texture(t, vec2(i, 1) / 4.0);
        for (int i = 0; i < 4; i++) o += textureLod(t, c.xy + i, mod(float(i), 2.0));"""}


def mains(rule):
    return [line.strip() for line in RULES[rule].strip().splitlines()]


def known_difference(main):
    return main.partition("// ")[2]


def shader(main):
    outside, _, body = main.rpartition(" :: ")
    return f"{PREAMBLE}{outside}\nvoid main() {{\n{body}\n}}\n"
