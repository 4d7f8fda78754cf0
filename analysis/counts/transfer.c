/*
 * The interval of each operation's result, from those of its operands. graph/ops.def has the rows.
 * Where SPIR-V leaves a result open, AMD's hardware decides: min and max prefer a number to NaN, a
 * conversion to a 32-bit integer saturates and turns NaN into 0, and a shift takes its count modulo
 * the width.
 */
#include "analysis/counts/interval.h"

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

static struct interval scale(struct interval count, unsigned bits)
{
    struct interval valid = interval_of(0, bits - 1);
    return apply(power_of_two, interval_contains(valid, count) ? count : valid);
}

static struct interval halved(struct interval a, struct interval count, unsigned bits)
{
    return apply(round_down, interval_quotient(a, scale(count, bits)));
}

static struct interval quotient(struct interval a, struct interval b, struct number_type type)
{
    return interval_has_exact_ends(a) ? apply(round_to_zero, interval_quotient(a, b))
                                      : interval_whole(type);
}

/* A remainder has the sign of `a`, and a modulus that of `b`. */
static struct interval rest(struct interval a, struct interval b, bool is_modulus,
                            struct number_type type)
{
    if (b.low <= 0 || (a.low >= 0 && a.high < b.low))
        return b.low <= 0 ? interval_whole(type) : a;
    if (is_modulus && a.low < 0)
        return interval_of(0, b.high - 1);
    return interval_of(larger(smaller(a.low, 0), 1 - b.high),
                       smaller(larger(a.high, 0), b.high - 1));
}

/* Of an or, or an exclusive or. */
static struct interval with_bits_of(double least, struct interval a, struct interval b)
{
    double power = 1;
    while (power <= a.high || power <= b.high)
        power *= 2;
    return interval_of(least, smaller(power - 1, a.high + b.high));
}

static struct interval bit_field(struct interval count, enum order order, unsigned bits)
{
    return interval_whole((struct number_type){
        order, (unsigned)larger(smaller(count.high, bits), order == ORDER_SIGNED)});
}

static struct interval to_integer(struct interval x, enum order order, unsigned bits)
{
    struct number_type type = {order, bits};
    struct interval whole = interval_whole(type),
                    result = interval_of(round_to_zero(x.low), round_to_zero(x.high));
    if (bits != 32 && (x.may_be_nan || !interval_contains(whole, result)))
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

static struct interval bit_number(struct interval a, unsigned width)
{
    return interval_of(-1, smaller(inverse_up(power_of_two, a.high + 1, 64), width) - 1);
}

static struct interval up_to_one(double low, struct interval x)
{
    return (struct interval){low, 1, !interval_is_finite(x)};
}

/* GPUs only approximate these three, so the ends are the whole numbers around the result. */
static struct interval exponential(struct interval x)
{
    return (struct interval){x.low < 0 ? 0 : power_of_two(round_down(x.low)),
                             x.high > 64 ? INFINITY : power_of_two(round_up(larger(x.high, 0))),
                             x.may_be_nan};
}

static struct interval logarithm(struct interval x)
{
    return (struct interval){x.low < 1 ? -INFINITY : 0, inverse_up(power_of_two, x.high, 64),
                             x.may_be_nan || x.low < 0};
}

static struct interval root(struct interval x)
{
    return (struct interval){0, inverse_up(square, x.high, 1 << 16), x.may_be_nan || x.low < 0};
}

/* The driver may round the product, or not. */
static struct interval fused(struct interval a, struct interval b, struct interval c,
                             struct number_type type)
{
    return interval_hull(interval_add(interval_product(a, b), c, type),
                         interval_add(interval_multiply(a, b, type), c, type), type);
}

/* Its roundings can take it a little past either end. */
static struct interval mix(struct interval a, struct interval b, struct interval c,
                           struct number_type type)
{
    struct interval ends = interval_hull(a, b, type);
    if (!interval_is_finite(ends) || !interval_contains(interval_of(0, 1), c))
        return interval_whole(type);
    double error = magnitude(ends).high * (type.bits == 16 ? 0x1p-8 : 0x1p-21);
    return interval_of(ends.low - error, ends.high + error);
}

/* Operations */

static struct interval compare(unsigned holds_if, struct interval a, struct interval b)
{
    unsigned possible = (a.low < b.high ? IF_LESS : 0) | (a.high > b.low ? IF_GREATER : 0) |
                        (a.low <= b.high && b.low <= a.high ? IF_EQUAL : 0) |
                        (a.may_be_nan || b.may_be_nan ? IF_UNORDERED : 0);
    return interval_of(!(possible & ~holds_if), (possible & holds_if) != 0);
}

bool transfer_operand_type(const struct node *node, struct number_type result,
                           struct number_type *operand)
{
    struct op_rules rules = op_rules[node->op];
    *operand = operand_type(node);
    operand->order = rules.reads == ORDER_MODULAR ? result.order : operand->order;
    return node->bits == result.bits &&
           (result.order == ORDER_FLOAT ? rules.traits & GIVES_FLOAT
                                        : rules.traits & GIVES_INTEGER || rules.holds_if);
}

static struct interval compute(const struct node *node, struct number_type type,
                               const struct interval in[3])
{
    struct interval a = in[0], b = in[1], c = in[2];
    unsigned bits = node->bits, width = node->input_bits;
    switch (node->op) {
#define ANY interval_whole(type)
#define FLOAT INTEGER
#define INTEGER(op, reads, traits, value, range)                                                   \
    case op:                                                                                       \
        return range;
#include "analysis/graph/ops.def"
    default:
        return compare(op_rules[node->op].holds_if, a, b);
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
    struct op_rules rules = op_rules[node->op];
    struct number_type type;
    struct interval in[3];
    uint64_t value;
    transfer_operand_type(node, result, &type);
    for (unsigned i = 0; i < 3; i++)
        in[i] = rules.reads == ORDER_MODULAR ? operands[i] : interval_within(operands[i], type);
    if (fold_points(node, type, in, &value))
        return interval_constant(value, result);
    struct interval range = compute(node, result, in);
    return rules.traits & EXACT ? range : interval_round(range, result);
}
