#include "translate/routine/fold.h"

#include "support/number.h"

static double magnitude(double x)
{
    return x < 0 ? -x : x;
}

/* Like the hardware's, these pass over a NaN. */
static double larger(double a, double b)
{
    return a > b || b != b ? a : b;
}

static double smaller(double a, double b)
{
    return -larger(-a, -b);
}

/* From 2^23 on an f32 has no fraction, so rounding to one leaves a whole number. */
static double round_to_even(double x)
{
    if (!(magnitude(x) < 0x1p23))
        return x;
    double whole = number_to_double(number_from_double(magnitude(x) + 0x1p23, 32), 32) - 0x1p23;
    return x < 0 ? -whole : whole;
}

/* Ties go to z, then to y. */
static double cube(enum opcode opcode, double x, double y, double z)
{
    bool on_z = magnitude(z) >= magnitude(x) && magnitude(z) >= magnitude(y);
    bool on_y = !on_z && magnitude(y) >= magnitude(x);
    double major = on_z ? z : on_y ? y : x, sign = major < 0 ? -1 : 1;
    switch (opcode) {
    case OP_CUBE_ID:
        return (on_z ? 4 : on_y ? 2 : 0) + (major < 0);
    case OP_CUBE_SC:
        return on_z ? sign * x : on_y ? x : -sign * z;
    case OP_CUBE_TC:
        return on_y ? sign * z : -y;
    default:
        return 2 * major;
    }
}

static bool fold_float(enum opcode opcode, double a, double b, double c, double *result)
{
    switch (opcode) {
    case OP_ADD:
        *result = a + b;
        return true;
    case OP_MUL:
    case OP_MUL_F16:
        *result = a * b;
        return true;
    case OP_MAD:
        *result = a * b + c;
        return true;
    case OP_RCP:
    case OP_RCP_F16:
        *result = 1 / a;
        return true;
    case OP_ROUND:
    case OP_ROUND_F16:
        *result = round_to_even(a);
        return true;
    case OP_MAX:
    case OP_MAX_F16:
        *result = larger(a, b);
        return true;
    case OP_MEDIAN: /* only ever a clamp to [b, c] */
        *result = smaller(larger(a, b), c);
        return true;
    case OP_F32_FROM_F16:
    case OP_F16_FROM_F32:
        *result = a;
        return true;
    case OP_CUBE_ID:
    case OP_CUBE_SC:
    case OP_CUBE_TC:
    case OP_CUBE_MA:
        *result = cube(opcode, a, b, c);
        return true;
    default:
        return false;
    }
}

static bool fold_bits(enum opcode opcode, uint32_t a, uint32_t b, uint32_t c, uint32_t *result)
{
    switch (opcode) {
    case OP_ADD_INT:
        *result = a + b;
        return true;
    case OP_AND:
        *result = a & b;
        return true;
    case OP_OR:
        *result = a | b;
        return true;
    case OP_SHIFT_LEFT:
        *result = b << a;
        return true;
    case OP_SIGNED_FIELD:
        *result = (uint32_t)number_signed(a >> b & number_mask(c), c);
        return true;
    case OP_MERGE:
        *result = (a & b) | (~a & c);
        return true;
    case OP_F32_FROM_I32:
        *result = (uint32_t)number_from_double((double)number_signed(a, 32), 32);
        return true;
    case OP_LESS:
        *result = number_to_double(a, 32) < number_to_double(b, 32);
        return true;
    default:
        return false;
    }
}

bool fold_constants(enum opcode opcode, const uint32_t source[3], uint32_t *result)
{
    bool halves = opcode_is(opcode, ON_HALVES);
    unsigned from = halves || opcode == OP_F32_FROM_F16 ? 16 : 32;
    unsigned to = halves || opcode == OP_F16_FROM_F32 ? 16 : 32;
    double real[3], folded;
    for (unsigned i = 0; i < 3; i++)
        real[i] = number_to_double(source[i] & number_mask(from), from);
    if (!fold_float(opcode, real[0], real[1], real[2], &folded))
        return fold_bits(opcode, source[0], source[1], source[2], result);
    *result = (uint32_t)number_from_double(folded, to);
    return true;
}
