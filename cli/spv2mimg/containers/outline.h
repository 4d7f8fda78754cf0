/* The little that must be known of a module before the library checks it. It may be any bytes. */
#ifndef CLI_CONTAINERS_OUTLINE_H
#define CLI_CONTAINERS_OUTLINE_H

#include "cli/spv2mimg/containers/window.h"

#include <spirv/unified1/spirv.h>

enum { WORD_SIZE = 4, VERSION_WORD = 1, HEADER_WORDS = 5, HEADER_SIZE = HEADER_WORDS * WORD_SIZE };

struct module_bytes {
    const uint8_t *bytes;
    size_t size;
};

/* An instruction. Start from {module}. */
struct cursor {
    struct module_bytes module;
    size_t at, length; /* in words */
    SpvOp op;
};

/* False at the end, and at what cannot be an instruction. */
bool cursor_advance(struct cursor *inst);
/* 0 past the instruction's end. */
uint32_t cursor_operand(const struct cursor *inst, size_t index);
/* The string that starts at an operand, even if it lacks its NUL. */
void cursor_write_string(struct text *out, const struct cursor *inst, size_t first);

static inline struct cursor cursor_on(const struct text *module)
{
    return (struct cursor){.module = {(const uint8_t *)module->bytes, module->size}};
}

/* Whether they start with the magic number, in either byte order. */
bool has_magic(struct module_bytes module);
/* Whether more than that suggests a module: a program may hold the number for its own use. */
bool has_header(struct module_bytes module);
/*
 * A module does not record its size: it ends with a function that no other follows. Returns false
 * if it breaks off elsewhere, and *size is then that place.
 */
bool find_module_end(struct module_bytes module, size_t *size);
/* The module's size without the zeros that follow its last instruction. */
size_t size_without_padding(const void *module, size_t size);

/* `stage` is one of VkShaderStageFlagBits. */
const char *stage_name(uint32_t stage);
/* The stage of the first entry point; 0 without one. */
uint32_t first_stage(struct module_bytes module);
/* "frag main", and then the source file if the module names one. */
void write_identity(struct text *out, struct module_bytes module);
/* The library picks entry points by name alone, so this renames namesakes of other stages. */
void single_out_entry(struct text *module, const char *name, uint32_t stage);

struct spec_type {
    uint32_t id;   /* its SpecId */
    unsigned bits; /* 1 for a bool */
    bool is_float, is_signed;
};

/* The specialization constants by id, in new memory. Returns false without memory. */
bool find_spec_types(struct module_bytes module, struct spec_type **types, size_t *count);
/* Orders by id. */
int compare_spec_types(const void *left, const void *right);

#endif
