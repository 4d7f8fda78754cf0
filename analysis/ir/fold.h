/* Arithmetic on constants. */
#ifndef ANALYSIS_IR_FOLD_H
#define ANALYSIS_IR_FOLD_H

#include "analysis/ir/node.h"

/* Takes a NODE_COMPUTE. False if we do not fold its op, or SPIR-V leaves the result undefined. */
bool fold(const struct node *node, const uint64_t in[3], uint64_t *result);

/* Whether it folds more in a node that simplifies, though it has no identities. */
bool op_folds_when_simplified(uint32_t op);

enum order { ORDER_UNSIGNED, ORDER_SIGNED, ORDER_FLOAT };
enum relation { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

struct comparison_rule {
    uint8_t order;    /* enum order */
    uint8_t holds_if; /* the relations of its first operand to its second; 0 for no comparison */
};

struct comparison_rule comparison_of(uint32_t op);

static inline bool op_compares_integers(uint32_t op)
{
    return op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
}

static inline bool op_compares_floats(uint32_t op)
{
    return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
}

#endif
