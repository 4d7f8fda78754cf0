/* Arithmetic on constants. */
#ifndef ANALYSIS_GRAPH_FOLD_H
#define ANALYSIS_GRAPH_FOLD_H

#include "analysis/graph/node.h"
#include "spirv/module.h"

/* Takes a NODE_COMPUTE. False if we do not fold its op, or SPIR-V leaves the result undefined. */
bool fold(const struct node *node, const uint64_t in[3], uint64_t *result);

/* The same, under the module's ways to round and to flush. */
bool fold_in_modes(const struct float_modes *modes, const struct node *node, const uint64_t in[3],
                   uint64_t *result);

/* Whether the op has identities that fail for infinities, NaNs or signed zeros. */
bool op_assumes_finite(uint32_t op);
/* Whether a rounding mode can change its result. */
bool op_rounds(uint32_t op);

enum order { ORDER_UNSIGNED, ORDER_SIGNED, ORDER_FLOAT };
enum relation { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

struct comparison_rule {
    uint8_t order;    /* enum order */
    uint8_t holds_if; /* the relations of its first operand to its second; 0 for no comparison */
};

struct comparison_rule comparison_of(uint32_t op);

static inline bool is_comparison(const struct node *node)
{
    return node->kind == NODE_COMPUTE && comparison_of(node->op).holds_if;
}

static inline bool op_converts_floats(uint32_t op)
{
    return (op >= SpvOpConvertFToU && op <= SpvOpConvertUToF) || op == SpvOpFConvert;
}

static inline bool op_compares_integers(uint32_t op)
{
    return op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
}

static inline bool op_compares_floats(uint32_t op)
{
    return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
}

#endif
