/* Arithmetic on constants. A function that gives a float gives NaN where it does not fold. */
#include "analysis/graph/ops.h"

#include <math.h>

#include "support/number.h"
#include "support/reals.h"

#define INTEGER(op, reads, traits, value, range)                                                   \
    [op] = {GIVES_INTEGER | (traits), ORDER_##reads, 0, 0},
#define FLOAT(op, reads, traits, value, range) [op] = {GIVES_FLOAT | (traits), ORDER_##reads, 0, 0},
#define SAME(op, other) [op] = {.same_as = (other)},
#define COMPARES(op, reads, relations) [op] = {0, ORDER_##reads, relations, 0},
#define ORDERS(prefix, reads, also)                                                                \
    COMPARES(prefix##LessThan, reads, (also) | IF_LESS)                                            \
    COMPARES(prefix##LessThanEqual, reads, (also) | IF_LESS | IF_EQUAL)                            \
    COMPARES(prefix##GreaterThan, reads, (also) | IF_GREATER)                                      \
    COMPARES(prefix##GreaterThanEqual, reads, (also) | IF_GREATER | IF_EQUAL)
const struct op_rules op_rules[OP_LIMIT] = {
#include "analysis/graph/ops.def"
};
#undef COMPARES

#define PI 3.14159265358979323846
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define RELATION(a, b)                                                                             \
    ((a) < (b) ? IF_LESS : (a) > (b) ? IF_GREATER : (a) == (b) ? IF_EQUAL : IF_UNORDERED)

/* Integers */

static bool divides(int64_t i, int64_t j)
{
    return j != 0 && !(i == INT64_MIN && j == -1);
}

static int64_t modulo(int64_t i, int64_t j)
{
    return i % j + (i % j && (i < 0) != (j < 0) ? j : 0);
}

static int64_t sar(int64_t i, uint64_t count)
{
    return i < 0 ? ~(~i >> count) : i >> count;
}

static uint64_t field(uint64_t a, uint64_t first, uint64_t count)
{
    return a >> first & number_mask((unsigned)count);
}

static unsigned bit_count(uint64_t a)
{
    unsigned count = 0;
    for (; a; a &= a - 1)
        count++;
    return count;
}

static uint64_t reversed(uint64_t a, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

/* -1 for 0, which has no such bit. */
static int top_bit(uint64_t a)
{
    int position = -1;
    for (; a; a >>= 1)
        position++;
    return position;
}

/* Floats */

static bool fits(double x, unsigned signed_bits)
{
    return round_to_zero(x) >= -power_of_two(signed_bits - 1) && x < power_of_two(signed_bits - 1);
}

static double as_float(double real, unsigned bits)
{
    return number_to_double(number_from_double(real, bits), bits);
}

/* Whether a float of that width holds the value as it is. */
static bool is_exact(double real, unsigned bits)
{
    return bits < 64 && as_float(real, bits) == real;
}

/* Nothing may be rounded, at that width or in the double that holds it. */
static double exact_sum(double x, double y, unsigned bits)
{
    bool is_held = is_exact(x, bits) && is_exact(y, bits) && is_exact(x + y, bits);
    return is_held && x + y - x == y && x + y - y == x ? x + y : NAN;
}

static double exact_mix(double x, double y, double z, unsigned bits)
{
    if (z == 0)
        return isfinite(y - x) ? x : NAN;
    double weighted = exact_sum(x * exact_sum(1, -z, bits), y * z, bits);
    return isnan(weighted) ? NAN : exact_sum(x, exact_sum(y, -x, bits) * z, bits);
}

static double exact_modulo(double x, double y, unsigned bits)
{
    double times = y == 0 ? NAN : round_down(x / y);
    return !isnan(times) && round_down(as_float(x / y, bits)) == times
               ? exact_sum(x, -y * times, bits)
               : NAN;
}

static double nearest(double x)
{
    double fraction = x - round_down(x);
    return fraction == 0.5 ? NAN : round_down(x) + (fraction > 0.5);
}

/* GPUs only approximate powers, so they are folded just for a whole exponent up to this one. */
enum { MOST_EXPONENT = 32 };

static double whole_power(double x, double y, unsigned bits)
{
    double power = 1, magnitude = y < 0 ? -y : y;
    if (!(x > 0 || (x == 0 && y > 0)) || y != round_to_zero(y) || magnitude > MOST_EXPONENT)
        return NAN;
    for (unsigned n = 0; n < (unsigned)magnitude && is_exact(power, bits); n++)
        power *= x;
    if (y < 0 && is_exact(power, bits))
        power = 1 / power;
    return is_exact(power, bits) ? power : NAN;
}

static double whole_logarithm(double x)
{
    int exponent = x >= 1 && x <= power_of_two(MOST_EXPONENT) ? top_bit((uint64_t)x) : 0;
    return x == power_of_two(exponent) ? (double)exponent : NAN;
}

/* Newton's method, since the library does without libm. A double leaves room to round it right. */
static double square_root(double x, unsigned bits)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? x : NAN;
    double root = x > 1 ? x : 1;
    while ((root + x / root) / 2 < root)
        root = (root + x / root) / 2;
    return bits <= 32 || (is_exact(root, 16) && root * root == x) ? root : NAN;
}

bool fold(const struct node *node, const uint64_t in[3], uint64_t *result)
{
    struct op_rules rules = op_rules[node->op];
    unsigned bits = node->bits, width = node->input_bits;
    uint64_t a = in[0], b = in[1], c = in[2];
    int64_t i = number_signed(a, width), j = number_signed(b, width), k = number_signed(c, width);
    double x = 0, y = 0, z = 0, real;
    bool folds = rules.reads != ORDER_FLOAT || number_is_float_width(width);
    if (rules.reads == ORDER_FLOAT) {
        x = number_to_double(a, width);
        y = number_to_double(b, width);
        z = number_to_double(c, width);
    }
    switch (node->op) {
#define IF(condition, value) ((condition) ? (value) : (folds = false))
#define INTEGER(op, reads, traits, value, range)                                                   \
    case op:                                                                                       \
        *result = number_mask(bits) & (uint64_t)(value);                                           \
        return folds;
#define FLOAT(op, reads, traits, value, range)                                                     \
    case op:                                                                                       \
        real = (value);                                                                            \
        break;
#include "analysis/graph/ops.def"
    default:
        *result = (rules.holds_if & (rules.reads == ORDER_FLOAT    ? RELATION(x, y)
                                     : rules.reads == ORDER_SIGNED ? RELATION(i, j)
                                                                   : RELATION(a, b))) != 0;
        return folds && rules.holds_if;
    }
    *result = number_from_double(real, bits);
    return folds && number_is_float_width(bits) && !isnan(real) && !isnan(y) && !isnan(z);
}

/* Float controls */

/* Whether no step rounds, so that the rounding mode makes no difference. */
static bool folds_exactly(const struct node *node, const uint64_t in[3], uint64_t result)
{
    double x = number_to_double(in[0], node->input_bits),
           y = number_to_double(in[1], node->input_bits);
    double found = number_to_double(result, node->bits);
    switch (node->op) {
    case SpvOpFAdd:
    case SpvOpFSub:
        return found == exact_sum(x, node->op == SpvOpFAdd ? y : -y, node->bits);
    case SpvOpFMul:
        return is_exact(x * y, node->bits);
    case SpvOpFDiv:
        return node->bits < 64 && found * y == x;
    case SpvOpFConvert:
        return found == x;
    case SpvOpConvertSToF:
        return found == (double)number_signed(in[0], node->input_bits);
    default:
        return node->op == SpvOpConvertUToF && found == (double)in[0];
    }
}

/* Drivers keep a denormal operand that the hardware would flush, so that has no one answer. */
bool fold_in_modes(const struct float_modes *modes, const struct node *node, const uint64_t in[3],
                   uint64_t *result)
{
    bool rounds = op_rules[node->op].traits & ROUNDS;
    for (unsigned i = 0; i < 3 && modes->flushed & node->input_bits; i++)
        if (op_rules[node->op].reads == ORDER_FLOAT && number_is_denormal(in[i], node->input_bits))
            return false;
    if (!fold(node, in, result) ||
        (modes->truncated & node->bits && rounds && !folds_exactly(node, in, *result)))
        return false;
    if (!(modes->flushed & node->bits && rounds && number_is_denormal(*result, node->bits)))
        return true;
    *result &= number_sign(node->bits);
    return !modes->differ;
}
