/*
 * The ends are doubles, which hold every float, and integers up to 2^53. Where SPIR-V leaves a
 * result open, AMD's hardware decides: min and max prefer a number to NaN, a conversion to a 32-bit
 * integer saturates and turns NaN into 0, and a shift takes its count modulo the width.
 */
#include "analysis/loops/interval.h"

#include <math.h>

#include "support/number.h"

#define EXACT_INTEGERS 0x1p53

static double smaller(double a, double b)
{
    return b < a ? b : a;
}

static double larger(double a, double b)
{
    return b > a ? b : a;
}

/* The libraries do not link libm. */
static double round_to_zero(double x)
{
    return x > -EXACT_INTEGERS && x < EXACT_INTEGERS ? (double)(int64_t)x : x;
}

static double round_down(double x)
{
    return round_to_zero(x) - (round_to_zero(x) > x);
}

static double round_up(double x)
{
    return -round_down(-x);
}

/* For a whole exponent from 0 to 64. */
static double power_of_two(double exponent)
{
    return exponent < 64 ? (double)(UINT64_C(1) << (unsigned)exponent) : 0x1p64;
}

static bool is_finite(struct interval x)
{
    return isfinite(x.low) && isfinite(x.high) && !x.may_be_nan;
}

static bool has_exact_ends(struct interval x)
{
    return x.low > -EXACT_INTEGERS && x.high < EXACT_INTEGERS;
}

struct interval interval_whole(struct number_type type)
{
    if (type.order == ORDER_FLOAT)
        return (struct interval){-INFINITY, INFINITY, true};
    double size = power_of_two(type.bits), low = type.order == ORDER_SIGNED ? -size / 2 : 0;
    return interval_of(low, low + size - 1);
}

/* Moves an integer's ends inside the type, if they fit there. */
static struct interval wrapped(struct interval x, struct number_type type)
{
    struct interval whole = interval_whole(type);
    if (interval_contains(whole, x))
        return x;
    if (!has_exact_ends(x))
        return whole;
    double size = power_of_two(type.bits), shift = round_down((x.low - whole.low) / size) * size;
    struct interval moved = interval_of(x.low - shift, x.high - shift);
    return has_exact_ends(moved) && interval_contains(whole, moved) ? moved : x;
}

struct interval interval_within(struct interval x, struct number_type type)
{
    x = wrapped(x, type);
    return interval_contains(interval_whole(type), x) ? x : interval_whole(type);
}

/* The result of an operation, from the ends that it has in doubles. Rounding keeps their order. */
static struct interval rounded(struct interval x, struct number_type type)
{
    if (isnan(x.low) || isnan(x.high))
        return interval_whole(type);
    if (type.order != ORDER_FLOAT)
        return has_exact_ends(x) ? wrapped(x, type) : interval_whole(type);
    x.low = number_to_double(number_from_double(x.low, type.bits), type.bits);
    x.high = number_to_double(number_from_double(x.high, type.bits), type.bits);
    return x;
}

struct interval interval_constant(uint64_t value, struct number_type type)
{
    value &= number_mask(type.bits);
    double x = type.order == ORDER_FLOAT ? number_to_double(value, type.bits)
                                         : (double)number_signed(value, type.bits);
    return rounded(interval_of(x, x), type);
}

struct interval interval_hull(struct interval a, struct interval b, struct number_type type)
{
    a = wrapped(a, type);
    b = wrapped(b, type);
    return (struct interval){smaller(a.low, b.low), larger(a.high, b.high),
                             a.may_be_nan || b.may_be_nan};
}

struct interval interval_add(struct interval a, struct interval b, struct number_type type)
{
    if (type.order != ORDER_FLOAT && !(has_exact_ends(a) && has_exact_ends(b)))
        return interval_whole(type);
    return rounded(
        (struct interval){a.low + b.low, a.high + b.high, !is_finite(a) || !is_finite(b)}, type);
}

static struct interval around_corners(const double corners[4], struct interval a, struct interval b)
{
    struct interval all = {corners[0], corners[0], !is_finite(a) || !is_finite(b)};
    for (unsigned i = 0; i < 4; i++) {
        if (isnan(corners[i]))
            return (struct interval){-INFINITY, INFINITY, true};
        all.low = smaller(all.low, corners[i]);
        all.high = larger(all.high, corners[i]);
    }
    return all;
}

static struct interval product(struct interval a, struct interval b)
{
    return around_corners(
        (double[]){a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}, a, b);
}

static struct interval quotient(struct interval a, struct interval b)
{
    if (b.low <= 0 && b.high >= 0)
        return (struct interval){-INFINITY, INFINITY, true};
    return around_corners(
        (double[]){a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high}, a, b);
}

struct interval interval_multiply(struct interval a, struct interval b, struct number_type type)
{
    return rounded(product(a, b), type);
}

struct interval interval_restrict(struct interval x, unsigned relations, struct interval other,
                                  struct number_type type)
{
    struct interval part = interval_within(x, type);
    other = interval_within(other, type);
    if (relations & IF_UNORDERED && other.may_be_nan)
        return x;
    bool is_strict = type.order != ORDER_FLOAT && !(relations & IF_EQUAL);
    if (!(relations & IF_GREATER))
        part.high = smaller(part.high, other.high - is_strict);
    if (!(relations & IF_LESS))
        part.low = larger(part.low, other.low + is_strict);
    if (is_strict && other.low == other.high) {
        part.low += part.low == other.low;
        part.high -= part.high == other.low;
    }
    part.may_be_nan &= (relations & IF_UNORDERED) != 0;
    bool is_better = type.order == ORDER_FLOAT || interval_width(part) <= interval_width(x);
    return part.low <= part.high && is_better ? part : x;
}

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
    return interval_hull(interval_add(product(in[0], in[1]), in[2], type),
                         interval_add(interval_multiply(in[0], in[1], type), in[2], type), type);
}

/* Its roundings can take it a little past either end. */
static struct interval mix(const struct interval in[3], struct number_type type)
{
    struct interval ends = interval_hull(in[0], in[1], type);
    if (!is_finite(ends) || !interval_contains(interval_of(0, 1), in[2]))
        return interval_whole(type);
    double error = magnitude(ends).high * (type.bits == 16 ? 0x1p-8 : 0x1p-21);
    return interval_of(ends.low - error, ends.high + error);
}

/* Operations */

enum reading { NOT_FOLLOWED, MODULAR, AS_SIGNED, AS_UNSIGNED, AS_FLOAT };

static const struct {
    uint8_t operands; /* enum reading */
    bool gives_float;
} operations[OP_GLSL + GLSLstd450Count] = {
    [SpvOpIAdd] = {MODULAR, false},
    [SpvOpISub] = {MODULAR, false},
    [SpvOpIMul] = {MODULAR, false},
    [SpvOpSNegate] = {MODULAR, false},
    [SpvOpNot] = {MODULAR, false},
    [SpvOpShiftLeftLogical] = {MODULAR, false},
    [SpvOpSConvert] = {AS_SIGNED, false},
    [SpvOpSDiv] = {AS_SIGNED, false},
    [SpvOpSRem] = {AS_SIGNED, false},
    [SpvOpSMod] = {AS_SIGNED, false},
    [SpvOpShiftRightArithmetic] = {AS_SIGNED, false},
    [GLSL_OP(SAbs)] = {AS_SIGNED, false},
    [GLSL_OP(SSign)] = {AS_SIGNED, false},
    [GLSL_OP(SMin)] = {AS_SIGNED, false},
    [GLSL_OP(SMax)] = {AS_SIGNED, false},
    [GLSL_OP(SClamp)] = {AS_SIGNED, false},
    [SpvOpUConvert] = {AS_UNSIGNED, false},
    [SpvOpUDiv] = {AS_UNSIGNED, false},
    [SpvOpUMod] = {AS_UNSIGNED, false},
    [SpvOpShiftRightLogical] = {AS_UNSIGNED, false},
    [SpvOpBitwiseAnd] = {AS_UNSIGNED, false},
    [SpvOpBitwiseOr] = {AS_UNSIGNED, false},
    [SpvOpBitwiseXor] = {AS_UNSIGNED, false},
    [SpvOpBitFieldUExtract] = {AS_UNSIGNED, false},
    [SpvOpBitFieldSExtract] = {AS_UNSIGNED, false},
    [SpvOpBitCount] = {AS_UNSIGNED, false},
    [GLSL_OP(FindILsb)] = {AS_UNSIGNED, false},
    [GLSL_OP(FindSMsb)] = {AS_UNSIGNED, false},
    [GLSL_OP(FindUMsb)] = {AS_UNSIGNED, false},
    [GLSL_OP(UMin)] = {AS_UNSIGNED, false},
    [GLSL_OP(UMax)] = {AS_UNSIGNED, false},
    [GLSL_OP(UClamp)] = {AS_UNSIGNED, false},
    [SpvOpConvertFToS] = {AS_FLOAT, false},
    [SpvOpConvertFToU] = {AS_FLOAT, false},
    [SpvOpConvertSToF] = {AS_SIGNED, true},
    [SpvOpConvertUToF] = {AS_UNSIGNED, true},
    [SpvOpFConvert] = {AS_FLOAT, true},
    [SpvOpFNegate] = {AS_FLOAT, true},
    [SpvOpFAdd] = {AS_FLOAT, true},
    [SpvOpFSub] = {AS_FLOAT, true},
    [SpvOpFMul] = {AS_FLOAT, true},
    [SpvOpFDiv] = {AS_FLOAT, true},
    [GLSL_OP(Fma)] = {AS_FLOAT, true},
    [GLSL_OP(FMix)] = {AS_FLOAT, true},
    [GLSL_OP(FAbs)] = {AS_FLOAT, true},
    [GLSL_OP(FSign)] = {AS_FLOAT, true},
    [GLSL_OP(FMin)] = {AS_FLOAT, true},
    [GLSL_OP(FMax)] = {AS_FLOAT, true},
    [GLSL_OP(FClamp)] = {AS_FLOAT, true},
    [GLSL_OP(NMin)] = {AS_FLOAT, true},
    [GLSL_OP(NMax)] = {AS_FLOAT, true},
    [GLSL_OP(NClamp)] = {AS_FLOAT, true},
    [GLSL_OP(Floor)] = {AS_FLOAT, true},
    [GLSL_OP(Ceil)] = {AS_FLOAT, true},
    [GLSL_OP(Trunc)] = {AS_FLOAT, true},
    [GLSL_OP(Round)] = {AS_FLOAT, true},
    [GLSL_OP(RoundEven)] = {AS_FLOAT, true},
    [GLSL_OP(Fract)] = {AS_FLOAT, true},
    [GLSL_OP(Step)] = {AS_FLOAT, true},
    [GLSL_OP(SmoothStep)] = {AS_FLOAT, true},
    [GLSL_OP(Sin)] = {AS_FLOAT, true},
    [GLSL_OP(Cos)] = {AS_FLOAT, true},
    [GLSL_OP(Sqrt)] = {AS_FLOAT, true},
    [GLSL_OP(Exp2)] = {AS_FLOAT, true},
    [GLSL_OP(Log2)] = {AS_FLOAT, true},
};

bool interval_operand_type(const struct node *node, struct number_type result,
                           struct number_type *operand)
{
    if (node->op >= sizeof operations / sizeof *operations || node->bits != result.bits ||
        operations[node->op].gives_float != (result.order == ORDER_FLOAT))
        return false;
    const enum order orders[] = {[MODULAR] = result.order,
                                 [AS_SIGNED] = ORDER_SIGNED,
                                 [AS_UNSIGNED] = ORDER_UNSIGNED,
                                 [AS_FLOAT] = ORDER_FLOAT};
    *operand = (struct number_type){orders[operations[node->op].operands], node->input_bits};
    return operations[node->op].operands != NOT_FOLLOWED;
}

static struct interval compute_integer(const struct node *node, struct number_type type,
                                       const struct interval in[3])
{
    struct interval a = in[0], b = in[1];
    switch (node->op) {
    case SpvOpNot:
        return interval_of(-a.high - 1, -a.low - 1);
    case SpvOpShiftLeftLogical:
        return product(a, shift_factor(b, node->bits));
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return apply(round_down, quotient(a, shift_factor(b, node->bits)));
    case SpvOpSDiv:
    case SpvOpUDiv:
        return has_exact_ends(a) ? apply(round_to_zero, quotient(a, b)) : interval_whole(type);
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpUMod:
        return b.low > 0 ? remainder_of(node, a, b) : interval_whole(type);
    case SpvOpBitwiseAnd:
        return interval_of(0, smaller(a.high, b.high));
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
        return quotient(a, b);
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
        return (struct interval){0, 1, !is_finite(a)};
    case GLSL_OP(Step):
    case GLSL_OP(SmoothStep):
        return interval_of(0, 1);
    case GLSL_OP(FSign):
    case GLSL_OP(Sin):
    case GLSL_OP(Cos):
        return (struct interval){-1, 1, !is_finite(a)};
    case GLSL_OP(Sqrt):
    case GLSL_OP(Exp2):
    case GLSL_OP(Log2):
        return power_or_root(node, a);
    default:
        return interval_whole(type);
    }
}

struct interval interval_compute(const struct node *node, struct number_type result,
                                 const struct interval operands[3])
{
    struct number_type type = result;
    struct interval in[3];
    interval_operand_type(node, result, &type);
    for (unsigned i = 0; i < 3; i++)
        in[i] = operations[node->op].operands == MODULAR ? operands[i]
                                                         : interval_within(operands[i], type);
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
        return rounded(interval_negate(in[0]), result);
    case GLSL_OP(SAbs):
    case GLSL_OP(FAbs):
        return rounded(magnitude(in[0]), result);
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpFConvert:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        return rounded(in[0], result);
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
        return rounded(result.order == ORDER_FLOAT ? compute_float(node, result, in)
                                                   : compute_integer(node, result, in),
                       result);
    }
}
