#include "analysis/ir/identities.h"

#include "support/number.h"

enum special { NO_SPECIAL, ZERO, ONE, ALL_ONES, FLOAT_ZERO, FLOAT_ONE };

/* If the operand `when` is that constant, the result is the operand `gives`. */
struct identity {
    uint8_t when, is, gives;
};

enum { MAX_IDENTITIES = 4 };

/* A constant on either side that decides the result, and one that leaves the other side. */
#define ABSORBING(special)                                                                         \
    {0, special, 0},                                                                               \
    {                                                                                              \
        1, special, 1                                                                              \
    }
#define NEUTRAL(special)                                                                           \
    {0, special, 1},                                                                               \
    {                                                                                              \
        1, special, 0                                                                              \
    }

static const struct identity identities[OP_GLSL + GLSLstd450Count][MAX_IDENTITIES] = {
    [SpvOpLogicalAnd] = {ABSORBING(ZERO), NEUTRAL(ONE)},
    [SpvOpLogicalOr] = {ABSORBING(ONE), NEUTRAL(ZERO)},
    [SpvOpBitwiseAnd] = {ABSORBING(ZERO), NEUTRAL(ALL_ONES)},
    [SpvOpBitwiseOr] = {ABSORBING(ALL_ONES), NEUTRAL(ZERO)},
    [SpvOpBitwiseXor] = {NEUTRAL(ZERO)},
    [SpvOpIAdd] = {NEUTRAL(ZERO)},
    [SpvOpISub] = {{1, ZERO, 0}},
    [SpvOpIMul] = {ABSORBING(ZERO), NEUTRAL(ONE)},
    [SpvOpUDiv] = {{1, ONE, 0}},
    [SpvOpSDiv] = {{1, ONE, 0}},
    [SpvOpShiftLeftLogical] = {{1, ZERO, 0}},
    [SpvOpShiftRightLogical] = {{1, ZERO, 0}},
    [SpvOpShiftRightArithmetic] = {{1, ZERO, 0}},
    [SpvOpFAdd] = {NEUTRAL(FLOAT_ZERO)},
    [SpvOpFSub] = {{1, FLOAT_ZERO, 0}},
    [SpvOpFMul] = {ABSORBING(FLOAT_ZERO), NEUTRAL(FLOAT_ONE)},
    [SpvOpFDiv] = {{0, FLOAT_ZERO, 0}, {1, FLOAT_ONE, 0}},
    [OP_DOT_TERM] = {{0, FLOAT_ZERO, 2}, {1, FLOAT_ZERO, 2}},
    [GLSL_OP(Fma)] = {{0, FLOAT_ZERO, 2}, {1, FLOAT_ZERO, 2}},
    [GLSL_OP(FMix)] = {{2, FLOAT_ZERO, 0}, {2, FLOAT_ONE, 1}},
    [GLSL_OP(Pow)] = {{0, FLOAT_ONE, 0}, {1, FLOAT_ONE, 0}},
};

bool op_simplifies(uint32_t op)
{
    return op < sizeof identities / sizeof *identities && identities[op][0].is != NO_SPECIAL;
}

bool op_assumes_finite(uint32_t op)
{
    return identities[op][0].is >= FLOAT_ZERO;
}

static bool is_special(uint64_t value, unsigned bits, enum special special)
{
    switch (special) {
    case ZERO:
        return value == 0;
    case ONE:
        return value == 1;
    case ALL_ONES:
        return value == number_mask(bits);
    case FLOAT_ZERO: /* of either sign */
        return !(value & number_mask(bits) >> 1);
    default:
        return value == (bits == 16 ? 0x3c00 : bits == 32 ? 0x3f800000 : 0x3ff0000000000000);
    }
}

static bool applies(const struct node *node, struct identity identity)
{
    return node->operand[identity.when] && node->operand[identity.gives] &&
           (node->simplifies || identity.when == identity.gives);
}

int identity_operand(const struct node *node, const struct known_operands *known)
{
    const struct identity *row = identities[node->op];
    for (unsigned i = 0; i < MAX_IDENTITIES && row[i].is; i++)
        if (known->is_constant[row[i].when] &&
            is_special(known->value[row[i].when], node->bits, row[i].is) && applies(node, row[i]))
            return row[i].gives;
    return -1;
}

bool varies_despite_identities(const struct node *nodes, const struct node *node)
{
    const struct identity *row = identities[node->op];
    for (unsigned i = 0; i < MAX_IDENTITIES && row[i].is; i++) {
        const struct node *when = &nodes[node->operand[row[i].when]];
        if (when->varies || nodes[node->operand[row[i].gives]].varies || !applies(node, row[i]))
            continue;
        if (!node->simplifies || when->kind != NODE_CONSTANT ||
            is_special(node_constant(when), node->bits, row[i].is))
            return false;
    }
    return true;
}
