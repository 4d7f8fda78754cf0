/*
 * A member of an anonymous block goes by its own name. Without debug names, a block is called after
 * its binding and a member after its position, which optimisers keep, unlike ids.
 */
#include "spirv/members.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5 };

static const char component_names[] = "xyzw";

struct member member_of_variable(const struct module *module, uint32_t variable)
{
    const uint32_t *pointer = module_type(module, variable);
    return (struct member){variable, inst_op(pointer) == SpvOpTypePointer ? pointer[3] : 0, 0, {0}};
}

bool member_has_parts(const struct module *module, const struct member *member)
{
    uint32_t op = inst_op(module_def(module, member->type));
    return op == SpvOpTypeStruct || op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray ||
           op == SpvOpTypeVector || op == SpvOpTypeMatrix;
}

/* NONE if only the application, or a specialization, tells. */
static uint32_t part_count(const struct module *module, const uint32_t *type)
{
    switch (inst_op(type)) {
    case SpvOpTypeStruct:
        return inst_length(type) - 2;
    case SpvOpTypeArray:
        return module_literal(module, type[3]);
    case SpvOpTypeRuntimeArray:
        return NONE;
    default:
        return type[3];
    }
}

bool member_enter(const struct module *module, struct member *member, uint32_t index)
{
    const uint32_t *type = module_def(module, member->type);
    bool is_struct = inst_op(type) == SpvOpTypeStruct;
    if (!member_has_parts(module, member) || member->depth == MEMBER_MAX_DEPTH ||
        (index >= part_count(module, type) && (is_struct || index != ANY_ELEMENT)))
        return false;
    member->type = type[is_struct ? 2 + index : 2];
    member->path[member->depth++] = index;
    return true;
}

bool variable_is_uniform(const struct module *module, uint32_t variable)
{
    const uint32_t *type = module_variable_type(module, variable);
    switch (module_def(module, variable)[3]) {
    case SpvStorageClassUniform:
        return !(module_note(module, type[1])->flags & NOTE_BUFFER_BLOCK);
    case SpvStorageClassUniformConstant: /* OpenGL's uniforms outside blocks */
        return inst_op(type) == SpvOpTypeStruct || type_bits(module, type[1]);
    default:
        return module_def(module, variable)[3] == SpvStorageClassPushConstant;
    }
}

static int compare_names(const void *left, const void *right)
{
    const uint32_t *a = *(const uint32_t *const *)left, *b = *(const uint32_t *const *)right;
    if (a[1] != b[1])
        return a[1] < b[1] ? -1 : 1;
    return a[2] < b[2] ? -1 : a[2] > b[2];
}

struct member_names member_names_read(const struct module *module, struct arena *arena)
{
    struct member_names names = {module, {0}};
    FOR_EACH_INST(inst, module->words + HEADER_WORDS, module->declarations) {
        if (inst_op(inst) == SpvOpMemberName && inst_string(inst, 3) && *inst_string(inst, 3))
            VECTOR_PUSH(arena, names.sorted, inst);
    }
    if (names.sorted.count)
        qsort((void *)names.sorted.at, names.sorted.count, sizeof *names.sorted.at, compare_names);
    return names;
}

/* NULL without one. */
static const char *given_name(const struct member_names *names, uint32_t type, uint32_t index)
{
    const uint32_t words[] = {0, type, index}, *key = words;
    if (!names->sorted.count)
        return NULL;
    const uint32_t *const *found =
        (const uint32_t *const *)bsearch((const void *)&key, (const void *)names->sorted.at,
                                         names->sorted.count, sizeof key, compare_names);
    return found ? inst_string(*found, 3) : NULL;
}

/* These two write as snprintf does. */
static int write_variable(const struct member_names *names, uint32_t variable, char *text,
                          size_t size)
{
    const struct module *module = names->module;
    const struct note *note = module_note(module, variable);
    if (module_name(module, variable))
        return snprintf(text, size, "%.*s", (int)size, module_name(module, variable));
    if (given_name(names, member_of_variable(module, variable).type, 0))
        return snprintf(text, size, "%s", "");
    if (module_def(module, variable)[3] == SpvStorageClassPushConstant)
        return snprintf(text, size, "push_constants");
    if (!note->binding)
        return snprintf(text, size, "%%%" PRIu32, variable);
    return snprintf(text, size, "set%" PRIu32 "_binding%" PRIu32,
                    note->set ? module->words[note->set] : 0, module->words[note->binding]);
}

static int write_part(const struct member_names *names, uint32_t type, uint32_t index,
                      bool is_first, char *text, size_t size)
{
    uint32_t op = inst_op(module_def(names->module, type));
    const char *dot = is_first ? "" : ".";
    if (op == SpvOpTypeStruct && given_name(names, type, index))
        return snprintf(text, size, "%s%.*s", dot, (int)size, given_name(names, type, index));
    if (op == SpvOpTypeStruct)
        return snprintf(text, size, "%smember%" PRIu32, dot, index);
    if (op == SpvOpTypeVector && index < sizeof component_names - 1)
        return snprintf(text, size, ".%c", component_names[index]);
    return index == ANY_ELEMENT ? snprintf(text, size, "[]")
                                : snprintf(text, size, "[%" PRIu32 "]", index);
}

bool member_name(const struct member_names *names, const struct member *member,
                 char name[MEMBER_MAX_NAME])
{
    struct member part = member_of_variable(names->module, member->variable);
    size_t length = (size_t)write_variable(names, member->variable, name, MEMBER_MAX_NAME);
    for (uint32_t i = 0; i < member->depth && length < MEMBER_MAX_NAME; i++) {
        length += (size_t)write_part(names, part.type, member->path[i], length == 0, name + length,
                                     MEMBER_MAX_NAME - length);
        member_enter(names->module, &part, member->path[i]);
    }
    return length < MEMBER_MAX_NAME;
}

/* Moves past `part` if the name goes on with all of it, and no more than it. */
static bool take_part(const char **name, const char *part, int length)
{
    if (length >= MEMBER_MAX_NAME || strncmp(*name, part, (size_t)length) != 0 ||
        !strchr(".[", (*name)[length]))
        return false;
    *name += length;
    return true;
}

static bool take_index(const char **name, uint32_t *index)
{
    const char *at = *name + 1;
    uint64_t number = 0;
    for (; isdigit((unsigned char)*at) && number < ANY_ELEMENT; at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (*at != ']' || number >= ANY_ELEMENT)
        return false;
    *index = at == *name + 1 ? ANY_ELEMENT : (uint32_t)number;
    *name = at + 1;
    return true;
}

static bool enter_named_part(const struct member_names *names, struct member *member,
                             const char **name, bool is_first)
{
    const uint32_t *type = module_def(names->module, member->type);
    uint32_t index = 0, count = 0;
    char part[MEMBER_MAX_NAME];
    if (inst_op(type) == SpvOpTypeStruct)
        count = part_count(names->module, type);
    else if (**name == '[')
        return take_index(name, &index) && member_enter(names->module, member, index);
    else if (inst_op(type) == SpvOpTypeVector)
        count = sizeof component_names - 1;
    for (; index < count; index++)
        if (take_part(name, part,
                      write_part(names, member->type, index, is_first, part, sizeof part)))
            return member_enter(names->module, member, index);
    return false;
}

bool member_find(const struct member_names *names, uint32_t variable, const char *name,
                 struct member *member)
{
    char root[MEMBER_MAX_NAME];
    const char *rest = name;
    int length = write_variable(names, variable, root, sizeof root);
    *member = member_of_variable(names->module, variable);
    if (length && !take_part(&rest, root, length))
        return false;
    while (*rest)
        if (!enter_named_part(names, member, &rest, rest == name))
            return false;
    return rest != name;
}
