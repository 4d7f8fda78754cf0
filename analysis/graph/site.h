/* A site: one instance of an image operation, with its operands by role. */
#ifndef ANALYSIS_GRAPH_SITE_H
#define ANALYSIS_GRAPH_SITE_H

#include "spirv/image.h"

/* A site's operands start with its two descriptors. Each role's components follow. */
enum { IMAGE_OPERAND, SAMPLER_OPERAND, DESCRIPTOR_OPERANDS };

/* What the instruction's words and types say. All instances of an operation share one. */
struct signature {
    struct access access;   /* a store's texel is cut to its format */
    struct problem problem; /* with one, the site has only its descriptors */
    uint32_t mask;          /* of image operands */
    bool has_shape;
    uint8_t written_texel_count;
    uint8_t operand_count;
    uint8_t first_operand[ROLE_COUNT];
};

struct site {
    const struct signature *signature;
    uint32_t source; /* the module's site */
    uint32_t block;
    uint32_t first_operand;
    uint32_t first_result, result_count; /* nodes */
    uint32_t broken_operand;             /* an id, or 0 */
    bool is_effect;                      /* it runs whether or not its result is read */

    /* Where it is in the source. */
    bool under_branch;
    uint32_t path;        /* the inlined calls that lead to it, or NONE */
    uint32_t visit;       /* of the innermost loop around it, or NONE */
    uint32_t iteration;   /* of that loop, if it is unrolled */
    bool is_callers_loop; /* whether that loop is in another function */
    /* Each iteration has its own copy of `x; break;`, but only one can run. They have one key. */
    uint32_t exclusive_key;
    uint32_t coordinate_blocks[3]; /* where each is computed; 0 for a constant or a plain load */
};

static inline bool site_is_sound(const struct site *site)
{
    return !site->signature->problem.kind && !site->broken_operand;
}

#endif
