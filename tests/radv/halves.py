"""Shaders in the form of folds.py: what lies between an image and its 16-bit conversion."""

RULES = {
    "conversions of a result that cancel": """
        o = vec4(half_texel());
        f16vec4 r = half_texel(); oh = r; o = vec4(r);
        f16vec4 r = half_texel(); oh.xy = r.xy; o.x = float(r.z);
        f16vec4 r = half_texel(); oh.xy = r.xy; o.x = float(r.z * r.w);
        oh = f16vec4(vec4(half_texel()));
        o = vec4(dvec4(half_texel()) * double(c.x));
        ou = uvec4(half_texel());
        ou16 = u16vec4(half_texel());
        ou16 = float16BitsToUint16(half_texel());
        o = vec4(-half_texel());
        oh = f16vec4(-texture(t, c.xy));
        oh = f16vec4(texture(t, c.xy) * 1.0);
        o.x = float(half_texel().x > 0.5hf);
        o.x = float(float(half_texel().x) > 0.5);
        oh = f16vec4(uintBitsToFloat(texture(integers, c.xy)));
        o = texture(t2, vec2(half_texel().xy));
        vec4 r; ou.x = sparseTextureARB(t, c.xy, r); oh = f16vec4(r);
        vec4 r; sparseTextureARB(t, c.xy, r); oh = f16vec4(r);""",
    "packed halves": """
        ou.x = packHalf2x16(vec2(half_texel().xy));
        ou.x = packFloat2x16(half_texel().xy);
        o.xy = vec2(unpackFloat2x16(packFloat2x16(half_texel().xy)));
        o.xy = unpackHalf2x16(packFloat2x16(half_texel().xy));
        store(vec4(unpackHalf2x16(packHalf2x16(c.xy)), h.xy));
        store(vec4(f16vec2(unpackHalf2x16(u.x)), h.xy));
        store(vec4(unpackFloat2x16(u.x), h.xy));
        o = texelFetch(t, ivec2(unpackUint2x16(u.x)), 0);""",
    "conversions of an operand that cancel": """
        store(vec4(h.xyz, float16_t(c.x)));
        imageStore(rg16f, p.xy, vec4(h.xyz, float16_t(c.x)));
        float f = 0.1; store(vec4(h.xyz, float16_t(f)));
        store(vec4(f16vec4(vec4(h))));
        store(vec4(f16vec4(p)));
        store(vec4(f16vec4(greaterThan(c, k))));
        store(vec4(-f16vec4(c)));
        store(-vec4(h));
        f16vec4 r; r.xyz = h.xyz; store(vec4(r));
        vec4 r; r.xyz = vec3(h.xyz); store(r);
        imageStore(rgba32ui, p.xy, uvec4(u16vec4(p)));
        imageStore(rgba32ui, p.xy, uvec4(u16vec4(c)));
        o = texture(t, vec2(float16_t(c.x), h.y));
        o = textureGrad(t, c.xy, vec2(f16vec2(c.zw)), vec2(h.xy));
        i16vec2 at = i16vec2(p.xy); at.x += 8s; o = texelFetch(t, ivec2(at), 0);
        o = texelFetch(t, ivec2(i16vec2(uvec2(u16vec2(p.xy)))), 0);
        o = texelFetch(t, ivec2(i16vec2(uvec2(u16vec2(p.xy) + u16.xy))), 0);
        o = texelFetch(t, ivec2(i16vec2(i8vec2(p.xy) + i8vec2(1))), 0);""",
    "pairs of 16-bit components": """
        o = vec4(half_texel() * 1.0hf);
        o = vec4(half_texel() * f16vec4(1, 2, 1, 2));
        o = vec4(half_texel() * f16vec4(1, 1, 2, 2));
        oh = half_texel() * f16vec4(0, 0, 2, 2);
        oh.xyz = half_texel().xyz * f16vec3(2, 2, 0);
        oh.x = dot(half_texel(), f16vec4(1, 0, 2, 0));
        o = texture(t, vec2(f16vec2(c.xy) + f16vec2(0, 1)));
        o = texelFetch(t, ivec2(i16vec2(p.xy) + i16vec2(0)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) - i16vec2(0, 1)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) | i16vec2(0, 1)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) * i16vec2(1, 2)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) * i16vec2(1, 3)), 0);
        o = texelFetch(t, ivec2(i16vec2(p.xy) / i16vec2(1, 3)), 0);
        o = texelFetch(t, ivec2(u16vec2(p.xy) / u16vec2(1, 2)), 0);
        o = texelFetch(t, ivec2(int16_t(p.x) + 0s, int16_t(p.y) + 1s), 0);
        o = texelFetch(layers, ivec3(i16vec3(p.xyz) + i16vec3(1, 1, 0)), 0);
        o = texelFetch(layers, ivec3(i16vec3(p.xyz) + i16vec3(0, 1, 1)), 0);""",
    "halves through branches and memory": """
        oh = f16vec4(n > 0 ? texture(t, c.xy) : texture(t2, c.xy));
        o = vec4(n > 0 ? half_texel() : h);
        f16vec4 r = half_texel(); o = n > 0 ? vec4(r) : c;
        vec4 r = texture(t, c.xy); if (n > 0) oh = f16vec4(r);
        f16vec4 r = half_texel(); if (n > 0) r *= h; o = vec4(r);
        f16vec4 r = half_texel(); if (n > 0) r.xyz *= h.xyz; o = vec4(r);
        f16vec4 a[2] = {half_texel(), h}; o = vec4(a[n]);
        f16vec4 a[2] = {half_texel(), h}; o = vec4(a[0]);
        vec4 a[2] = {texture(t, c.xy), c}; oh = f16vec4(a[n]);
        store(n > 0 ? vec4(h) : vec4(0));
        store(vec4(n > 0 ? f16vec4(c) : f16vec4(k)));
        oh = f16vec4(c); memoryBarrier(); store(vec4(oh));
        oh = f16vec4(c); store(vec4(oh)); // forwarded-store""",
    "halves under float controls": """
        RTE(16) :: oh = half_texel();
        RTZ(16) :: oh = half_texel();
        RTZ(32) :: oh = half_texel();
        RTZ(16) :: store(vec4(h));
        RTZ(16) :: store(vec4(f16vec4(c)));
        FLUSH(16) :: o = vec4(half_texel());
        FLUSH(32) :: o = vec4(half_texel());
        FLUSH(32) :: store(vec4(f16vec4(c)));
        KEEP_NAN(16) :: o = vec4(half_texel());
        KEEP_NAN(32) :: o = vec4(half_texel());
        KEEP_NAN(32) :: ou = uvec4(half_texel());"""}
