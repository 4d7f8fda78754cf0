/* The ends are doubles, which hold every float, and integers up to 2^53. */
#include "analysis/counts/interval.h"

#include <math.h>

#include "support/number.h"
#include "support/reals.h"

bool interval_is_finite(struct interval x)
{
    return isfinite(x.low) && isfinite(x.high) && !x.may_be_nan;
}

bool interval_has_exact_ends(struct interval x)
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
    if (!interval_has_exact_ends(x))
        return whole;
    double size = power_of_two(type.bits), shift = round_down((x.low - whole.low) / size) * size;
    struct interval moved = interval_of(x.low - shift, x.high - shift);
    return interval_has_exact_ends(moved) && interval_contains(whole, moved) ? moved : x;
}

struct interval interval_within(struct interval x, struct number_type type)
{
    x = wrapped(x, type);
    return interval_contains(interval_whole(type), x) ? x : interval_whole(type);
}

/* Rounding keeps the order of floats. */
struct interval interval_round(struct interval x, struct number_type type)
{
    if (isnan(x.low) || isnan(x.high))
        return interval_whole(type);
    if (type.order != ORDER_FLOAT)
        return interval_has_exact_ends(x) ? wrapped(x, type) : interval_whole(type);
    x.low = number_to_double(number_from_double(x.low, type.bits), type.bits);
    x.high = number_to_double(number_from_double(x.high, type.bits), type.bits);
    return x;
}

struct interval interval_constant(uint64_t value, struct number_type type)
{
    value &= number_mask(type.bits);
    double x = type.order == ORDER_FLOAT ? number_to_double(value, type.bits)
                                         : (double)number_signed(value, type.bits);
    return interval_round(interval_of(x, x), type);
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
    if (type.order != ORDER_FLOAT && !(interval_has_exact_ends(a) && interval_has_exact_ends(b)))
        return interval_whole(type);
    return interval_round((struct interval){a.low + b.low, a.high + b.high,
                                            !interval_is_finite(a) || !interval_is_finite(b)},
                          type);
}

static struct interval around_corners(struct interval a, struct interval b, bool divides)
{
    struct interval all = {INFINITY, -INFINITY, !interval_is_finite(a) || !interval_is_finite(b)};
    for (unsigned i = 0; i < 4; i++) {
        double x = i & 1 ? a.high : a.low, y = i & 2 ? b.high : b.low,
               corner = divides ? x / y : x * y;
        if (isnan(corner) || (divides && b.low <= 0 && b.high >= 0))
            return (struct interval){-INFINITY, INFINITY, true};
        all.low = smaller(all.low, corner);
        all.high = larger(all.high, corner);
    }
    return all;
}

struct interval interval_product(struct interval a, struct interval b)
{
    return around_corners(a, b, false);
}

struct interval interval_quotient(struct interval a, struct interval b)
{
    return around_corners(a, b, true);
}

struct interval interval_multiply(struct interval a, struct interval b, struct number_type type)
{
    return interval_round(interval_product(a, b), type);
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
    bool is_better = type.order == ORDER_FLOAT || part.high - part.low <= x.high - x.low;
    return part.low <= part.high && is_better ? part : x;
}
