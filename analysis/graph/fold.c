#include "analysis/graph/fold.h"

#include <math.h>

#include "support/number.h"
#include "support/reals.h"

#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))

static const struct comparison_rule comparisons[] = {
    [SpvOpIEqual] = {ORDER_UNSIGNED, IF_EQUAL},
    [SpvOpINotEqual] = {ORDER_UNSIGNED, IF_LESS | IF_GREATER},
    [SpvOpUGreaterThan] = {ORDER_UNSIGNED, IF_GREATER},
    [SpvOpSGreaterThan] = {ORDER_SIGNED, IF_GREATER},
    [SpvOpUGreaterThanEqual] = {ORDER_UNSIGNED, IF_GREATER | IF_EQUAL},
    [SpvOpSGreaterThanEqual] = {ORDER_SIGNED, IF_GREATER | IF_EQUAL},
    [SpvOpULessThan] = {ORDER_UNSIGNED, IF_LESS},
    [SpvOpSLessThan] = {ORDER_SIGNED, IF_LESS},
    [SpvOpULessThanEqual] = {ORDER_UNSIGNED, IF_LESS | IF_EQUAL},
    [SpvOpSLessThanEqual] = {ORDER_SIGNED, IF_LESS | IF_EQUAL},
    [SpvOpFOrdEqual] = {ORDER_FLOAT, IF_EQUAL},
    [SpvOpFUnordEqual] = {ORDER_FLOAT, IF_UNORDERED | IF_EQUAL},
    [SpvOpFOrdNotEqual] = {ORDER_FLOAT, IF_LESS | IF_GREATER},
    [SpvOpFUnordNotEqual] = {ORDER_FLOAT, IF_UNORDERED | IF_LESS | IF_GREATER},
    [SpvOpFOrdLessThan] = {ORDER_FLOAT, IF_LESS},
    [SpvOpFUnordLessThan] = {ORDER_FLOAT, IF_UNORDERED | IF_LESS},
    [SpvOpFOrdGreaterThan] = {ORDER_FLOAT, IF_GREATER},
    [SpvOpFUnordGreaterThan] = {ORDER_FLOAT, IF_UNORDERED | IF_GREATER},
    [SpvOpFOrdLessThanEqual] = {ORDER_FLOAT, IF_LESS | IF_EQUAL},
    [SpvOpFUnordLessThanEqual] = {ORDER_FLOAT, IF_UNORDERED | IF_LESS | IF_EQUAL},
    [SpvOpFOrdGreaterThanEqual] = {ORDER_FLOAT, IF_GREATER | IF_EQUAL},
    [SpvOpFUnordGreaterThanEqual] = {ORDER_FLOAT, IF_UNORDERED | IF_GREATER | IF_EQUAL},
};

struct comparison_rule comparison_of(uint32_t op)
{
    return op < sizeof comparisons / sizeof *comparisons ? comparisons[op]
                                                         : (struct comparison_rule){0};
}

#define RELATION(a, b)                                                                             \
    ((a) < (b) ? IF_LESS : (a) > (b) ? IF_GREATER : (a) == (b) ? IF_EQUAL : IF_UNORDERED)

static bool is_float_width(unsigned bits)
{
    return bits == 16 || bits == 32 || bits == 64;
}

static bool fold_division(uint32_t op, int64_t a, int64_t b, uint64_t *result)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    int64_t rest = a % b;
    if (op == SpvOpSMod && rest && (rest < 0) != (b < 0))
        rest += b;
    *result = (uint64_t)(op == SpvOpSDiv ? a / b : rest);
    return true;
}

/* Stores a result, and is true. */
static bool give(uint64_t *result, uint64_t value)
{
    *result = value;
    return true;
}

static bool fold_bit_field(const struct node *node, const uint64_t in[3], uint64_t *result)
{
    if (in[1] >= node->input_bits || in[2] > node->input_bits - in[1])
        return false;
    uint64_t field = in[0] >> in[1] & number_mask((unsigned)in[2]);
    bool is_signed = node->op == SpvOpBitFieldSExtract;
    return give(result, is_signed ? (uint64_t)number_signed(field, (unsigned)in[2]) : field);
}

/* All ones for 0, which has no such bit. */
static uint64_t highest_set_bit(uint64_t value)
{
    uint64_t position = UINT64_MAX;
    for (; value; value >>= 1)
        position++;
    return position;
}

static bool fold_bit_function(const struct node *node, uint64_t a, uint64_t *result)
{
    unsigned bits = node->input_bits;
    *result = 0;
    switch (node->op) {
    case SpvOpBitCount:
        for (; a; a &= a - 1)
            ++*result;
        return true;
    case SpvOpBitReverse:
        for (unsigned i = 0; i < bits; i++)
            *result = *result << 1 | (a >> i & 1);
        return true;
    case GLSL_OP(FindILsb):
        return give(result, highest_set_bit(a & -a));
    case GLSL_OP(FindUMsb):
        return give(result, highest_set_bit(a));
    default: /* FindSMsb: the highest bit that differs from the sign */
        return give(result, highest_set_bit(a >> (bits - 1) ? a ^ number_mask(bits) : a));
    }
}

static bool is_bit_function(uint32_t op)
{
    return op == SpvOpBitCount || op == SpvOpBitReverse || op == GLSL_OP(FindILsb) ||
           op == GLSL_OP(FindUMsb) || op == GLSL_OP(FindSMsb);
}

static bool fold_integers(const struct node *node, const uint64_t in[3], uint64_t *result)
{
    unsigned bits = node->input_bits;
    uint64_t a = in[0], b = in[1];
    int64_t x = number_signed(a, bits), y = number_signed(b, bits), z = number_signed(in[2], bits);
    switch (node->op) {
    case SpvOpUConvert:
        return give(result, a);
    case SpvOpSConvert:
        return give(result, (uint64_t)x);
    case SpvOpSNegate:
        return give(result, -a);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return give(result, ~a);
    case SpvOpIAdd:
        return give(result, a + b);
    case SpvOpISub:
        return give(result, a - b);
    case SpvOpIMul:
        return give(result, a * b);
    case SpvOpUDiv:
        return b && give(result, a / b);
    case SpvOpUMod:
        return b && give(result, a % b);
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        return fold_division(node->op, x, y, result);
    case SpvOpShiftLeftLogical:
        return b < bits && give(result, a << b);
    case SpvOpShiftRightLogical:
        return b < bits && give(result, a >> b);
    case SpvOpShiftRightArithmetic:
        return b < bits && give(result, x < 0 ? ~(~(uint64_t)x >> b) : a >> b);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return give(result, a & b);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return give(result, a | b);
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual:
        return give(result, a ^ b);
    case SpvOpLogicalEqual:
        return give(result, a == b);
    case SpvOpBitFieldUExtract:
    case SpvOpBitFieldSExtract:
        return fold_bit_field(node, in, result);
    case GLSL_OP(SSign):
        return give(result, (uint64_t)((x > 0) - (x < 0)));
    case GLSL_OP(SAbs):
        return give(result, x < 0 ? -a : a);
    case GLSL_OP(UMin):
        return give(result, MIN(a, b));
    case GLSL_OP(UMax):
        return give(result, MAX(a, b));
    case GLSL_OP(UClamp):
        return give(result, MIN(MAX(a, b), in[2]));
    case GLSL_OP(SMin):
        return give(result, (uint64_t)MIN(x, y));
    case GLSL_OP(SMax):
        return give(result, (uint64_t)MAX(x, y));
    case GLSL_OP(SClamp):
        return give(result, (uint64_t)MIN(MAX(x, y), z));
    default:
        if (is_bit_function(node->op))
            return fold_bit_function(node, a, result);
        return op_compares_integers(node->op) &&
               give(result, (comparisons[node->op].holds_if &
                             (comparisons[node->op].order == ORDER_SIGNED ? RELATION(x, y)
                                                                          : RELATION(a, b))) != 0);
    }
}

static bool give_real(const struct node *node, uint64_t *result, double real)
{
    return is_float_width(node->bits) && !isnan(real) &&
           give(result, number_from_double(real, node->bits));
}

static bool fold_to_integer(const struct node *node, double real, uint64_t *result)
{
    double half_range = (double)(UINT64_C(1) << (node->bits - 1)), whole = round_to_zero(real);
    if (node->op == SpvOpConvertFToU)
        return whole >= 0 && whole < 2 * half_range && give(result, (uint64_t)whole);
    return whole >= -half_range && whole < half_range && give(result, (uint64_t)(int64_t)whole);
}

/* Whether a float of that width holds the value as it is. */
static bool is_exact(double real, unsigned bits)
{
    return bits < 64 && number_to_double(number_from_double(real, bits), bits) == real;
}

/* GPUs only approximate these, so they are folded just where the answer is a whole number. */
static bool fold_powers(const struct node *node, double x, uint64_t *result)
{
    enum { MOST_EXPONENT = 32 };
    for (unsigned n = 0; n <= MOST_EXPONENT; n++) {
        double power = (double)(UINT64_C(1) << n);
        if (x == (node->op == GLSL_OP(Log2) ? power : n))
            return give_real(node, result, node->op == GLSL_OP(Log2) ? n : power);
    }
    return false;
}

/* Whether nothing is rounded in the sum, at that width or in the double that holds it. */
static bool is_exact_sum(double a, double b, unsigned bits)
{
    return is_exact(a, bits) && is_exact(b, bits) && is_exact(a + b, bits) && a + b - a == b &&
           a + b - b == a;
}

static bool fold_modulo(const struct node *node, double x, double y, uint64_t *result)
{
    if (y == 0)
        return false;
    double times = round_down(x / y),
           rounded = number_to_double(number_from_double(x / y, node->bits), node->bits);
    return round_down(rounded) == times && is_exact_sum(x, -y * times, node->bits) &&
           give_real(node, result, x - y * times);
}

static bool fold_whole_power(const struct node *node, double x, double y, uint64_t *result)
{
    enum { MOST_EXPONENT = 32 };
    double power = 1, magnitude = y < 0 ? -y : y;
    if (!(x > 0 || (x == 0 && y > 0)) || y != round_to_zero(y) || magnitude > MOST_EXPONENT)
        return false;
    for (unsigned n = 0; n < (unsigned)magnitude && is_exact(power, node->bits); n++)
        power *= x;
    if (!is_exact(power, node->bits) || (y < 0 && !is_exact(1 / power, node->bits)))
        return false;
    return give_real(node, result, y < 0 ? 1 / power : power);
}

/* Newton's method, since the library does without libm. A double leaves room to round it right. */
static bool fold_square_root(const struct node *node, double x, uint64_t *result)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 && give_real(node, result, x);
    double root = x > 1 ? x : 1;
    while ((root + x / root) / 2 < root)
        root = (root + x / root) / 2;
    return (node->bits <= 32 || (is_exact(root, 16) && root * root == x)) &&
           give_real(node, result, root);
}

/* What drivers may compute in several ways is folded only where those agree. */
static bool fold_float_function(const struct node *node, double x, double y, double z,
                                uint64_t *result)
{
    static const double pi = 3.14159265358979323846;
    double below = round_down(x), fraction = x - below;
    switch (node->op) {
    case GLSL_OP(Floor):
        return give_real(node, result, below);
    case GLSL_OP(Fract):
        return give_real(node, result, fraction);
    case GLSL_OP(Round):
    case GLSL_OP(RoundEven):
        return fraction != 0.5 && give_real(node, result, below + (fraction > 0.5));
    case GLSL_OP(FSign):
        return give_real(node, result, x > 0 ? 1 : x < 0 ? -1 : x);
    case GLSL_OP(Step):
        return !isnan(x) && give_real(node, result, y >= x);
    case GLSL_OP(Radians):
        return give_real(
            node, result,
            x * number_to_double(number_from_double(pi / 180, node->bits), node->bits));
    case GLSL_OP(Fma):
        return is_exact(x * y, node->bits) && give_real(node, result, x * y + z);
    case OP_DOT_TERM:
        return is_exact_sum(x * y, z, node->bits) && give_real(node, result, x * y + z);
    case GLSL_OP(FMix):
        if (z == 0)
            return isfinite(y - x) && give_real(node, result, x);
        return is_exact_sum(1, -z, node->bits) && is_exact_sum(x * (1 - z), y * z, node->bits) &&
               is_exact_sum(y, -x, node->bits) && is_exact_sum(x, (y - x) * z, node->bits) &&
               give_real(node, result, x + (y - x) * z);
    case SpvOpFMod:
        return fold_modulo(node, x, y, result);
    case GLSL_OP(Pow):
        return fold_whole_power(node, x, y, result);
    case GLSL_OP(SmoothStep):
        return x < y && (z <= x || z >= y) && give_real(node, result, z >= y);
    case GLSL_OP(Sin):
        return x == 0 && give_real(node, result, x);
    case GLSL_OP(Cos):
    case GLSL_OP(Exp):
        return x == 0 && give_real(node, result, 1);
    case GLSL_OP(Sqrt):
        return fold_square_root(node, x, result);
    case GLSL_OP(Log2):
    case GLSL_OP(Exp2):
        return fold_powers(node, x, result);
    case SpvOpQuantizeToF16: /* it flushes what would be denormal */
        return is_exact(x, 16) && (x == 0 || x >= 0x1p-14 || x <= -0x1p-14) &&
               give_real(node, result, x);
    default:
        return false;
    }
}

/* A double is wide enough that rounding its sum, product or quotient again changes nothing. */
static bool fold_floats(const struct node *node, const uint64_t in[3], uint64_t *result)
{
    unsigned bits = node->input_bits;
    if (!is_float_width(bits))
        return false;
    double x = number_to_double(in[0], bits), y = number_to_double(in[1], bits);
    double z = number_to_double(in[2], bits);
    if (op_compares_floats(node->op))
        return give(result, (comparisons[node->op].holds_if & RELATION(x, y)) != 0);
    if (isnan(y) || isnan(z))
        return false;
    switch (node->op) {
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
        return fold_to_integer(node, x, result);
    case SpvOpFConvert:
        return give_real(node, result, x);
    case SpvOpFNegate:
        return give_real(node, result, -x);
    case SpvOpFAdd:
        return give_real(node, result, x + y);
    case SpvOpFSub:
        return give_real(node, result, x - y);
    case SpvOpFMul:
        return give_real(node, result, x * y);
    case SpvOpFDiv:
        return y != 0 && give_real(node, result, x / y);
    case GLSL_OP(FAbs):
        return give_real(node, result, signbit(x) ? -x : x);
    case GLSL_OP(Trunc):
        return give_real(node, result, round_to_zero(x));
    case GLSL_OP(Ceil):
        return give_real(node, result, round_up(x));
    case GLSL_OP(FMin):
    case GLSL_OP(NMin):
        return give_real(node, result, MIN(x, y));
    case GLSL_OP(FMax):
    case GLSL_OP(NMax):
        return give_real(node, result, MAX(x, y));
    case GLSL_OP(FClamp):
    case GLSL_OP(NClamp):
        return give_real(node, result, MIN(MAX(x, y), z));
    default:
        return is_float_width(node->bits) && fold_float_function(node, x, y, z, result);
    }
}

static bool fold_to_float(const struct node *node, uint64_t value, uint64_t *result)
{
    int64_t whole = node->op == SpvOpConvertSToF ? number_signed(value, node->input_bits)
                                                 : (int64_t)MIN(value, (uint64_t)INT64_MAX);
    /* A larger one would be rounded twice. */
    return whole < INT64_C(1) << 53 && whole > -(INT64_C(1) << 53) &&
           give_real(node, result, (double)whole);
}

bool fold(const struct node *node, const uint64_t in[3], uint64_t *result)
{
    bool folded = node->op == SpvOpConvertSToF || node->op == SpvOpConvertUToF
                      ? fold_to_float(node, in[0], result)
                      : fold_integers(node, in, result) || fold_floats(node, in, result);
    if (folded)
        *result &= number_mask(node->bits);
    return folded;
}

static bool reads_floats(uint32_t op)
{
    return op_compares_floats(op) || op_assumes_finite(op) || op == SpvOpConvertFToU ||
           op == SpvOpConvertFToS || op == SpvOpFConvert || op == SpvOpFNegate || op == SpvOpFMod ||
           (op >= OP_GLSL && !is_bit_function(op) && op != GLSL_OP(SAbs) && op != GLSL_OP(SSign) &&
            op != GLSL_OP(UMin) && op != GLSL_OP(SMin) && op != GLSL_OP(UMax) &&
            op != GLSL_OP(SMax) && op != GLSL_OP(UClamp) && op != GLSL_OP(SClamp));
}

bool op_rounds(uint32_t op)
{
    return op_assumes_finite(op) || op == SpvOpFConvert || op == SpvOpConvertSToF ||
           op == SpvOpConvertUToF || op == GLSL_OP(Fract) || op == GLSL_OP(Radians) ||
           op == GLSL_OP(Sqrt);
}

static bool is_denormal(uint64_t value, unsigned bits)
{
    uint64_t magnitude = value & number_mask(bits - 1);
    return magnitude && magnitude <= number_mask(bits == 16 ? 10 : bits == 32 ? 23 : 52);
}

/* Whether no step rounds, so that the rounding mode makes no difference. */
static bool folds_exactly(const struct node *node, const uint64_t in[3], uint64_t result)
{
    double x = number_to_double(in[0], node->input_bits),
           y = number_to_double(in[1], node->input_bits);
    double found = number_to_double(result, node->bits);
    switch (node->op) {
    case SpvOpFAdd:
    case SpvOpFSub:
        return is_exact_sum(x, node->op == SpvOpFAdd ? y : -y, node->bits);
    case SpvOpFMul:
        return is_exact(x * y, node->bits);
    case SpvOpFDiv:
        return node->bits < 64 && found * y == x;
    case SpvOpFConvert:
        return found == x;
    case SpvOpConvertSToF:
        return found == (double)number_signed(in[0], node->input_bits);
    case SpvOpConvertUToF:
        return found == (double)in[0];
    default:
        return !op_rounds(node->op);
    }
}

/* Drivers keep a denormal operand that the hardware would flush, so that has no one answer. */
bool fold_in_modes(const struct float_modes *modes, const struct node *node, const uint64_t in[3],
                   uint64_t *result)
{
    for (unsigned i = 0; i < 3 && modes->flushed & node->input_bits; i++)
        if (reads_floats(node->op) && is_denormal(in[i], node->input_bits))
            return false;
    if (!fold(node, in, result) ||
        (modes->truncated & node->bits && !folds_exactly(node, in, *result)))
        return false;
    if (!(modes->flushed & node->bits && op_rounds(node->op) && is_denormal(*result, node->bits)))
        return true;
    *result &= ~number_mask(node->bits - 1U);
    return !modes->differ;
}
