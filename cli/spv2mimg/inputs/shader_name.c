#include "cli/spv2mimg/inputs/shader_name.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* The short names count only before a language's suffix, as in x.ps.hlsl: x.cs is C#. */
static const struct {
    char name[6], short_name[3];
} stages[] = {
    {"vert", "vs"}, {"tesc", "hs"}, {"tese", "ds"}, {"geom", "gs"}, {"frag", "ps"},
    {"frag", "fs"}, {"comp", "cs"}, {"mesh", "ms"}, {"task", "as"}, {"rgen", ""},
    {"rint", ""},   {"rahit", ""},  {"rchit", ""},  {"rmiss", ""},  {"rcall", ""},
};
enum { STAGE_COUNT = sizeof stages / sizeof *stages };

static const char languages[][7] = {
    [LANGUAGE_SPIRV] = "spv", [LANGUAGE_ASSEMBLY] = "spvasm", [LANGUAGE_GLSL] = "glsl",
    [LANGUAGE_HLSL] = "hlsl", [LANGUAGE_SLANG] = "slang",
};

static bool is_word(const char *text, size_t size, const char *word)
{
    size_t same = 0;
    while (same < size && tolower((unsigned char)text[same]) == word[same])
        same++;
    return size > 0 && same == size && !word[same];
}

const char *find_stage(const char *name, size_t size)
{
    for (size_t i = 0; i < STAGE_COUNT; i++)
        if (is_word(name, size, stages[i].name) || is_word(name, size, stages[i].short_name))
            return stages[i].name;
    return NULL;
}

const char *hlsl_profile(const char *stage)
{
    size_t i = 0;
    while (strcmp(stages[i].name, stage) != 0)
        i++;
    return stages[i].short_name[0] ? stages[i].short_name : "lib";
}

/* Where the suffix of the first `size` bytes starts, after its dot; `size` without one. */
static size_t find_suffix(const char *name, size_t size)
{
    size_t at = size;
    while (at > 0 && name[at - 1] != '.' && name[at - 1] != '/')
        at--;
    return at > 0 && name[at - 1] == '.' ? at : size;
}

struct shader_name parse_shader_name(const char *name)
{
    size_t size = strlen(name), suffix = find_suffix(name, size);
    for (enum language language = LANGUAGE_SPIRV; language <= LANGUAGE_SLANG; language++) {
        if (!is_word(name + suffix, size - suffix, languages[language]))
            continue;
        size_t stem = suffix - 1, inner = find_suffix(name, stem);
        const char *stage =
            language >= LANGUAGE_GLSL ? find_stage(name + inner, stem - inner) : NULL;
        return (struct shader_name){language, stage, stem};
    }
    const char *stage = size - suffix > 2 ? find_stage(name + suffix, size - suffix) : NULL;
    return (struct shader_name){LANGUAGE_UNKNOWN, stage, size};
}

bool looks_like_source(const char *name)
{
    static const char others[][9] = {"vs",  "fs",  "ps",  "gs",     "tcs",     "tes",   "vsh",
                                     "fsh", "psh", "gsh", "csh",    "glslv",   "glslf", "fp",
                                     "vp",  "fx",  "usf", "shader", "compute", "wgsl"};
    struct shader_name parsed = parse_shader_name(name);
    size_t size = strlen(name), suffix = find_suffix(name, size);
    bool found = parsed.stage || parsed.language >= LANGUAGE_GLSL;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        found |= is_word(name + suffix, size - suffix, others[i]);
    return found;
}
