#include "translate/plan.h"

#include <assert.h>
#include <string.h>

#include "support/number.h"
#include "translate/widths.h"

/* An instruction in the terms of libmimg's look-up. */
struct choice {
    enum mimg_operation operation;
    uint32_t variant;
    enum mimg_dim dim;
    uint8_t dmask;
};

static const struct cache_bits {
    uint32_t coherent_load, coherent_store, every_store, nontemporal, returns, no_sampler;
    bool has_policy; /* th and scope take the place of the bits */
} cache_bits[] = {
    /* GFX6's cache mishandles stores under a dword unless they write through. */
    [MIMG_GFX6] = {MIMG_GLC, MIMG_GLC, MIMG_GLC, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX7] = {MIMG_GLC, MIMG_GLC, 0, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX8] = {MIMG_GLC, MIMG_GLC, 0, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX9] = {MIMG_GLC, MIMG_GLC, 0, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX10] = {MIMG_GLC | MIMG_DLC, MIMG_GLC, 0, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX11] = {MIMG_GLC, 0, 0, MIMG_SLC, MIMG_GLC, MIMG_UNORM, false},
    [MIMG_GFX12] = {.has_policy = true},
};

/* What sets a generation's texture unit apart. */
static const struct quirks {
    bool integer_gather_shift, no_1d_images, no_fmask;
    bool stores_repeat_first; /* a store fills the channels outside dmask with its first, not 0 */
} quirks[] = {
    [MIMG_GFX6] = {.integer_gather_shift = true},
    [MIMG_GFX7] = {.integer_gather_shift = true},
    [MIMG_GFX8] = {.integer_gather_shift = true},
    [MIMG_GFX9] = {.no_1d_images = true},
    [MIMG_GFX11] = {.no_fmask = true},
    [MIMG_GFX12] = {.no_fmask = true, .stores_repeat_first = true},
};

_Static_assert(sizeof cache_bits / sizeof *cache_bits == MIMG_LATEST_GENERATION + 1,
               "one row a generation");
_Static_assert(sizeof quirks / sizeof *quirks == MIMG_LATEST_GENERATION + 1, "likewise");

static const struct {
    enum mimg_operation operation;
    char name[12];
} atomics[] = {
    [ATOMIC_LOAD] = {MIMG_ATOMIC_ADD, "add"},
    [ATOMIC_STORE] = {MIMG_ATOMIC_SWAP, "swap"},
    [ATOMIC_EXCHANGE] = {MIMG_ATOMIC_SWAP, "swap"},
    [ATOMIC_COMPARE_EXCHANGE] = {MIMG_ATOMIC_CMPSWAP, "cmpswap"},
    [ATOMIC_ADD] = {MIMG_ATOMIC_ADD, "add"},
    [ATOMIC_SUB] = {MIMG_ATOMIC_SUB, "sub"},
    [ATOMIC_SMIN] = {MIMG_ATOMIC_SMIN, "smin"},
    [ATOMIC_UMIN] = {MIMG_ATOMIC_UMIN, "umin"},
    [ATOMIC_SMAX] = {MIMG_ATOMIC_SMAX, "smax"},
    [ATOMIC_UMAX] = {MIMG_ATOMIC_UMAX, "umax"},
    [ATOMIC_AND] = {MIMG_ATOMIC_AND, "and"},
    [ATOMIC_OR] = {MIMG_ATOMIC_OR, "or"},
    [ATOMIC_XOR] = {MIMG_ATOMIC_XOR, "xor"},
    [ATOMIC_FMIN] = {MIMG_ATOMIC_FMIN, "fmin"},
    [ATOMIC_FMAX] = {MIMG_ATOMIC_FMAX, "fmax"},
    [ATOMIC_FADD] = {MIMG_ATOMIC_FADD, "add_flt"},
    [ATOMIC_PACKED_ADD_F16] = {MIMG_ATOMIC_PK_ADD_F16, "pk_add_f16"},
    [ATOMIC_PACKED_ADD_BF16] = {MIMG_ATOMIC_PK_ADD_BF16, "pk_add_bf16"},
};

void plan_remark(struct plan *plan, enum remark_kind kind, const char *text)
{
    assert(plan->remark_count < PLAN_MAX_REMARKS);
    plan->remark[plan->remark_count++] = (struct plan_remark){kind, text};
}

uint32_t plan_packed_offset(const struct operand *offset)
{
    uint32_t word = 0;
    for (unsigned i = 0; i < offset->count; i++)
        if (offset->constant >> i & 1)
            word |= (uint32_t)(offset->value[i] & 63) << 8 * i;
    return word;
}

static bool lacks(struct plan *plan, const char *what)
{
    plan->refusal = arena_format(plan->arena, "%s has no %s", plan->target->name, what);
    return false;
}

static bool lacks_opcode(struct plan *plan, struct choice choice)
{
    const struct access *access = plan->access;
    uint32_t variant = choice.variant;
    if (access->action == ACCESS_ATOMIC)
        return lacks(plan, arena_format(plan->arena, "%s_atomic_%s",
                                        access->shape == SHAPE_BUFFER ? "buffer" : "image",
                                        atomics[access->atomic].name));
    const char *stem = choice.operation == MIMG_GATHER4   ? "gather4"
                       : choice.operation == MIMG_GET_LOD ? "get_lod"
                                                          : "sample";
    const char *level = variant & MIMG_VARIANT_D    ? "_d"
                        : variant & MIMG_VARIANT_L  ? "_l"
                        : variant & MIMG_VARIANT_LZ ? "_lz"
                        : variant & MIMG_VARIANT_B  ? "_b"
                                                    : "";
    return lacks(plan, arena_format(plan->arena, "image_%s%s%s%s%s", stem,
                                    variant & MIMG_VARIANT_C ? "_c" : "", level,
                                    variant & MIMG_VARIANT_CL ? "_cl" : "",
                                    variant & MIMG_VARIANT_O ? "_o" : ""));
}

/* Whether the operand is there and does not fold away as a zero. */
static bool remains(const struct plan *plan, enum access_role role)
{
    const struct operand *operand = &plan->access->operand[role];
    if (!operand_is_constant(operand) || plan->options & SPV2MIMG_LITERAL)
        return operand->count > 0;
    uint64_t magnitude = number_mask(operand->bits - (operand->is_float ? 1U : 0U));
    for (unsigned i = 0; i < operand->count; i++)
        if (operand->value[i] & magnitude)
            return true;
    return false;
}

static enum mimg_dim choose_dim(const struct plan *plan)
{
    const struct access *access = plan->access;
    bool layered = (access->arrayed || access->multiview) && access->action != ACCESS_QUERY_LOD;
    if (access->shape == SHAPE_3D)
        return MIMG_DIM_3D;
    if (access->shape == SHAPE_CUBE)
        return MIMG_DIM_CUBE;
    if (access->shape == SHAPE_1D && !plan->filler)
        return layered ? MIMG_DIM_1D_ARRAY : MIMG_DIM_1D;
    if (access->multisampled && access->action != ACCESS_FRAGMENT_MASK)
        return layered ? MIMG_DIM_2D_MSAA_ARRAY : MIMG_DIM_2D_MSAA;
    return layered ? MIMG_DIM_2D_ARRAY : MIMG_DIM_2D;
}

static void set_cache_policy(const struct plan *plan, struct mimg_inst *inst)
{
    const struct access *access = plan->access;
    const struct cache_bits *bits = &cache_bits[plan->target->generation];
    bool atomic = access->action == ACCESS_ATOMIC, store = access->action == ACCESS_STORE;
    bool returns = atomic && !access->result_unread;
    if (bits->has_policy) {
        inst->scope = access->coherent ? MIMG_SCOPE_DEV : MIMG_SCOPE_CU;
        inst->th = returns ? MIMG_TH_ATOMIC_RETURN : access->nontemporal ? MIMG_TH_NT_RT : 0;
        return;
    }
    if (access->coherent && !atomic)
        inst->flags |= store ? bits->coherent_store : bits->coherent_load;
    inst->flags |= (store ? bits->every_store : 0) | (returns ? bits->returns : 0) |
                   (access->nontemporal ? bits->nontemporal : 0);
}

static void set_shape(const struct plan *plan, struct choice choice, struct mimg_inst *inst)
{
    mimg_set_dim(plan->target, inst, choice.dim);
    if (choice.operation != MIMG_SAMPLE && choice.operation != MIMG_GATHER4 &&
        choice.operation != MIMG_GET_LOD)
        inst->flags |= cache_bits[plan->target->generation].no_sampler;
    else if (plan->access->shape == SHAPE_RECT)
        inst->flags |= MIMG_UNORM;
}

static bool try_step(struct plan *plan, struct choice choice, struct plan_step *step)
{
    const struct access *access = plan->access;
    struct mimg_inst *inst = &step->inst;
    *inst = (struct mimg_inst){.dmask = choice.dmask, .flags = plan->a16 ? MIMG_A16 : 0};
    if (access->shape == SHAPE_BUFFER) {
        inst->opcode = mimg_buffer_opcode(plan->target, choice.operation, choice.dmask, plan->d16);
    } else {
        inst->opcode = mimg_image_opcode(plan->target, choice.operation, choice.variant);
        set_shape(plan, choice, inst);
    }
    if (choice.operation != MIMG_GET_RESINFO && choice.operation != MIMG_GET_LOD) {
        inst->flags |= (plan->d16 ? MIMG_D16 : 0) | (access->sparse ? MIMG_TFE : 0);
        set_cache_policy(plan, inst);
    }
    return inst->opcode && mimg_find_layout(plan->target, inst, &step->layout) == MIMG_OK;
}

static bool add_step(struct plan *plan, struct choice choice, enum access_role offset)
{
    assert(plan->step_count < PLAN_MAX_STEPS);
    struct plan_step *step = &plan->step[plan->step_count++];
    step->offset = offset;
    if (try_step(plan, choice, step))
        return true;
    if (plan->d16 && plan->access->sparse) {
        plan->d16 = plan->result_folded = false;
        plan_remark(
            plan, REMARK_D16_IMPOSSIBLE,
            "LLVM cannot assemble this with both tfe and d16: the result is read at 32 bits");
        if (try_step(plan, choice, step))
            return true;
    }
    assert(!step->inst.opcode);
    return lacks_opcode(plan, choice);
}

/* The components of a store's texel, but for those that the hardware fills in rightly. */
static unsigned written_components(const struct plan *plan)
{
    const struct access *access = plan->access;
    const struct operand *texel = &access->operand[ROLE_VALUE];
    if (plan->options & SPV2MIMG_LITERAL)
        return operand_all(texel);
    bool repeats_first = quirks[plan->target->generation].stores_repeat_first;
    unsigned written = access->shape == SHAPE_BUFFER ? 1 : 0, first = 0;
    for (unsigned i = 0; i < texel->count; i++) {
        bool is_zero = texel->constant >> i & 1 && texel->value[i] == 0;
        bool is_first_again = written && access->equal_components >> (4 * first + i) & 1;
        if (texel->undefined >> i & 1 || (repeats_first ? is_first_again : is_zero))
            continue;
        first = written ? first : i;
        written |= 1U << i;
    }
    return written ? written : 1;
}

/* The channels that hold what is read of a texel, or what is written. */
static uint8_t texel_dmask(const struct plan *plan)
{
    const struct access *access = plan->access;
    bool store = access->action == ACCESS_STORE;
    const struct operand *texel = store ? &access->operand[ROLE_VALUE] : &access->result;
    unsigned dmask = store ? written_components(plan) : access->read;
    if (texel->bits == 64)
        return 0x3;
    if (access->operand[ROLE_DREF].count)
        return 0x1;
    if (access->shape == SHAPE_BUFFER) /* only a prefix of the channels has an opcode */
        dmask |= dmask >> 1 | dmask >> 2 | dmask >> 3;
    return (uint8_t)dmask;
}

static uint32_t level_variant(struct plan *plan)
{
    const struct access *access = plan->access;
    uint32_t clamp = access->operand[ROLE_MIN_LOD].count ? MIMG_VARIANT_CL : 0;
    if (access->operand[ROLE_DDX].count)
        return MIMG_VARIANT_D | clamp;
    if (access->operand[ROLE_LOD].count)
        return remains(plan, ROLE_LOD) ? MIMG_VARIANT_L : MIMG_VARIANT_LZ;

    bool implicit = access->action == ACCESS_SAMPLE || access->implicit_gathers ||
                    access->operand[ROLE_BIAS].count;
    if (implicit && access->has_derivatives)
        return (remains(plan, ROLE_BIAS) ? MIMG_VARIANT_B : 0) | clamp;
    plan->lod_from_bias = remains(plan, ROLE_BIAS) || remains(plan, ROLE_MIN_LOD);
    return plan->lod_from_bias ? MIMG_VARIANT_L : MIMG_VARIANT_LZ;
}

static uint32_t offset_variant(const struct plan *plan, enum access_role role)
{
    return remains(plan, role) ? MIMG_VARIANT_O : 0;
}

static void warn_of_wrapped_offsets(struct plan *plan)
{
    for (unsigned role = ROLE_OFFSET; role < ROLE_OFFSETS + 4; role++) {
        const struct operand *offset = &plan->access->operand[role];
        for (unsigned i = 0; i < offset->count; i++) {
            int64_t value =
                offset->constant >> i & 1 ? number_signed(offset->value[i], offset->bits) : 0;
            if (value < -32 || value > 31) {
                plan_remark(plan, REMARK_OFFSET_WRAPS, "an offset outside -32 to 31 wraps around");
                return;
            }
        }
    }
}

static struct choice choose_sampling(struct plan *plan, enum mimg_operation operation)
{
    uint32_t variant = level_variant(plan);
    if (plan->access->operand[ROLE_DREF].count)
        variant |= MIMG_VARIANT_C;
    choose_address_widths(plan, variant);
    if (plan->g16 && plan->target->features & MIMG_HAS_G16)
        variant |= MIMG_VARIANT_G16;
    choose_data_width(plan);
    warn_of_wrapped_offsets(plan);
    return (struct choice){operation, variant, choose_dim(plan), texel_dmask(plan)};
}

static bool plan_sample(struct plan *plan)
{
    struct choice choice = choose_sampling(plan, MIMG_SAMPLE);
    choice.variant |= offset_variant(plan, ROLE_OFFSET);
    return add_step(plan, choice, ROLE_OFFSET);
}

/* A comparing gather whose implicit lod nobody asked for can do without it. */
static void drop_unasked_lod(struct plan *plan, struct choice *choice)
{
    const struct access *access = plan->access;
    bool has_offset = remains(plan, ROLE_OFFSET) || access->operand[ROLE_OFFSETS].count;
    if (choice->variant == MIMG_VARIANT_C && has_offset && !access->operand[ROLE_BIAS].count &&
        !mimg_image_opcode(plan->target, MIMG_GATHER4, MIMG_VARIANT_C | MIMG_VARIANT_O)) {
        choice->variant |= MIMG_VARIANT_LZ;
        plan_remark(plan, REMARK_GATHER_LEVEL_ZERO,
                    "this target has no image_gather4_c_o, so the gather reads level 0");
    }
}

static bool add_four_gathers(struct plan *plan, struct choice choice)
{
    /* Any of the four may be the one that is not resident. */
    unsigned wanted = plan->access->sparse ? 0xf : plan->access->read;
    plan->kind = PLAN_FOUR_GATHERS;
    plan_remark(plan, REMARK_FOUR_GATHERS,
                "each of the four offsets needs a gather of its own, for one texel");
    for (unsigned i = 0; i < 4; i++) {
        struct choice one = choice;
        one.variant |= offset_variant(plan, ROLE_OFFSETS + i);
        if (wanted >> i & 1 && !add_step(plan, one, ROLE_OFFSETS + i))
            return false;
    }
    return true;
}

static bool plan_gather(struct plan *plan)
{
    const struct access *access = plan->access;
    plan->integer_gather =
        !access->result.is_float && quirks[plan->target->generation].integer_gather_shift;
    struct choice choice = choose_sampling(plan, MIMG_GATHER4);
    const struct operand *component = &access->operand[ROLE_COMPONENT];
    choice.dmask = (uint8_t)(1U << (component->count ? component->value[0] : 0));
    drop_unasked_lod(plan, &choice);

    if (plan->integer_gather && access->shape != SHAPE_RECT)
        add_step(plan, (struct choice){MIMG_GET_RESINFO, 0, choice.dim, 0x3}, ROLE_OFFSET);
    if (access->operand[ROLE_OFFSETS].count)
        return add_four_gathers(plan, choice);
    choice.variant |= offset_variant(plan, ROLE_OFFSET);
    return add_step(plan, choice, ROLE_OFFSET);
}

static bool add_only_step(struct plan *plan, enum mimg_operation operation, uint32_t variant,
                          unsigned dmask)
{
    choose_address_widths(plan, variant);
    return add_step(plan, (struct choice){operation, variant, choose_dim(plan), (uint8_t)dmask},
                    ROLE_OFFSET);
}

static bool plan_transfer(struct plan *plan, enum mimg_operation operation)
{
    plan->adds_offset = remains(plan, ROLE_OFFSET);
    choose_data_width(plan);
    return add_only_step(plan, operation, remains(plan, ROLE_LOD) ? MIMG_VARIANT_MIP : 0,
                         texel_dmask(plan));
}

static bool plan_atomic(struct plan *plan)
{
    const struct access *access = plan->access;
    unsigned dwords = access->operand[ROLE_VALUE].bits / 32U;
    if (access->atomic == ATOMIC_COMPARE_EXCHANGE)
        dwords *= 2;
    return add_only_step(plan, atomics[access->atomic].operation, 0, (1U << dwords) - 1);
}

static bool plan_query(struct plan *plan, enum mimg_operation operation)
{
    const struct access *access = plan->access;
    if (access->action == ACCESS_QUERY_LEVELS)
        plan->channel[0] = 3;
    if (access->action == ACCESS_QUERY_SIZE && plan->filler)
        plan->channel[1] = 2;
    unsigned dmask = 0;
    for (unsigned i = 0; i < access->result.count; i++)
        dmask |= (access->read >> i & 1U) << plan->channel[i];
    return add_only_step(plan, operation, 0, dmask);
}

static bool without_steps(struct plan *plan, enum plan_kind kind)
{
    plan->kind = kind;
    return true;
}

static void start(struct plan *plan)
{
    const struct access *access = plan->access;
    plan->kind = PLAN_INSTRUCTION;
    plan->a16 = plan->g16 = plan->d16 = plan->result_folded = false;
    plan->adds_offset = plan->lod_from_bias = plan->integer_gather = false;
    plan->samples_cube = access->shape == SHAPE_CUBE && access_has_sampler(access);
    plan->filler = access->shape == SHAPE_1D && quirks[plan->target->generation].no_1d_images;
    memcpy(plan->channel, (uint8_t[]){0, 1, 2, 3}, sizeof plan->channel);
    plan->step_count = plan->remark_count = 0;
    plan->refusal = NULL;
}

bool plan_make(struct plan *plan)
{
    const struct access *access = plan->access;
    start(plan);
    if (!(plan->target->features & MIMG_HAS_IMAGES))
        return lacks(plan, "image instructions");
    if (access->sparse && !(plan->target->features & MIMG_HAS_TFE))
        return lacks(plan, "tfe, which a sparse operation needs");

    switch (access->action) {
    case ACCESS_SAMPLE:
        return plan_sample(plan);
    case ACCESS_GATHER:
        return plan_gather(plan);
    case ACCESS_LOAD:
        return plan_transfer(plan, MIMG_LOAD);
    case ACCESS_STORE:
        return plan_transfer(plan, MIMG_STORE);
    case ACCESS_ATOMIC:
        return plan_atomic(plan);
    case ACCESS_FRAGMENT_MASK:
        if (quirks[plan->target->generation].no_fmask)
            return without_steps(plan, PLAN_IDENTITY_MASK);
        return add_only_step(plan, MIMG_LOAD, 0, 0x1);
    case ACCESS_QUERY_LOD:
        return plan_query(plan, MIMG_GET_LOD);
    case ACCESS_QUERY_SIZE:
    case ACCESS_QUERY_LEVELS:
        if (access->shape == SHAPE_BUFFER)
            return without_steps(plan, PLAN_DESCRIPTOR_READ);
        return plan_query(plan, MIMG_GET_RESINFO);
    default:
        assert(access->action == ACCESS_QUERY_SAMPLES);
        return without_steps(plan, PLAN_DESCRIPTOR_READ);
    }
}
