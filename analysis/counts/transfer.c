/*
 * Where SPIR-V leaves a result open, AMD's hardware decides: min and max prefer a number to NaN, a
 * conversion to a 32-bit integer saturates and turns NaN into 0, and a shift takes its count modulo
 * the width.
 */
#include "analysis/counts/transfer.h"

#include <math.h>

#include "support/number.h"
#include "support/reals.h"

/* For a function that never falls. */
static struct interval apply(double (*function)(double), struct interval x)
{
    return (struct interval){function(x.low), function(x.high), x.may_be_nan};
}

static struct interval minimum(struct interval a, struct interval b)
{
    double high = smaller(a.high, b.high);
    high = a.may_be_nan ? larger(high, b.high) : high;
    high = b.may_be_nan ? larger(high, a.high) : high;
    return (struct interval){smaller(a.low, b.low), high, a.may_be_nan && b.may_be_nan};
}

static struct interval maximum(struct interval a, struct interval b)
{
    return interval_negate(minimum(interval_negate(a), interval_negate(b)));
}

static struct interval magnitude(struct interval x)
{
    return (struct interval){larger(0, larger(x.low, -x.high)), larger(-x.low, x.high),
                             x.may_be_nan};
}

/* Integers */

static struct interval shift_factor(struct interval count, unsigned bits)
{
    struct interval valid = interval_of(0, bits - 1);
    return apply(power_of_two, interval_contains(valid, count) ? count : valid);
}

static struct interval remainder_of(const struct node *node, struct interval a, struct interval b)
{
    if (a.low >= 0 && a.high < b.low)
        return a;
    if (node->op == SpvOpSMod && a.low < 0)
        return interval_of(0, b.high - 1);
    return interval_of(larger(smaller(a.low, 0), 1 - b.high),
                       smaller(larger(a.high, 0), b.high - 1));
}

/* Of an or, or an exclusive or. */
static double highest_with_bits_of(struct interval a, struct interval b)
{
    double power = 1;
    while (power <= a.high || power <= b.high)
        power *= 2;
    return smaller(power - 1, a.high + b.high);
}

static struct interval bit_field(const struct node *node, struct interval count)
{
    double size = power_of_two(smaller(count.high, node->bits));
    return node->op == SpvOpBitFieldUExtract
               ? interval_of(0, size - 1)
               : interval_of(-round_up(size / 2), round_up(size / 2) - 1);
}

static struct interval to_integer(const struct node *node, struct interval x)
{
    struct number_type type = {node->op == SpvOpConvertFToS ? ORDER_SIGNED : ORDER_UNSIGNED,
                               node->bits};
    struct interval whole = interval_whole(type);
    struct interval result = interval_of(round_to_zero(x.low), round_to_zero(x.high));
    if (node->bits != 32 && (x.may_be_nan || !interval_contains(whole, result)))
        return whole;
    result = minimum(maximum(result, interval_of(whole.low, whole.low)),
                     interval_of(whole.high, whole.high));
    return x.may_be_nan ? interval_hull(result, interval_of(0, 0), type) : result;
}

/* Floats */

/* The least whole number from 0 to `most` at which the function reaches `x`; else infinity. */
static double inverse_up(double (*function)(double), double x, unsigned most)
{
    unsigned low = 0, high = most;
    if (function(most) < x)
        return INFINITY;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (function(middle) < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double square(double x)
{
    return x * x;
}

/* GPUs only approximate these, so the ends are the whole numbers around the result. */
static struct interval power_or_root(const struct node *node, struct interval x)
{
    enum { MOST_EXPONENT = 64, MOST_ROOT = 1 << 16 };
    if (node->op == GLSL_OP(Exp2))
        return (struct interval){x.low < 0 ? 0 : power_of_two(round_down(x.low)),
                                 x.high > MOST_EXPONENT ? INFINITY
                                                        : power_of_two(round_up(larger(x.high, 0))),
                                 x.may_be_nan};
    if (node->op == GLSL_OP(Log2))
        return (struct interval){x.low < 1 ? -INFINITY : 0,
                                 inverse_up(power_of_two, x.high, MOST_EXPONENT),
                                 x.may_be_nan || x.low < 0};
    return (struct interval){0, inverse_up(square, x.high, MOST_ROOT), x.may_be_nan || x.low < 0};
}

/* The driver may round the product, or not. */
static struct interval multiply_add(const struct interval in[3], struct number_type type)
{
    return interval_hull(interval_add(interval_product(in[0], in[1]), in[2], type),
                         interval_add(interval_multiply(in[0], in[1], type), in[2], type), type);
}

/* Its roundings can take it a little past either end. */
static struct interval mix(const struct interval in[3], struct number_type type)
{
    struct interval ends = interval_hull(in[0], in[1], type);
    if (!interval_is_finite(ends) || !interval_contains(interval_of(0, 1), in[2]))
        return interval_whole(type);
    double error = magnitude(ends).high * (type.bits == 16 ? 0x1p-8 : 0x1p-21);
    return interval_of(ends.low - error, ends.high + error);
}

/* Operations */

enum reading { NOT_FOLLOWED, MODULAR, AS_SIGNED, AS_UNSIGNED, AS_FLOAT };

/* clang-format off */
static enum reading reading_of(uint32_t op)
{
    switch (op) {
    case SpvOpIAdd: case SpvOpISub: case SpvOpIMul: case SpvOpSNegate: case SpvOpNot:
    case SpvOpLogicalNot: case SpvOpShiftLeftLogical:
        return MODULAR;
    case SpvOpSConvert: case SpvOpConvertSToF: case SpvOpSDiv: case SpvOpSRem: case SpvOpSMod:
    case SpvOpShiftRightArithmetic: case GLSL_OP(SAbs): case GLSL_OP(SSign): case GLSL_OP(SMin):
    case GLSL_OP(SMax): case GLSL_OP(SClamp):
        return AS_SIGNED;
    case SpvOpUConvert: case SpvOpConvertUToF: case SpvOpUDiv: case SpvOpUMod: case SpvOpLogicalAnd:
    case SpvOpLogicalOr: case SpvOpShiftRightLogical: case SpvOpBitwiseAnd: case SpvOpBitwiseOr:
    case SpvOpBitwiseXor: case SpvOpBitFieldUExtract: case SpvOpBitFieldSExtract:
    case SpvOpBitCount: case GLSL_OP(FindILsb): case GLSL_OP(FindSMsb): case GLSL_OP(FindUMsb):
    case GLSL_OP(UMin): case GLSL_OP(UMax): case GLSL_OP(UClamp):
        return AS_UNSIGNED;
    case SpvOpConvertFToS: case SpvOpConvertFToU: case SpvOpFConvert: case SpvOpFNegate:
    case SpvOpFAdd: case SpvOpFSub: case SpvOpFMul: case SpvOpFDiv: case GLSL_OP(Fma):
    case GLSL_OP(FMix): case GLSL_OP(FAbs): case GLSL_OP(FSign): case GLSL_OP(FMin):
    case GLSL_OP(FMax): case GLSL_OP(FClamp): case GLSL_OP(NMin): case GLSL_OP(NMax):
    case GLSL_OP(NClamp): case GLSL_OP(Floor): case GLSL_OP(Ceil): case GLSL_OP(Trunc):
    case GLSL_OP(Round): case GLSL_OP(RoundEven): case GLSL_OP(Fract): case GLSL_OP(Step):
    case GLSL_OP(SmoothStep): case GLSL_OP(Sin): case GLSL_OP(Cos): case GLSL_OP(Sqrt):
    case GLSL_OP(Exp2): case GLSL_OP(Log2):
        return AS_FLOAT;
    default:
        return NOT_FOLLOWED;
    }
}
/* clang-format on */

bool transfer_operand_type(const struct node *node, struct number_type result,
                           struct number_type *operand)
{
    enum reading reading = reading_of(node->op);
    bool changes_kind = node->op >= SpvOpConvertFToU && node->op <= SpvOpConvertUToF;
    bool gives_float = (reading == AS_FLOAT) != changes_kind;
    if (!reading || node->bits != result.bits || gives_float != (result.order == ORDER_FLOAT))
        return false;
    const enum order orders[] = {[MODULAR] = result.order,
                                 [AS_SIGNED] = ORDER_SIGNED,
                                 [AS_UNSIGNED] = ORDER_UNSIGNED,
                                 [AS_FLOAT] = ORDER_FLOAT};
    *operand = (struct number_type){orders[reading], node->input_bits};
    return true;
}

static struct interval compute_integer(const struct node *node, struct number_type type,
                                       const struct interval in[3])
{
    struct interval a = in[0], b = in[1];
    switch (node->op) {
    case SpvOpNot:
    case SpvOpLogicalNot:
        return interval_of(-a.high - 1, -a.low - 1);
    case SpvOpShiftLeftLogical:
        return interval_product(a, shift_factor(b, node->bits));
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return apply(round_down, interval_quotient(a, shift_factor(b, node->bits)));
    case SpvOpSDiv:
    case SpvOpUDiv:
        return interval_has_exact_ends(a) ? apply(round_to_zero, interval_quotient(a, b))
                                          : interval_whole(type);
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpUMod:
        return b.low > 0 ? remainder_of(node, a, b) : interval_whole(type);
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd:
        return interval_of(0, smaller(a.high, b.high));
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr:
        return interval_of(larger(a.low, b.low), highest_with_bits_of(a, b));
    case SpvOpBitwiseXor:
        return interval_of(0, highest_with_bits_of(a, b));
    case SpvOpBitFieldUExtract:
    case SpvOpBitFieldSExtract:
        return bit_field(node, in[2]);
    case SpvOpBitCount:
        return interval_of(0, node->input_bits);
    case GLSL_OP(FindILsb):
    case GLSL_OP(FindSMsb):
    case GLSL_OP(FindUMsb):
        return interval_of(-1,
                           smaller(inverse_up(power_of_two, a.high + 1, 64), node->input_bits) - 1);
    case GLSL_OP(SSign):
        return interval_of(-(a.low < 0), a.high > 0);
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
        return to_integer(node, a);
    default:
        return interval_whole(type);
    }
}

static struct interval compute_float(const struct node *node, struct number_type type,
                                     const struct interval in[3])
{
    struct interval a = in[0], b = in[1];
    switch (node->op) {
    case SpvOpFDiv:
        return interval_quotient(a, b);
    case GLSL_OP(Fma):
        return multiply_add(in, type);
    case GLSL_OP(FMix):
        return mix(in, type);
    case GLSL_OP(Floor):
        return apply(round_down, a);
    case GLSL_OP(Ceil):
        return apply(round_up, a);
    case GLSL_OP(Trunc):
        return apply(round_to_zero, a);
    case GLSL_OP(Round):
    case GLSL_OP(RoundEven):
        return (struct interval){round_up(a.low - 0.5), round_down(a.high + 0.5), a.may_be_nan};
    case GLSL_OP(Fract):
        return (struct interval){0, 1, !interval_is_finite(a)};
    case GLSL_OP(Step):
    case GLSL_OP(SmoothStep):
        return interval_of(0, 1);
    case GLSL_OP(FSign):
    case GLSL_OP(Sin):
    case GLSL_OP(Cos):
        return (struct interval){-1, 1, !interval_is_finite(a)};
    case GLSL_OP(Sqrt):
    case GLSL_OP(Exp2):
    case GLSL_OP(Log2):
        return power_or_root(node, a);
    default:
        return interval_whole(type);
    }
}

/* Single integers give a single result, even through the bit operations. */
static bool fold_points(const struct node *node, struct number_type type,
                        const struct interval in[3], uint64_t *result)
{
    uint64_t values[3] = {0};
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        if (type.order == ORDER_FLOAT || !interval_is_point(in[i]) ||
            !interval_has_exact_ends(in[i]))
            return false;
        values[i] = (uint64_t)(int64_t)in[i].low & number_mask(type.bits);
    }
    return node->operand[0] && fold(node, values, result);
}

struct interval transfer(const struct node *node, struct number_type result,
                         const struct interval operands[3])
{
    struct number_type type = result;
    struct interval in[3];
    transfer_operand_type(node, result, &type);
    for (unsigned i = 0; i < 3; i++)
        in[i] = reading_of(node->op) == MODULAR ? operands[i] : interval_within(operands[i], type);
    uint64_t value;
    if (fold_points(node, type, in, &value))
        return interval_constant(value, result);
    switch (node->op) {
    case SpvOpIAdd:
    case SpvOpFAdd:
        return interval_add(in[0], in[1], result);
    case SpvOpISub:
    case SpvOpFSub:
        return interval_add(in[0], interval_negate(in[1]), result);
    case SpvOpIMul:
    case SpvOpFMul:
        return interval_multiply(in[0], in[1], result);
    case SpvOpSNegate:
    case SpvOpFNegate:
        return interval_round(interval_negate(in[0]), result);
    case GLSL_OP(SAbs):
    case GLSL_OP(FAbs):
        return interval_round(magnitude(in[0]), result);
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpFConvert:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        return interval_round(in[0], result);
    case GLSL_OP(SMin):
    case GLSL_OP(UMin):
    case GLSL_OP(FMin):
    case GLSL_OP(NMin):
        return minimum(in[0], in[1]);
    case GLSL_OP(SMax):
    case GLSL_OP(UMax):
    case GLSL_OP(FMax):
    case GLSL_OP(NMax):
        return maximum(in[0], in[1]);
    case GLSL_OP(SClamp):
    case GLSL_OP(UClamp):
    case GLSL_OP(FClamp):
    case GLSL_OP(NClamp):
        return minimum(maximum(in[0], in[1]), in[2]);
    default:
        return interval_round(result.order == ORDER_FLOAT ? compute_float(node, result, in)
                                                          : compute_integer(node, result, in),
                              result);
    }
}
