/* The scalar operand codes, which a buffer's soffset uses in full. */
#include "scan.h"

enum { CODE_ZERO = 128, LARGEST_INTEGER = 64, LEAST_INTEGER = -16 };

static const struct {
    uint8_t code, first, last; /* generations */
    struct name name;
} named[] = {
    {102, 8, 9, NAME("flat_scratch_lo")},
    {103, 8, 9, NAME("flat_scratch_hi")},
    {104, 7, 7, NAME("flat_scratch_lo")},
    {105, 7, 7, NAME("flat_scratch_hi")},
    {104, 8, 9, NAME("xnack_mask_lo")},
    {105, 8, 9, NAME("xnack_mask_hi")},
    {106, 6, 12, NAME("vcc_lo")},
    {107, 6, 12, NAME("vcc_hi")},
    {108, 6, 8, NAME("tba_lo")},
    {109, 6, 8, NAME("tba_hi")},
    {110, 6, 8, NAME("tma_lo")},
    {111, 6, 8, NAME("tma_hi")},
    {124, 6, 10, NAME("m0")},
    {125, 10, 10, NAME("null")},
    {124, 11, 12, NAME("null")},
    {125, 11, 12, NAME("m0")},
    {126, 6, 12, NAME("exec_lo")},
    {127, 6, 12, NAME("exec_hi")},
    {230, 0, 0, NAME("src_flat_scratch_base_lo")},
    {231, 0, 0, NAME("src_flat_scratch_base_hi")},
    {235, 9, 11, NAME("src_shared_base")},
    {236, 9, 11, NAME("src_shared_limit")},
    {237, 9, 11, NAME("src_private_base")},
    {238, 9, 11, NAME("src_private_limit")},
    {239, 9, 10, NAME("src_pops_exiting_wave_id")},
    {240, 6, 11, NAME("0.5")},
    {241, 6, 11, NAME("-0.5")},
    {242, 6, 11, NAME("1.0")},
    {243, 6, 11, NAME("-1.0")},
    {244, 6, 11, NAME("2.0")},
    {245, 6, 11, NAME("-2.0")},
    {246, 6, 11, NAME("4.0")},
    {247, 6, 11, NAME("-4.0")},
    {248, 8, 11, NAME("0.15915494")},
    {251, 6, 10, NAME("src_vccz")},
    {252, 6, 10, NAME("src_execz")},
    {253, 6, 11, NAME("src_scc")},
};

static bool is_of_generation(const struct mimg_target *target, size_t row)
{
    return named[row].first <= target->generation && target->generation <= named[row].last;
}

static bool is_native(const struct mimg_target *target, size_t row)
{
    struct word name = {named[row].name.text, named[row].name.length};
    return is_of_generation(target, row) &&
           ((target->features & MIMG_HAS_XNACK_MASK) || !starts_with(name, "xnack_mask"));
}

struct scalar mimg_scalar(const struct mimg_target *target, unsigned code)
{
    const struct generation *generation = generation_of(target);
    int ttmp = (int)code - generation->ttmp_code, integer = (int)code - CODE_ZERO;

    if (code < generation->sgprs)
        return (struct scalar){.kind = SCALAR_SGPR, .number = (int)code};
    if (ttmp >= 0 && ttmp < generation->ttmps)
        return (struct scalar){.kind = SCALAR_TTMP, .number = ttmp};
    if (integer >= 0 && integer <= LARGEST_INTEGER)
        return (struct scalar){.kind = SCALAR_INTEGER, .number = integer};
    if (integer > LARGEST_INTEGER && LARGEST_INTEGER - integer >= LEAST_INTEGER)
        return (struct scalar){.kind = SCALAR_INTEGER, .number = LARGEST_INTEGER - integer};

    struct scalar scalar = {.kind = SCALAR_INVALID, .foreign = true};
    for (size_t i = 0; i < COUNT_OF(named) && scalar.foreign; i++)
        if (named[i].code == code && (!scalar.name || is_of_generation(target, i)))
            scalar = (struct scalar){SCALAR_NAMED, 0, &named[i].name, !is_native(target, i)};
    return scalar;
}

int mimg_register_code(const struct mimg_target *target, bool ttmp, unsigned number)
{
    const struct generation *generation = generation_of(target);
    if (ttmp)
        return number < generation->ttmps ? generation->ttmp_code + (int)number : -1;
    return number < generation->sgprs ? (int)number : -1;
}

int mimg_integer_code(uint64_t value)
{
    if (value <= LARGEST_INTEGER)
        return CODE_ZERO + (int)value;
    /* A negative one may be written in 32 bits, as 0xffffffff. */
    uint64_t magnitude = value <= UINT32_MAX ? UINT32_MAX - value + 1 : 0 - value;
    return magnitude <= -LEAST_INTEGER ? CODE_ZERO + LARGEST_INTEGER + (int)magnitude : -1;
}

int mimg_name_code(const struct mimg_target *target, const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        struct word word = {text, length}, known = {named[i].name.text, named[i].name.length};
        if (!starts_with(word, "src_"))
            drop_prefix(&known, "src_"); /* it is optional */
        if (is_native(target, i) && known.length == length && memcmp(known.text, text, length) == 0)
            return named[i].code;
    }
    return -1;
}
