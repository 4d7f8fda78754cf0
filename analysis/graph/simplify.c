/* What a new node becomes: a constant, one of its operands, or its formula's canonical form. */
#include "analysis/graph/nodes.h"
#include "support/number.h"

/* Identities */

enum special { ZERO = 1, ONE = 2, ALL_ONES = 4, FLOAT_ZERO = 8, FLOAT_ONE = 16 };

/* If the operand `when` is that constant, the result is the operand `gives`. */
struct identity {
    uint8_t when, is, gives;
};

enum { MAX_IDENTITIES = 4 };

/* A constant on either side that decides the result, and one that leaves the other side. */
/* clang-format off */
#define ABSORBING(special) {0, special, 0}, {1, special, 1}
#define NEUTRAL(special) {0, special, 1}, {1, special, 0}
/* clang-format on */

static const struct identity identities[OP_GLSL + GLSLstd450Count][MAX_IDENTITIES] = {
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

static uint64_t float_one(unsigned bits)
{
    return bits == 16 ? 0x3c00 : bits == 32 ? 0x3f800000 : 0x3ff0000000000000;
}

static unsigned specials_of(const struct node *node, unsigned bits)
{
    uint64_t value = node_value(node);
    if (node->kind != NODE_CONSTANT || !node->special)
        return 0;
    return (value == 0) * ZERO | (value == 1) * ONE | (value == number_mask(bits)) * ALL_ONES |
           !number_magnitude(value, bits) * FLOAT_ZERO | (value == float_one(bits)) * FLOAT_ONE;
}

uint32_t node_constant(struct nodes *nodes, uint64_t value)
{
    bool is_special = !(value & (value + 1));
    for (unsigned bits = 16; bits <= 64; bits *= 2)
        is_special |=
            !number_magnitude(value, bits) || number_magnitude(value, bits) == float_one(bits);
    return node_leaf(nodes, (union head){.kind = NODE_CONSTANT, .special = is_special},
                     (uint32_t)value, (uint32_t)(value >> 32), 0);
}

/* NO_NODE if none applies. */
static uint32_t apply_identity(const struct nodes *nodes, union head what, const uint32_t in[3])
{
    const struct identity *row = identities[what.op];
    for (unsigned i = 0; i < MAX_IDENTITIES && row[i].is && !what.precise; i++)
        if (specials_of(node_at(nodes, in[row[i].when]), what.bits) & row[i].is)
            return in[row[i].gives];
    return NO_NODE;
}

/* Canonical forms. Each rewrite is exact, unless it says otherwise. */

static bool is_constant(const struct nodes *nodes, uint32_t index, uint64_t *value)
{
    *value = node_value(node_at(nodes, index));
    return node_at(nodes, index)->kind == NODE_CONSTANT;
}

/* The node's first operand if it computes that op; else NO_NODE. */
static uint32_t operand_of(const struct nodes *nodes, uint32_t index, uint32_t op)
{
    const struct node *node = node_at(nodes, index);
    return node_computes(node, op) && !node->precise ? node->operand[0] : NO_NODE;
}

static uint32_t written(struct nodes *nodes, uint32_t op, unsigned bits, uint32_t a, uint32_t b)
{
    union head what = computation(op, bits, bits);
    what.special = op == SpvOpFNegate || (op == SpvOpFDiv && node_at(nodes, a)->special);
    return node_over(nodes, what, a, b, NO_NODE);
}

static uint32_t commutative(struct nodes *nodes, union head what, uint32_t a, uint32_t b)
{
    return node_over(nodes, what, a < b ? a : b, a < b ? b : a, NO_NODE);
}

static uint32_t negated(struct nodes *nodes, uint32_t negate, unsigned bits, uint32_t a)
{
    uint64_t value;
    if (negate != SpvOpNot && is_constant(nodes, a, &value))
        return node_constant(nodes, negate == SpvOpFNegate ? value ^ number_sign(bits)
                                                           : -value & number_mask(bits));
    uint32_t inner = operand_of(nodes, a, negate);
    return inner ? inner : written(nodes, negate, bits, a, NO_NODE);
}

uint32_t node_split_sum(const struct nodes *nodes, uint32_t node, uint64_t *constant)
{
    if (is_constant(nodes, node, constant))
        return NO_NODE;
    uint32_t base = operand_of(nodes, node, SpvOpIAdd);
    if (base && is_constant(nodes, node_at(nodes, node)->operand[1], constant))
        return base;
    *constant = 0;
    return node;
}

/* The constant part is added last. */
static uint32_t integer_sum(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    uint64_t added_to_a, added_to_b;
    uint32_t last = b;
    a = node_split_sum(nodes, a, &added_to_a);
    b = node_split_sum(nodes, b, &added_to_b);
    uint64_t added = (added_to_a + added_to_b) & number_mask(bits);
    uint32_t base = a && b ? commutative(nodes, computation(SpvOpIAdd, bits, bits), a, b) : a | b;
    if (!base || !added)
        return base ? base : node_constant(nodes, added);
    return written(nodes, SpvOpIAdd, bits, base,
                   !b && added == added_to_b ? last : node_constant(nodes, added));
}

/* In the form `base * factor + constant`, so that 2 * (p + 1) equals 2 * p + 2. */
static uint32_t scaled(struct nodes *nodes, unsigned bits, uint32_t a, uint64_t factor)
{
    uint64_t added, inner_factor, mask = number_mask(bits);
    uint32_t base = node_split_sum(nodes, a, &added);
    uint32_t constant = node_constant(nodes, added * factor & mask);
    uint32_t inner = operand_of(nodes, base, SpvOpIMul);
    if (inner && is_constant(nodes, node_at(nodes, base)->operand[1], &inner_factor)) {
        base = inner;
        factor *= inner_factor;
    }
    factor &= mask;
    if (!base || !factor)
        return constant;
    if (factor == mask)
        base = negated(nodes, SpvOpSNegate, bits, base);
    else if (factor != 1)
        base = written(nodes, SpvOpIMul, bits, base, node_constant(nodes, factor));
    return integer_sum(nodes, bits, base, constant);
}

/* Signs move out of a product, and the hardware divides by multiplying with the reciprocal. */
OUT_OF_LINE static uint32_t float_product(struct nodes *nodes, unsigned bits, uint32_t a,
                                          uint32_t b)
{
    uint32_t factors[2] = {a, b}, product = NO_NODE;
    bool negative = false;
    for (unsigned i = 0; i < 2; i++) {
        uint32_t inner = operand_of(nodes, factors[i], SpvOpFNegate);
        factors[i] = inner ? inner : factors[i];
        negative ^= inner != NO_NODE;
    }
    for (unsigned i = 0; i < 2 && !product; i++) {
        uint64_t value;
        uint32_t dividend = operand_of(nodes, factors[i], SpvOpFDiv);
        if (is_constant(nodes, factors[i], &value) &&
            number_magnitude(value, bits) == float_one(bits)) {
            product = factors[!i];
            negative ^= value != float_one(bits);
        } else if (dividend && is_constant(nodes, dividend, &value) && value == float_one(bits)) {
            product = written(nodes, SpvOpFDiv, bits, factors[!i],
                              node_at(nodes, factors[i])->operand[1]);
        }
    }
    if (!product)
        product = commutative(nodes, computation(SpvOpFMul, bits, bits), factors[0], factors[1]);
    return negative ? negated(nodes, SpvOpFNegate, bits, product) : product;
}

/* A negated term is subtracted. */
static uint32_t float_sum(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    if (a == b)
        return float_product(nodes, bits, a, node_constant(nodes, number_from_double(2, bits)));
    uint32_t minus_a = operand_of(nodes, a, SpvOpFNegate);
    uint32_t minus_b = operand_of(nodes, b, SpvOpFNegate);
    if (minus_a > minus_b)
        return written(nodes, SpvOpFSub, bits, b, minus_a);
    return minus_b ? written(nodes, SpvOpFSub, bits, a, minus_b)
                   : commutative(nodes, computation(SpvOpFAdd, bits, bits), a, b);
}

static uint32_t float_difference(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    if (node_at(nodes, b)->kind == NODE_CONSTANT || operand_of(nodes, a, SpvOpFNegate) ||
        operand_of(nodes, b, SpvOpFNegate))
        return float_sum(nodes, bits, a, negated(nodes, SpvOpFNegate, bits, b));
    return written(nodes, SpvOpFSub, bits, a, b);
}

/* Not exact, but it is what a driver makes of a division by a constant. */
static uint32_t float_quotient(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    uint64_t value;
    if (!is_constant(nodes, b, &value) || number_to_double(value, bits) == 0)
        return written(nodes, SpvOpFDiv, bits, a, b);
    value = number_from_double(1 / number_to_double(value, bits), bits);
    return float_product(nodes, bits, a, node_constant(nodes, value));
}

/* Not exact either, but a driver fuses and splits as it likes. */
static uint32_t multiply_add(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t product = float_product(nodes, bits, a, b);
    if (specials_of(node_at(nodes, c), bits) & FLOAT_ZERO)
        return product;
    return float_sum(nodes, bits, product, c);
}

static uint32_t canonical(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c)
{
    unsigned bits = what.bits, traits = what.precise ? 0 : op_rules[what.op].traits;
    uint64_t value;
    switch (what.precise ? SpvOpNop : what.op) {
    case SpvOpNot:
    case SpvOpSNegate:
    case SpvOpFNegate:
        return negated(nodes, what.op, bits, a);
    case SpvOpIAdd:
        return integer_sum(nodes, bits, a, b);
    case SpvOpISub:
        return integer_sum(nodes, bits, a, negated(nodes, SpvOpSNegate, bits, b));
    case SpvOpIMul:
        if (is_constant(nodes, a, &value))
            return scaled(nodes, bits, b, value);
        if (is_constant(nodes, b, &value))
            return scaled(nodes, bits, a, value);
        break;
    case SpvOpShiftLeftLogical:
        if (is_constant(nodes, b, &value) && value < bits)
            return scaled(nodes, bits, a, UINT64_C(1) << value);
        break;
    case SpvOpFAdd:
        return float_sum(nodes, bits, a, b);
    case SpvOpFSub:
        return float_difference(nodes, bits, a, b);
    case SpvOpFMul:
        return float_product(nodes, bits, a, b);
    case SpvOpFDiv:
        return float_quotient(nodes, bits, a, b);
    case GLSL_OP(Fma):
        return multiply_add(nodes, bits, a, b, c);
    default:
        break;
    }
    if (!(traits & COMMUTES))
        return node_over(nodes, what, a, b, c);
    return traits & EXACT && a == b ? a : commutative(nodes, what, a, b);
}

uint32_t node_simplify(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c)
{
    const struct node *all = nodes->all.at;
    union head any = {.header = all[a].header | all[b].header | all[c].header};
    uint64_t result;
    bool folds =
        node_has_value(&all[a]) && (!b || node_has_value(&all[b])) &&
        (!c || node_has_value(&all[c])) &&
        fold_in_modes(&nodes->module->floats, &(struct node){.header = what.header},
                      (uint64_t[]){node_value(&all[a]), node_value(&all[b]), node_value(&all[c])},
                      &result);
    if (folds && !any.from_spec)
        return node_constant(nodes, result);
    uint32_t same = any.special ? apply_identity(nodes, what, (uint32_t[]){a, b, c}) : NO_NODE;
    if (same || folds)
        return same ? same : node_spec(nodes, result, node_over(nodes, what, a, b, c));
    return canonical(nodes, what, a, b, c);
}

uint32_t node_binary(struct nodes *nodes, uint32_t op, unsigned bits, uint32_t a, uint32_t b)
{
    return node_compute(nodes, computation(op, bits, bits), a, b, NO_NODE);
}

uint32_t node_equals(struct nodes *nodes, uint32_t node, unsigned bits, uint64_t value)
{
    return node_compute(nodes, computation(SpvOpIEqual, 1, bits), node, node_constant(nodes, value),
                        NO_NODE);
}

uint32_t node_select(struct nodes *nodes, uint32_t condition, uint32_t yes, uint32_t no)
{
    uint32_t opposite = operand_of(nodes, condition, SpvOpNot);
    uint32_t if_true = opposite ? no : yes, if_false = opposite ? yes : no;
    condition = opposite ? opposite : condition;
    /* `a && b` and `a || b`, written with a branch. */
    yes = if_true == condition ? ONE_NODE : if_true;
    no = if_false == condition ? ZERO_NODE : if_false;
    yes = operand_of(nodes, yes, SpvOpNot) == condition ? ZERO_NODE : yes;
    no = operand_of(nodes, no, SpvOpNot) == condition ? ONE_NODE : no;

    const struct node *test = node_at(nodes, condition);
    uint32_t chosen = node_value(test) ? yes : no;
    if (test->kind == NODE_CONSTANT || node_common(nodes, yes, no))
        return test->kind == NODE_CONSTANT ? chosen : node_common(nodes, yes, no);
    bool is_specialized = test->kind == NODE_SPEC && node_has_value(node_at(nodes, yes)) &&
                          node_has_value(node_at(nodes, no));
    uint32_t node = node_over(nodes, (union head){.kind = NODE_SELECT}, condition, yes, no);
    return is_specialized ? node_spec(nodes, node_value(node_at(nodes, chosen)), node) : node;
}
