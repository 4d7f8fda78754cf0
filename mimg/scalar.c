/* The scalar operand codes, which a buffer's soffset uses in full. */
#include "internal.h"

#include <string.h>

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

struct scalar mimg_scalar(const struct mimg_target *target, unsigned code)
{
    const struct generation *generation = generation_of(target);
    int ttmp = (int)code - generation->ttmp_code, integer = (int)code - CODE_ZERO;

    if (code < generation->sgprs)
        return (struct scalar){SCALAR_SGPR, (int)code, NULL};
    if (ttmp >= 0 && ttmp < generation->ttmps)
        return (struct scalar){SCALAR_TTMP, ttmp, NULL};
    if (integer >= 0 && integer <= LARGEST_INTEGER)
        return (struct scalar){SCALAR_INTEGER, integer, NULL};
    if (integer > LARGEST_INTEGER && LARGEST_INTEGER - integer >= LEAST_INTEGER)
        return (struct scalar){SCALAR_INTEGER, LARGEST_INTEGER - integer, NULL};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].code == code && named[i].first <= target->generation &&
            target->generation <= named[i].last)
            return (struct scalar){SCALAR_NAMED, 0, &named[i].name};
    return (struct scalar){SCALAR_INVALID, 0, NULL};
}

static bool same_scalar(struct scalar a, struct scalar b)
{
    if (a.kind != b.kind)
        return false;
    return a.kind == SCALAR_NAMED ? strcmp(a.name->text, b.name->text) == 0 : a.number == b.number;
}

int mimg_scalar_code(const struct mimg_target *target, struct scalar scalar)
{
    const struct generation *generation = generation_of(target);
    int code = scalar.number;
    if (scalar.kind == SCALAR_NAMED) {
        for (size_t i = 0; i < COUNT_OF(named); i++)
            if (strcmp(named[i].name.text, scalar.name->text) == 0 &&
                same_scalar(mimg_scalar(target, named[i].code), scalar))
                return named[i].code;
        return -1;
    }
    if (scalar.kind == SCALAR_TTMP)
        code += generation->ttmp_code;
    if (scalar.kind == SCALAR_INTEGER)
        code = CODE_ZERO + (code >= 0 ? code : LARGEST_INTEGER - code);
    return same_scalar(mimg_scalar(target, (unsigned)code), scalar) ? code : -1;
}
