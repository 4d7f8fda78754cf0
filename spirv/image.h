/* Takes an image instruction apart: this is the one place that knows where its operands are. */
#ifndef SPIRV_IMAGE_H
#define SPIRV_IMAGE_H

#include "spirv/access.h"
#include "spirv/module.h"

struct image_op {
    /* To be set by the caller. */
    const struct module *module;
    struct arena *arena;
    const uint32_t *inst;
    const uint32_t *texel_pointer; /* of an atomic: its OpImageTexelPointer, or NULL if unknown */

    struct access access; /* all that types tell: no constants, and no uses */
    bool has_shape;
    uint32_t image;               /* an image, a sampled image, or a pointer to an image */
    uint32_t operand[ROLE_COUNT]; /* ids; the four offsets share theirs */
    uint32_t mask;                /* of image operands */
    struct problem problem;
};

/* False, with a problem, if the instruction is ill-formed or not one that we translate. */
bool image_decode(struct image_op *op);

bool image_fail(struct image_op *op, enum problem_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Where an operand starts, among the components of its id. */
static inline uint32_t image_first_component(const struct image_op *op, unsigned role)
{
    bool one_of_four = role >= ROLE_OFFSETS && role < ROLE_OFFSETS + 4;
    return one_of_four ? (role - ROLE_OFFSETS) * op->access.operand[role].count : 0;
}

/* "Bias|ConstOffset", and "2D array". */
const char *image_operand_names(uint32_t mask, struct arena *arena);
const char *image_shape_name(const struct access *access);

#endif
