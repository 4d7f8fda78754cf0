/* What a computation gives when only some of its operands are constant: x * 0, mix(a, b, 1). */
#ifndef ANALYSIS_IR_IDENTITIES_H
#define ANALYSIS_IR_IDENTITIES_H

#include "analysis/ir/node.h"

/* The operands of a NODE_COMPUTE, as far as they are constant. */
struct known_operands {
    bool is_constant[3];
    uint64_t value[3];
};

/*
 * The operand whose value the node has, or -1. For `x * 0` that is the zero. `a && false` and
 * `a || true` always count; the other identities only if the node simplifies.
 */
int identity_operand(const struct node *node, const struct known_operands *known);

/* Whether any constant could make an identity hold. */
static inline bool has_identities(const struct node *node)
{
    return node->simplifies || node->op == SpvOpLogicalAnd || node->op == SpvOpLogicalOr;
}

/* Whether identities would be of use to that operation. */
bool op_simplifies(uint32_t op);
/* Whether they fail for infinities, NaNs or signed zeros. */
bool op_assumes_finite(uint32_t op);

bool varies_despite_identities(const struct node *nodes, const struct node *node);

/* The usual case, in which there is nothing to fold. */
static inline bool operands_vary(const struct node *nodes, const struct node *node)
{
    const uint32_t *operand = node->operand;
    return nodes[operand[0]].varies && (!operand[1] || nodes[operand[1]].varies) &&
           (!operand[2] || nodes[operand[2]].varies);
}

/* The `varies` of a NODE_COMPUTE, from that of its operands. */
static inline bool surely_varies(const struct node *nodes, const struct node *node)
{
    const uint32_t *operand = node->operand;
    if (!nodes[operand[0]].varies && !nodes[operand[1]].varies && !nodes[operand[2]].varies)
        return false;
    return !has_identities(node) || operands_vary(nodes, node) ||
           varies_despite_identities(nodes, node);
}

#endif
