#include "translate/describe.h"

#include <assert.h>

#include "support/digits.h"
#include "support/number.h"

enum { SAMPLER_REGISTER = 8, VALUE_TEXT_SIZE = 32 };

typedef struct spv2mimg_part describe_part(const struct plan *, const struct plan_step *,
                                           enum mimg_role);

static char *new_text_end(const struct plan *plan)
{
    char *end = ARENA_ARRAY(plan->arena, char, VALUE_TEXT_SIZE) + VALUE_TEXT_SIZE - 1;
    *end = '\0';
    return end;
}

static const char *hex_text(const struct plan *plan, uint64_t value, unsigned at_least)
{
    unsigned needed = digits_needed(value, 16);
    char *text =
        digits_before(new_text_end(plan), value, 16, needed > at_least ? needed : at_least);
    *--text = 'x';
    *--text = '0';
    return text;
}

static const char *decimal_text(const struct plan *plan, bool negative, uint64_t whole,
                                uint64_t millionths)
{
    char *text = new_text_end(plan);
    if (millionths) {
        unsigned digits = 6;
        for (; millionths % 10 == 0; millionths /= 10)
            digits--;
        text = digits_before(text, millionths, 10, digits);
        *--text = '.';
    }
    text = digits_before(text, whole, 10, digits_needed(whole, 10));
    if (negative)
        *--text = '-';
    return text;
}

static const char *constant_text(const struct plan *plan, const struct operand *operand, unsigned i)
{
    if (!(operand->constant >> i & 1))
        return NULL;
    uint64_t value = operand->value[i];
    if (!operand->is_float) {
        bool negative = operand->is_signed && number_signed(value, operand->bits) < 0;
        return decimal_text(plan, negative, negative ? -value & number_mask(operand->bits) : value,
                            0);
    }
    double real = number_to_double(value, operand->bits), magnitude = real < 0 ? -real : real;
    if (real != 0 && !(magnitude >= 1e-3 && magnitude < 1e9))
        return hex_text(plan, value, operand->bits / 4U);
    uint64_t millionths = (uint64_t)(magnitude * 2e6 + 1) / 2;
    return decimal_text(plan, real < 0, millionths / 1000000, millionths % 1000000);
}

static bool is_size_helper(const struct plan *plan, const struct plan_step *step)
{
    return plan->integer_gather && plan->access->shape != SHAPE_RECT && step == plan->step;
}

/* How set-up code makes coordinate i; NULL when it is the operand's own. */
static const char *coordinate_formula(const struct plan *plan, unsigned i)
{
    static const char projected[][4] = {"s/q", "t/q", "r/q"};
    static const char offset[][12] = {"s+offset.x", "t+offset.y", "r+offset.z"};
    static const char subpass[][16] = {"s+FragCoord.x", "t+FragCoord.y"};
    static const char shifted[][16] = {"s-0.5/width", "t-0.5/height"};
    static const char cube[][16] = {"sc/|ma|+1.5", "tc/|ma|+1.5"};
    static const char shifted_cube[][24] = {"sc/|ma|+1.5-0.5/width", "tc/|ma|+1.5-0.5/height"};
    const struct access *access = plan->access;
    if (plan->samples_cube)
        return plan->integer_gather ? shifted_cube[i] : cube[i];
    if (plan->integer_gather)
        return access->shape != SHAPE_RECT ? shifted[i] : i ? "t-0.5" : "s-0.5";
    if (access->projective)
        return projected[i];
    if (access->shape == SHAPE_SUBPASS)
        return subpass[i];
    return plan->adds_offset ? offset[i] : NULL;
}

static struct spv2mimg_part from_operand(const struct plan *plan, enum mimg_role role,
                                         enum access_role source, unsigned i, const char *formula)
{
    const char *value = formula ? NULL : constant_text(plan, &plan->access->operand[source], i);
    return (struct spv2mimg_part){mimg_role_name(role), formula, value};
}

static struct spv2mimg_part gradient_part(const struct plan *plan, enum mimg_role role)
{
    bool along_x = role < MIMG_ROLE_DSDY;
    unsigned i = role - (along_x ? MIMG_ROLE_DSDX : MIMG_ROLE_DSDY);
    if (plan->filler && i == 1)
        return (struct spv2mimg_part){"filler", NULL, "0"};
    return from_operand(plan, role, along_x ? ROLE_DDX : ROLE_DDY, i,
                        plan->samples_cube ? "on the face" : NULL);
}

static struct spv2mimg_part lod_part(const struct plan *plan, const struct plan_step *step)
{
    const struct operand *operand = plan->access->operand;
    bool helper = is_size_helper(plan, step);
    if (plan->lod_from_bias && !helper)
        return (struct spv2mimg_part){"lod",
                                      !operand[ROLE_MIN_LOD].count ? "bias"
                                      : operand[ROLE_BIAS].count   ? "max(bias,min_lod)"
                                                                   : "max(0,min_lod)",
                                      NULL};
    if (helper || !operand[ROLE_LOD].count)
        return (struct spv2mimg_part){"lod", NULL, "0"};
    return from_operand(plan, MIMG_ROLE_LOD, ROLE_LOD, 0, NULL);
}

static struct spv2mimg_part address_part(const struct plan *plan, const struct plan_step *step,
                                         enum mimg_role role)
{
    const struct access *access = plan->access;
    const struct operand *offset = &access->operand[step->offset];
    bool is_float = access->operand[ROLE_COORDINATE].is_float;
    switch (role) {
    case MIMG_ROLE_OFFSET:
        return (struct spv2mimg_part){
            "offset", NULL,
            operand_is_constant(offset) ? hex_text(plan, plan_packed_offset(offset), 4) : NULL};
    case MIMG_ROLE_BIAS:
        return from_operand(plan, role, ROLE_BIAS, 0, NULL);
    case MIMG_ROLE_DREF:
        return from_operand(plan, role, ROLE_DREF, 0, access->projective ? "dref/q" : NULL);
    case MIMG_ROLE_S:
    case MIMG_ROLE_T:
    case MIMG_ROLE_R:
        if (plan->filler && role == MIMG_ROLE_T)
            return (struct spv2mimg_part){"filler", NULL, access_has_sampler(access) ? "0.5" : "0"};
        return from_operand(plan, role, ROLE_COORDINATE, role - MIMG_ROLE_S,
                            coordinate_formula(plan, role - MIMG_ROLE_S));
    case MIMG_ROLE_INDEX:
        return from_operand(plan, role, ROLE_COORDINATE, 0,
                            plan->adds_offset ? "index+offset" : NULL);
    case MIMG_ROLE_LAYER:
        return from_operand(plan, role, ROLE_COORDINATE, access->dimensions,
                            access->multiview ? "ViewIndex"
                            : is_float        ? "round(layer)"
                                              : NULL);
    case MIMG_ROLE_FACE:
        return from_operand(plan, role, ROLE_COORDINATE, 2,
                            !plan->samples_cube                          ? NULL
                            : access->operand[ROLE_COORDINATE].count > 3 ? "id+8*round(layer)"
                                                                         : "id");
    case MIMG_ROLE_SAMPLE:
        return from_operand(plan, role, ROLE_SAMPLE, 0, NULL);
    case MIMG_ROLE_LOD:
        return lod_part(plan, step);
    case MIMG_ROLE_MIN_LOD:
        return from_operand(plan, role, ROLE_MIN_LOD, 0, NULL);
    default:
        assert(role >= MIMG_ROLE_DSDX && role <= MIMG_ROLE_DRDY);
        return gradient_part(plan, role);
    }
}

static const char *size_name(const struct plan *plan, unsigned channel)
{
    const struct access *access = plan->access;
    if (channel == 0 || channel == 3)
        return channel ? "levels" : "width";
    if (channel == 1)
        return access->shape == SHAPE_1D ? "layers" : "height";
    return access->shape == SHAPE_3D ? "depth" : access->shape == SHAPE_CUBE ? "faces" : "layers";
}

static const char *channel_name(const struct plan *plan, unsigned channel)
{
    static const char colours[][2] = {"r", "g", "b", "a"};
    const struct access *access = plan->access;
    switch (access->action) {
    case ACCESS_GATHER: /* a gather's own data is texels; this is its size query */
    case ACCESS_QUERY_SIZE:
    case ACCESS_QUERY_LEVELS:
        return size_name(plan, channel);
    case ACCESS_QUERY_LOD:
        return channel ? "lod" : "level";
    case ACCESS_FRAGMENT_MASK:
        return "mask";
    default:
        if (access->result.bits == 64 || access->operand[ROLE_VALUE].bits == 64)
            return channel ? "r_high" : "r";
        return access->operand[ROLE_DREF].count ? "compared" : colours[channel];
    }
}

static struct spv2mimg_part data_part(const struct plan *plan, const struct plan_step *step,
                                      enum mimg_role role)
{
    (void)step;
    const struct operand *value = &plan->access->operand[ROLE_VALUE];
    bool in_one_dword = value->count && value->bits <= 32;
    if (role >= MIMG_ROLE_X && role <= MIMG_ROLE_W) {
        unsigned channel = role - MIMG_ROLE_X;
        return (struct spv2mimg_part){channel_name(plan, channel), NULL,
                                      in_one_dword ? constant_text(plan, value, channel) : NULL};
    }
    if (role == MIMG_ROLE_VALUE && in_one_dword)
        return from_operand(plan, role, ROLE_VALUE, 0, NULL);
    if (role == MIMG_ROLE_COMPARATOR && in_one_dword)
        return from_operand(plan, role, ROLE_COMPARATOR, 0, NULL);
    return (struct spv2mimg_part){mimg_role_name(role), NULL, NULL};
}

static const struct spv2mimg_dword *const *describe_dwords(const struct plan *plan,
                                                           const struct plan_step *step,
                                                           const struct mimg_dword *dwords,
                                                           unsigned count, describe_part *describe)
{
    struct described {
        struct spv2mimg_dword dword;
        struct spv2mimg_part part[2];
    } *all = ARENA_ZEROED(plan->arena, struct described, count);
    const struct spv2mimg_dword **list =
        ARENA_ARRAY(plan->arena, const struct spv2mimg_dword *, count);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned half = 0; half < 2; half++)
            if (dwords[i].role[half] != MIMG_ROLE_NONE)
                all[i].part[half] = describe(plan, step, dwords[i].role[half]);
        all[i].dword = (struct spv2mimg_dword){dwords[i].halves, &all[i].part[0], &all[i].part[1]};
        list[i] = &all[i].dword;
    }
    return list;
}

static void assign_registers(const struct plan *plan, const struct plan_step *step,
                             struct mimg_inst *inst)
{
    enum access_action action = plan->access->action;
    unsigned data = 0;
    if (action == ACCESS_STORE || action == ACCESS_ATOMIC || inst->flags & MIMG_TFE)
        data = step->layout.address_dwords;
    if (plan->target->features & MIMG_HAS_EVEN_VGPRS)
        data += data % 2;
    mimg_set_address(plan->target, inst, 0, step->layout.address_dwords);
    inst->data = (struct mimg_range){(uint16_t)data, step->layout.data_dwords};
    inst->resource = (struct mimg_range){0, plan->access->shape == SHAPE_BUFFER ? 4 : 8};
    if (access_has_sampler(plan->access) && !is_size_helper(plan, step))
        inst->sampler = (struct mimg_range){SAMPLER_REGISTER, 4};
}

static const char *purpose(const struct plan *plan, const struct plan_step *step)
{
    static const char gathers[][16] = {"gather 1 of 4", "gather 2 of 4", "gather 3 of 4",
                                       "gather 4 of 4"};
    if (is_size_helper(plan, step))
        return "the size, for an integer gather's half-texel shift";
    if (plan->access->action == ACCESS_FRAGMENT_MASK)
        return "from the FMASK descriptor";
    return plan->kind == PLAN_FOUR_GATHERS ? gathers[step->offset - ROLE_OFFSETS] : NULL;
}

static const struct spv2mimg_instruction *describe_step(const struct plan *plan,
                                                        const struct plan_step *step)
{
    struct described {
        struct spv2mimg_instruction instruction;
        struct mimg_inst inst;
        uint32_t words[MIMG_MAX_WORDS];
    } *all = ARENA_ARRAY(plan->arena, struct described, 1);
    const struct mimg_layout *layout = &step->layout;
    all->inst = step->inst;
    assign_registers(plan, step, &all->inst);
    all->instruction = (struct spv2mimg_instruction){
        .inst = &all->inst,
        .words = all->words,
        .address =
            describe_dwords(plan, step, layout->address, layout->address_dwords, address_part),
        .address_dwords = layout->address_dwords,
        .data = describe_dwords(plan, step, layout->data, layout->data_dwords, data_part),
        .data_dwords = layout->data_dwords,
        .buffer = plan->access->shape == SHAPE_BUFFER,
        .purpose = purpose(plan, step),
    };
    enum mimg_status status = mimg_encode(plan->target, &all->inst, all->words, MIMG_MAX_WORDS,
                                          &all->instruction.word_count);
    assert(status == MIMG_OK);
    (void)status;
    return &all->instruction;
}

static const char *descriptor_read(const struct plan *plan)
{
    if (plan->kind == PLAN_IDENTITY_MASK)
        return "this target has no FMASK, so the mask is always 0x76543210";
    if (plan->kind != PLAN_DESCRIPTOR_READ)
        return NULL;
    if (plan->access->action == ACCESS_QUERY_SAMPLES)
        return "the sample count is 1 << LAST_LEVEL, from dword 3 of the descriptor";
    return "the size is read from dword 2 of the descriptor";
}

void describe_plan(const struct plan *plan, struct spv2mimg_operation *operation)
{
    const struct spv2mimg_instruction **list =
        ARENA_ARRAY(plan->arena, const struct spv2mimg_instruction *, plan->step_count);
    for (unsigned i = 0; i < plan->step_count; i++)
        list[i] = describe_step(plan, &plan->step[i]);
    operation->instructions = list;
    operation->instruction_count = plan->step_count;
    operation->descriptor_read = descriptor_read(plan);
}
