/*
 * Conversions to and from 16 bits, as a driver leaves them. It cancels some, though that changes
 * the value, and then folds one into an image instruction only if nothing lies between the two.
 * The rules are those of Mesa's nir_opt_algebraic and nir_opt_16bit_tex_image.
 */
#ifndef ANALYSIS_IMAGES_HALVES_H
#define ANALYSIS_IMAGES_HALVES_H

#include "analysis/graph/graph.h"

/* To a float of another width, or to an integer. */
static inline bool node_converts_float(const struct node *node)
{
    return node->kind == NODE_COMPUTE &&
           (node->op == SpvOpFConvert || node->op == SpvOpConvertFToS ||
            node->op == SpvOpConvertFToU);
}

/* What such a conversion reads, once the driver has dropped those before it. */
struct conversion {
    uint32_t source;
    unsigned bits;
    bool skips_half;
};

struct conversion conversion_of(const struct graph *graph, const struct node *node);

/* The ways in which a 32-bit operand may be made from 16 bits, for the hardware to do instead. */
enum extension { FROM_HALF = 1, FROM_UNSIGNED = 2, FROM_SIGNED = 4 };

/* Whether it is so made. If not, though it is written so, `*loss` says why. */
bool is_widened(const struct graph *graph, uint32_t node, unsigned extensions,
                enum half_loss *loss);

#endif
