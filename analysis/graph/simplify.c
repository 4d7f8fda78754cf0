/* What a new node becomes: a constant, one of its operands, or its formula's canonical form. */
#include "analysis/graph/fold.h"
#include "analysis/graph/nodes.h"
#include "support/number.h"

/* Identities */

enum special { NO_SPECIAL, ZERO, ONE, ALL_ONES, FLOAT_ZERO, FLOAT_ONE };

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

bool op_assumes_finite(uint32_t op)
{
    return identities[op][0].is >= FLOAT_ZERO;
}

static uint64_t sign_bit(unsigned bits)
{
    return number_mask(bits) ^ number_mask(bits) >> 1;
}

static uint64_t float_one(unsigned bits)
{
    return bits == 16 ? 0x3c00 : bits == 32 ? 0x3f800000 : 0x3ff0000000000000;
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
    case FLOAT_ZERO:
        return !(value & ~sign_bit(bits));
    default:
        return value == float_one(bits);
    }
}

/* NO_NODE if none applies. */
static uint32_t apply_identity(const struct nodes *nodes, const struct node *node)
{
    const struct identity *row = identities[node->op];
    for (unsigned i = 0; i < MAX_IDENTITIES && row[i].is; i++) {
        const struct node *when = node_at(nodes, node->operand[row[i].when]);
        if (when->kind == NODE_CONSTANT && is_special(node_value(when), node->bits, row[i].is))
            return node->operand[row[i].gives];
    }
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

static uint32_t binary(struct nodes *nodes, uint32_t op, unsigned bits, uint32_t a, uint32_t b)
{
    return node_over(nodes, computation(op, bits, bits), a, b, NO_NODE);
}

static uint32_t commutative(struct nodes *nodes, struct node what, uint32_t a, uint32_t b)
{
    return node_over(nodes, what, a < b ? a : b, a < b ? b : a, NO_NODE);
}

static uint32_t negated(struct nodes *nodes, uint32_t negate, unsigned bits, uint32_t a)
{
    uint64_t value;
    if (is_constant(nodes, a, &value))
        return node_constant(nodes, negate == SpvOpFNegate ? value ^ sign_bit(bits)
                                                           : -value & number_mask(bits));
    uint32_t inner = operand_of(nodes, a, negate);
    return inner ? inner : binary(nodes, negate, bits, a, NO_NODE);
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
    a = node_split_sum(nodes, a, &added_to_a);
    b = node_split_sum(nodes, b, &added_to_b);
    uint64_t added = (added_to_a + added_to_b) & number_mask(bits);
    uint32_t base = a && b ? commutative(nodes, computation(SpvOpIAdd, bits, bits), a, b) : a | b;
    if (!base || !added)
        return base ? base : node_constant(nodes, added);
    return binary(nodes, SpvOpIAdd, bits, base, node_constant(nodes, added));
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
        base = binary(nodes, SpvOpIMul, bits, base, node_constant(nodes, factor));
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
            (value & ~sign_bit(bits)) == float_one(bits)) {
            product = factors[!i];
            negative ^= value != float_one(bits);
        } else if (dividend && is_constant(nodes, dividend, &value) && value == float_one(bits)) {
            product =
                binary(nodes, SpvOpFDiv, bits, factors[!i], node_at(nodes, factors[i])->operand[1]);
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
    uint32_t minus_a = operand_of(nodes, a, SpvOpFNegate),
             minus_b = operand_of(nodes, b, SpvOpFNegate);
    if (minus_a > minus_b)
        return binary(nodes, SpvOpFSub, bits, b, minus_a);
    return minus_b ? binary(nodes, SpvOpFSub, bits, a, minus_b)
                   : commutative(nodes, computation(SpvOpFAdd, bits, bits), a, b);
}

static uint32_t float_difference(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    if (node_at(nodes, b)->kind == NODE_CONSTANT || operand_of(nodes, a, SpvOpFNegate) ||
        operand_of(nodes, b, SpvOpFNegate))
        return float_sum(nodes, bits, a, negated(nodes, SpvOpFNegate, bits, b));
    return binary(nodes, SpvOpFSub, bits, a, b);
}

/* Not exact, but it is what a driver makes of a division by a constant. */
static uint32_t float_quotient(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b)
{
    uint64_t value;
    if (!is_constant(nodes, b, &value) || number_to_double(value, bits) == 0)
        return binary(nodes, SpvOpFDiv, bits, a, b);
    value = number_from_double(1 / number_to_double(value, bits), bits);
    return float_product(nodes, bits, a, node_constant(nodes, value));
}

/* Not exact either, but a driver fuses and splits as it likes. */
static uint32_t multiply_add(struct nodes *nodes, unsigned bits, uint32_t a, uint32_t b, uint32_t c)
{
    uint64_t addend;
    uint32_t product = float_product(nodes, bits, a, b);
    if (is_constant(nodes, c, &addend) && is_special(addend, bits, FLOAT_ZERO))
        return product;
    return float_sum(nodes, bits, product, c);
}

OUT_OF_LINE static uint32_t canonical(struct nodes *nodes, struct node what, uint32_t a, uint32_t b,
                                      uint32_t c)
{
    uint32_t inner;
    unsigned bits = what.bits;
    uint64_t value;
    switch (what.precise ? SpvOpNop : what.op) {
    case SpvOpLogicalNot:
        inner = operand_of(nodes, a, SpvOpLogicalNot);
        return inner ? inner : binary(nodes, SpvOpLogicalNot, bits, a, NO_NODE);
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
        return is_constant(nodes, b, &value) ? scaled(nodes, bits, a, value)
                                             : commutative(nodes, what, a, b);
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
    case SpvOpBitwiseXor:
        return commutative(nodes, what, a, b);
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case GLSL_OP(FMin):
    case GLSL_OP(FMax):
    case GLSL_OP(SMin):
    case GLSL_OP(SMax):
    case GLSL_OP(UMin):
    case GLSL_OP(UMax):
        return a == b ? a : commutative(nodes, what, a, b);
    default:
        break;
    }
    return node_over(nodes, what, a, b, c);
}

OUT_OF_LINE static uint32_t fold_constants(struct nodes *nodes, struct node what, uint32_t a,
                                           uint32_t b, uint32_t c)
{
    const struct node *all = nodes->all.at, node = {.header = what.header, .operand = {a, b, c}};
    uint64_t values[3] = {node_value(&all[a]), node_value(&all[b]), node_value(&all[c])}, result;
    bool folds = node_has_value(&all[a]) && (!b || node_has_value(&all[b])) &&
                 (!c || node_has_value(&all[c])) &&
                 fold_in_modes(&nodes->module->floats, &node, values, &result);
    if (folds && !(struct node){.header = inherited_flags(nodes, a, b, c)}.from_spec)
        return node_constant(nodes, result);
    uint32_t same = what.precise ? NO_NODE : apply_identity(nodes, &node);
    if (same)
        return same;
    return folds ? node_spec(nodes, result, node_over(nodes, what, a, b, c))
                 : canonical(nodes, what, a, b, c);
}

/* Whether no fold or rewrite starts from such an operand. Most are so. */
static bool is_inert(const struct node *node)
{
    return !node_has_value(node) && node->op != SpvOpFNegate && node->op != SpvOpFDiv;
}

uint32_t node_compute(struct nodes *nodes, struct node what, uint32_t a, uint32_t b, uint32_t c)
{
    const struct node *all = nodes->all.at;
    if ((what.op == SpvOpFAdd || what.op == SpvOpFMul) && !what.precise && a != b &&
        is_inert(&all[a]) && is_inert(&all[b]))
        return commutative(nodes, what, a, b);
    return node_has_value(&all[a]) || node_has_value(&all[b]) || node_has_value(&all[c])
               ? fold_constants(nodes, what, a, b, c)
               : canonical(nodes, what, a, b, c);
}

uint32_t node_equals(struct nodes *nodes, uint32_t node, unsigned bits, uint64_t value)
{
    return node_compute(nodes, computation(SpvOpIEqual, 1, bits), node, node_constant(nodes, value),
                        NO_NODE);
}

uint32_t node_select(struct nodes *nodes, uint32_t condition, uint32_t yes, uint32_t no)
{
    uint32_t opposite = operand_of(nodes, condition, SpvOpLogicalNot);
    struct node select = {.kind = NODE_SELECT, .select = {condition, yes, no}};
    if (opposite)
        select = (struct node){.kind = NODE_SELECT, .select = {opposite, no, yes}};
    /* `a && b` and `a || b`, written with a branch. */
    condition = select.select.condition;
    yes = select.select.if_true == condition ? ONE_NODE : select.select.if_true;
    no = select.select.if_false == condition ? ZERO_NODE : select.select.if_false;
    yes = operand_of(nodes, yes, SpvOpLogicalNot) == condition ? ZERO_NODE : yes;
    no = operand_of(nodes, no, SpvOpLogicalNot) == condition ? ONE_NODE : no;

    const struct node *test = node_at(nodes, condition);
    uint32_t chosen = node_value(test) ? yes : no;
    if (test->kind == NODE_CONSTANT || yes == no)
        return chosen;
    bool is_specialized = test->kind == NODE_SPEC && node_has_value(node_at(nodes, yes)) &&
                          node_has_value(node_at(nodes, no));
    uint32_t node = node_over(nodes, select, condition, yes, no);
    return is_specialized ? node_spec(nodes, node_value(node_at(nodes, chosen)), node) : node;
}
