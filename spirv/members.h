/* The parts of variables, and their names: params.lights[2].size.x. */
#ifndef SPIRV_MEMBERS_H
#define SPIRV_MEMBERS_H

#include "spirv/module.h"

enum { MEMBER_MAX_DEPTH = 12, MEMBER_MAX_NAME = 256 };

/* An index that is not constant. It is written `[]`. */
#define ANY_ELEMENT UINT32_MAX

/* A variable, or the part of it that a path of indices leads to. */
struct member {
    uint32_t variable, type;
    uint32_t depth, path[MEMBER_MAX_DEPTH];
};

struct member member_of_variable(const struct module *module, uint32_t variable);
bool member_has_parts(const struct module *module, const struct member *member);
/* False if it has no such part, or lies too deep. */
bool member_enter(const struct module *module, struct member *member, uint32_t index);

/* Whether the application gives it one value for a whole draw, which the shader cannot change. */
bool variable_is_uniform(const struct module *module, uint32_t variable);

/* The module's OpMemberName instructions, sorted. Few modules need them, so they are read apart. */
struct member_names {
    const struct module *module;
    VECTOR(const uint32_t *) sorted;
};

struct member_names member_names_read(const struct module *module, struct arena *arena);

/* False if the name is too long. */
bool member_name(const struct member_names *names, const struct member *member,
                 char name[MEMBER_MAX_NAME]);

/* The reverse: finds the part of a variable that has this name. */
bool member_find(const struct member_names *names, uint32_t variable, const char *name,
                 struct member *member);

#endif
