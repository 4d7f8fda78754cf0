/* Arithmetic on constants. */
#ifndef ANALYSIS_IR_FOLD_H
#define ANALYSIS_IR_FOLD_H

#include "analysis/ir/graph.h"

/* Takes a NODE_COMPUTE. False if we do not fold its op, or SPIR-V leaves the result undefined. */
bool fold(const struct node *node, const uint64_t in[3], uint64_t *result);

static inline bool op_compares_integers(uint32_t op)
{
    return op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
}

static inline bool op_compares_floats(uint32_t op)
{
    return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
}

#endif
