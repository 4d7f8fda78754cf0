/* What a file's name says about the shader in it. */
#ifndef CLI_SHADER_NAME_H
#define CLI_SHADER_NAME_H

#include <stdbool.h>
#include <stddef.h>

enum language {
    LANGUAGE_UNKNOWN,
    LANGUAGE_SPIRV,
    LANGUAGE_ASSEMBLY,
    LANGUAGE_GLSL,
    LANGUAGE_HLSL,
    LANGUAGE_SLANG
};

struct shader_name {
    enum language language; /* unknown for x.frag, which may be either */
    const char *stage;      /* as glslang spells it, or NULL */
    size_t stem;            /* the name's length without the language's suffix */
};

struct shader_name parse_shader_name(const char *name);
/* Whether it is a source's name in some engine, such as x.fs or x.glsl, even if not in ours. */
bool looks_like_source(const char *name);
/* The stage with that name, or NULL. */
const char *find_stage(const char *name, size_t size);
/* The first part of an HLSL profile for such a stage: "ps", "lib". */
const char *hlsl_profile(const char *stage);

#endif
