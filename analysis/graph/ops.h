/* What the operations of the graph compute. ops.def has their rows. */
#ifndef ANALYSIS_GRAPH_OPS_H
#define ANALYSIS_GRAPH_OPS_H

#include "analysis/graph/node.h"
#include "spirv/module.h"

/* How bits are read. What is modular suits either kind of integer. */
enum order { ORDER_UNSIGNED, ORDER_SIGNED, ORDER_FLOAT, ORDER_MODULAR };
enum relation { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

enum op_trait {
    GIVES_INTEGER = 1,
    GIVES_FLOAT = 2,
    COMMUTES = 4,
    EXACT = 8,                /* each bit of its result is an operand's */
    PICKS = EXACT | COMMUTES, /* so equal operands give themselves */
    ROUNDS = 16,              /* a rounding mode can change its result */
    BOUNDED = 32,             /* it has a range only if all its operands have one */
    ASSUMES_FINITE = 64,      /* its identities fail for infinities, NaNs or signed zeros */
    REWRITTEN = 128,          /* it has a canonical form, though it gives a float */
    BY_CONSTANT = 256,        /* likewise, if its second operand is constant */
    ARITHMETIC = ROUNDS | BOUNDED | ASSUMES_FINITE,
};

struct op_rules {
    uint16_t traits;  /* enum op_trait */
    uint8_t reads;    /* enum order */
    uint8_t holds_if; /* of a comparison: the relations of its first operand to its second */
    uint16_t same_as; /* the op that stands for it in the graph, or 0 */
};

extern const struct op_rules op_rules[OP_LIMIT];

/* Takes a NODE_COMPUTE. False if we do not fold its op, or SPIR-V leaves the result undefined. */
bool fold(const struct node *node, const uint64_t in[3], uint64_t *result);

/* The same, under the module's ways to round and to flush. */
bool fold_in_modes(const struct float_modes *modes, const struct node *node, const uint64_t in[3],
                   uint64_t *result);

static inline bool is_comparison(const struct node *node)
{
    return node->kind == NODE_COMPUTE && op_rules[node->op].holds_if;
}

#endif
