#include "translate/widths.h"

#include "support/number.h"

/* How a group of operands stands to a 16-bit mode. */
struct fit {
    bool native;         /* some operand has a 16-bit type */
    bool converted;      /* some component is widened from 16 bits */
    bool narrow;         /* some component is a constant that 16 bits hold */
    const char *wide;    /* the first operand that needs 32 bits */
    enum half_loss loss; /* why one that is written as widened needs them */
};

static bool folds(const struct plan *plan)
{
    return !(plan->options & SPV2MIMG_LITERAL);
}

static bool has(const struct plan *plan, enum mimg_feature feature)
{
    return plan->target->features & feature;
}

static bool constant_fits(const struct operand *operand, unsigned component)
{
    if (!(operand->constant >> component & 1))
        return false;
    uint64_t value = operand->value[component];
    return operand->is_float ? number_is_normal_half(value, operand->bits) : value <= UINT16_MAX;
}

static void add_operand(struct fit *fit, const struct operand *operand, const char *name,
                        bool may_fold)
{
    if (operand->count && operand->bits == 16) {
        fit->native = true;
        return;
    }
    if (may_fold && !fit->loss)
        fit->loss = operand->half_loss;
    for (unsigned i = 0; i < operand->count; i++) {
        if (may_fold && operand->widened >> i & 1)
            fit->converted = true;
        else if (may_fold && operand->narrow >> i & 1)
            fit->narrow = true;
        else if (!(may_fold && constant_fits(operand, i)) && !fit->wide)
            fit->wide = name;
    }
}

/* Whether the shader's author meant it to be 16-bit, and would want to hear if it is not. */
static bool wants_16(struct fit fit)
{
    return fit.native || fit.converted;
}

static bool fits_16(struct fit fit)
{
    return (wants_16(fit) || fit.narrow) && !fit.wide;
}

static void lose(struct plan *plan, enum remark_kind kind, const char *mode)
{
    plan_remark(plan, kind,
                arena_format(plan->arena, "%s has no %s: the values are converted to 32 bits",
                             plan->target->name, mode));
}

/* What stands between a conversion and an operand, and between the result and a conversion. */
static const struct {
    const char *of_operand, *of_result;
} losses[HALF_LOSSES] = {
    [HALF_CANCELLED] = {"is narrowed to 16 bits only to be widened again, which a driver cancels",
                        "the result is converted to f16 and back, which a driver cancels"},
    [HALF_CONVERTED_DIRECTLY] =
        {"is converted to 16 bits only to be widened, so a driver converts straight to 32",
         "the result is converted to f16 and then to an integer, which a driver does in one step"},
    [HALF_CHOSEN_WIDE] = {"is widened before a branch chooses it",
                          "the result is chosen by a branch before it is converted to f16"},
    [HALF_UNDEFINED] = {"is an undefined f16, which a driver widens to a NaN", NULL},
    [HALF_PACKED] = {NULL, "packHalf2x16 rounds toward zero, which d16 does not"},
    [HALF_ROUNDED] = {NULL,
                      "the conversion to f16 has a rounding mode, which d16 does not promise"},
    [HALF_SPARSE] = {NULL, "a driver folds no conversion into a sparse read"},
};

/* Returns whether there is one. */
static bool explain_loss(struct plan *plan, enum remark_kind kind, const char *what,
                         enum half_loss loss)
{
    if (loss)
        plan_remark(plan, kind, arena_format(plan->arena, "%s %s", what, losses[loss].of_operand));
    return loss;
}

/* Why set-up code needs these coordinates at 32 bits, whatever the other operands are. */
static const char *wide_set_up(const struct plan *plan)
{
    const struct access *access = plan->access;
    if (plan->samples_cube)
        return "a cube's face is chosen in f32, so the address is widened";
    if (access->shape == SHAPE_BUFFER)
        return "a texel buffer's index is always 32-bit";
    if (access->shape == SHAPE_SUBPASS)
        return "a subpass coordinate is added to FragCoord at 32 bits";
    if (plan->adds_offset)
        return "the offset is added to the coordinates at 32 bits";
    if (access->action == ACCESS_SAMPLE && !access->operand[ROLE_COORDINATE].is_float)
        return "integer coordinates are converted to f32";
    return NULL;
}

static void explain_mixed(struct plan *plan, struct fit coordinates, const char *wide)
{
    bool is_float = plan->access->operand[ROLE_COORDINATE].is_float;
    const char *small = is_float ? "f16" : "16-bit", *large = is_float ? "f32" : "32-bit";
    if (wants_16(coordinates) && !coordinates.wide)
        plan_remark(
            plan, REMARK_A16_LOST,
            arena_format(plan->arena, "coordinates are %s but %s is %s", small, wide, large));
    else if (wants_16(coordinates))
        plan_remark(plan, REMARK_A16_LOST,
                    arena_format(plan->arena, "only some coordinates are %s", small));
}

static void choose_a16(struct plan *plan, uint32_t variant, struct fit gradients)
{
    const struct operand *operand = plan->access->operand;
    bool fold = folds(plan) && plan->access->action != ACCESS_QUERY_SIZE;
    struct fit coordinates = {0};
    /* The quotient of two widened halves is no half. */
    add_operand(&coordinates, &operand[ROLE_COORDINATE], "a coordinate",
                fold && !plan->access->projective);

    struct fit all = coordinates;
    if (variant & MIMG_VARIANT_B || plan->lod_from_bias)
        add_operand(&all, &operand[ROLE_BIAS], "bias", fold);
    if (variant & (MIMG_VARIANT_L | MIMG_VARIANT_MIP) || plan->access->action == ACCESS_QUERY_SIZE)
        add_operand(&all, &operand[ROLE_LOD], "lod", fold);
    add_operand(&all, &operand[ROLE_MIN_LOD], "min_lod", fold);
    add_operand(&all, &operand[ROLE_SAMPLE], "the sample index", fold);
    if (!has(plan, MIMG_HAS_G16)) {
        all.native |= gradients.native;
        all.converted |= gradients.converted;
        all.narrow |= gradients.narrow;
        all.wide = all.wide ? all.wide : gradients.wide;
    }
    if (folds(plan) && plan->access->projective && !coordinates.native &&
        operand[ROLE_COORDINATE].widened)
        plan_remark(plan, REMARK_A16_IMPOSSIBLE,
                    "the coordinates are f16, but are divided by q in f32");
    if (has(plan, MIMG_HAS_A16) && !wide_set_up(plan) &&
        explain_loss(plan, REMARK_A16_LOST, "a coordinate", coordinates.loss))
        return;
    if (!wants_16(all) && (!all.narrow || plan->access->action == ACCESS_QUERY_LOD))
        return;

    const char *set_up = wide_set_up(plan);
    if (!has(plan, MIMG_HAS_A16)) {
        if (coordinates.native)
            lose(plan, REMARK_A16_IMPOSSIBLE, "a16");
    } else if (set_up) {
        if (folds(plan) ? wants_16(coordinates) : coordinates.native)
            plan_remark(plan, REMARK_A16_IMPOSSIBLE, set_up);
    } else if (all.wide) {
        explain_mixed(plan, coordinates, all.wide);
    } else {
        plan->a16 = true;
    }
}

static void choose_g16(struct plan *plan, struct fit gradients)
{
    if (!has(plan, MIMG_HAS_G16)) {
        plan->g16 = plan->a16;
        if (gradients.native && !plan->g16)
            lose(plan, REMARK_G16_IMPOSSIBLE, "g16");
    } else if (plan->samples_cube) {
        if (gradients.native)
            plan_remark(plan, REMARK_G16_IMPOSSIBLE, "a cube's gradients are projected in f32");
    } else if (explain_loss(plan, REMARK_G16_LOST, "a gradient", gradients.loss)) {
        return;
    } else if (wants_16(gradients) && gradients.wide) {
        plan_remark(plan, REMARK_G16_LOST, "only some gradients are f16");
    } else {
        plan->g16 = fits_16(gradients);
    }
}

void choose_address_widths(struct plan *plan, uint32_t variant)
{
    struct fit gradients = {0};
    add_operand(&gradients, &plan->access->operand[ROLE_DDX], "a gradient", folds(plan));
    add_operand(&gradients, &plan->access->operand[ROLE_DDY], "a gradient", folds(plan));
    choose_a16(plan, variant, gradients);
    if (variant & MIMG_VARIANT_D)
        choose_g16(plan, gradients);
}

/* An integer constant fits only if d16 would extend it as the image's type asks. */
static bool stores_16(struct plan *plan)
{
    const struct operand *value = &plan->access->operand[ROLE_VALUE];
    bool expands = folds(plan) && has(plan, MIMG_HAS_A16);
    struct fit fit = {0};
    if (expands && value->bits == 32) {
        bool fits = (value->widened | value->narrow) == operand_all(value);
        if (!explain_loss(plan, REMARK_D16_TEXEL_LOST, "a component of the texel",
                          value->half_loss) &&
            !fits && value->widened)
            plan_remark(plan, REMARK_D16_TEXEL_LOST,
                        "only some components of the texel are 16-bit");
        return fits;
    }
    add_operand(&fit, value, "the texel", folds(plan) && value->is_float && value->bits == 32);
    return wants_16(fit) && !fit.wide;
}

static bool loads_16(struct plan *plan)
{
    const struct access *access = plan->access;
    if (access->result.bits != 32 || !access->result.is_float)
        return access->result.bits == 16;
    if (access->read_as_f16 && !access->read_as_is && !access->result.half_loss) {
        plan->result_folded = has(plan, MIMG_HAS_D16);
        return true;
    }
    if (access->relaxed && plan->options & SPV2MIMG_RELAXED_PRECISION)
        return true;
    enum remark_kind kind = access->sparse || access->result.half_loss == HALF_ROUNDED
                                ? REMARK_D16_IMPOSSIBLE
                                : REMARK_D16_RESULT_LOST;
    if (access->result.half_loss && has(plan, MIMG_HAS_D16))
        plan_remark(plan, kind, losses[access->result.half_loss].of_result);
    else if (access->read_as_f16 && has(plan, MIMG_HAS_D16))
        plan_remark(plan, kind, "the result is converted to f16, but also used as f32");
    return false;
}

void choose_data_width(struct plan *plan)
{
    const struct access *access = plan->access;
    bool stores = access->action == ACCESS_STORE;
    if (!(stores ? stores_16(plan) : loads_16(plan)))
        return;
    if (plan->integer_gather && plan->samples_cube)
        plan_remark(plan, REMARK_D16_IMPOSSIBLE,
                    "this target's integer cube gather is corrected at 32 bits");
    else if (has(plan, MIMG_HAS_D16))
        plan->d16 = true;
    else if ((stores ? access->operand[ROLE_VALUE] : access->result).bits == 16)
        lose(plan, REMARK_D16_IMPOSSIBLE, "d16");
}
