/* What each address and data register holds, and so how many there are. */
#include "internal.h"

struct shape {
    uint8_t gradients; /* in each direction */
    uint8_t coordinates[4];
    bool da;
};

static const struct shape shapes[MIMG_DIM_UNKNOWN + 1] = {
    [MIMG_DIM_1D] = {1, {MIMG_ROLE_S}, false},
    [MIMG_DIM_2D] = {2, {MIMG_ROLE_S, MIMG_ROLE_T}, false},
    [MIMG_DIM_3D] = {3, {MIMG_ROLE_S, MIMG_ROLE_T, MIMG_ROLE_R}, false},
    [MIMG_DIM_CUBE] = {2, {MIMG_ROLE_S, MIMG_ROLE_T, MIMG_ROLE_FACE}, true},
    [MIMG_DIM_1D_ARRAY] = {1, {MIMG_ROLE_S, MIMG_ROLE_LAYER}, true},
    [MIMG_DIM_2D_ARRAY] = {2, {MIMG_ROLE_S, MIMG_ROLE_T, MIMG_ROLE_LAYER}, true},
    [MIMG_DIM_2D_MSAA] = {2, {MIMG_ROLE_S, MIMG_ROLE_T, MIMG_ROLE_SAMPLE}, false},
    [MIMG_DIM_2D_MSAA_ARRAY] = {2,
                                {MIMG_ROLE_S, MIMG_ROLE_T, MIMG_ROLE_LAYER, MIMG_ROLE_SAMPLE},
                                true},
};

enum {
    GRADIENTS = MIMG_VARIANT_D | MIMG_VARIANT_CD,
    LEVEL = MIMG_VARIANT_L | MIMG_VARIANT_MIP,
};

/* Registers being filled in order. */
struct run {
    struct mimg_dword *dwords;
    unsigned count;
    bool open; /* the last register's upper half is free for the next half */
};

static inline void push(struct run *run, unsigned role, bool half)
{
    if (half && run->open)
        run->dwords[run->count - 1].role[1] = (uint8_t)role;
    else
        run->dwords[run->count++] = (struct mimg_dword){{(uint8_t)role, MIMG_ROLE_NONE}, half};
    run->open = half && !run->open;
}

/* Consecutive roles that share no register with what follows. */
static inline void push_group(struct run *run, unsigned first_role, unsigned count, bool halves)
{
    for (unsigned i = 0; i < count; i++)
        push(run, first_role + i, halves);
    run->open = false;
}

static bool push_image_address(struct run *run, const struct mimg_target *target,
                               const struct mimg_inst *inst)
{
    uint32_t variant = inst->opcode->variant;
    const struct shape *shape = &shapes[inst->dim];
    bool a16 = inst->flags & MIMG_A16;
    bool g16 = target->features & MIMG_HAS_G16 ? variant & MIMG_VARIANT_G16 : a16;

    if (variant & MIMG_VARIANT_O)
        push_group(run, MIMG_ROLE_OFFSET, 1, false);
    if (variant & MIMG_VARIANT_B)
        push_group(run, MIMG_ROLE_BIAS, 1, a16);
    if (variant & MIMG_VARIANT_C)
        push_group(run, MIMG_ROLE_DREF, 1, false);
    if (inst->dim == MIMG_DIM_UNKNOWN)
        return false;
    if (variant & GRADIENTS) {
        push_group(run, MIMG_ROLE_DSDX, shape->gradients, g16);
        push_group(run, MIMG_ROLE_DSDY, shape->gradients, g16);
    }
    for (size_t i = 0; i < COUNT_OF(shape->coordinates) && shape->coordinates[i]; i++)
        push(run, shape->coordinates[i], a16);
    if (variant & LEVEL)
        push(run, MIMG_ROLE_LOD, a16);
    if (variant & MIMG_VARIANT_CL)
        push(run, MIMG_ROLE_MIN_LOD, a16);
    return true;
}

static bool is_wide_bvh(const struct mimg_opcode *opcode)
{
    return opcode->operation == MIMG_BVH_DUAL || opcode->operation == MIMG_BVH8;
}

static void push_ray(struct run *run, const struct mimg_target *target,
                     const struct mimg_inst *inst)
{
    unsigned operation = inst->opcode->operation;
    bool wide = is_wide_bvh(inst->opcode), a16 = inst->flags & MIMG_A16;

    push_group(run, MIMG_ROLE_NODE, operation == MIMG_BVH ? 1 : 2, false);
    push_group(run, MIMG_ROLE_EXTENT, wide ? 2 : 1, false);
    push_group(run, MIMG_ROLE_ORIGIN_X, 3, false);
    if (wide) {
        push_group(run, MIMG_ROLE_DIRECTION_X, 3, false);
        push(run, MIMG_ROLE_NODE_OFFSET, false);
        if (operation == MIMG_BVH_DUAL)
            push(run, MIMG_ROLE_NODE_OFFSET, false);
    } else if (a16 && target->generation >= MIMG_GFX11) {
        for (unsigned axis = 0; axis < 3; axis++) {
            push(run, MIMG_ROLE_DIRECTION_X + axis, true);
            push(run, MIMG_ROLE_INVERSE_X + axis, true);
        }
    } else {
        push_group(run, MIMG_ROLE_DIRECTION_X, 6, a16); /* and its inverse */
    }
}

static bool push_address(struct run *run, const struct mimg_target *target,
                         const struct mimg_inst *inst)
{
    if (inst->opcode->traits & TRAIT_BUFFER)
        push(run, MIMG_ROLE_INDEX, false);
    else if (inst->opcode->traits & TRAIT_BVH)
        push_ray(run, target, inst);
    else if (inst->opcode->operation == MIMG_GET_RESINFO)
        push(run, MIMG_ROLE_LOD, inst->flags & MIMG_A16);
    else
        return push_image_address(run, target, inst);
    return true;
}

static unsigned channel_count(unsigned dmask)
{
    return (dmask & 1) + (dmask >> 1 & 1) + (dmask >> 2 & 1) + (dmask >> 3 & 1);
}

static void push_atomic_data(struct run *run, const struct mimg_inst *inst)
{
    static const uint8_t roles[][4] = {
        {MIMG_ROLE_VALUE, MIMG_ROLE_VALUE_HIGH},
        {MIMG_ROLE_VALUE, MIMG_ROLE_COMPARATOR},
        {MIMG_ROLE_VALUE, MIMG_ROLE_VALUE_HIGH, MIMG_ROLE_COMPARATOR, MIMG_ROLE_COMPARATOR_HIGH},
    };
    unsigned count = channel_count(inst->dmask);
    unsigned row = inst->opcode->traits & TRAIT_COMPARES ? 1 + (count == 4) : 0;
    for (unsigned i = 0; i < count; i++)
        push(run, roles[row][i], false);
}

static void push_texels(struct run *run, const struct mimg_target *target,
                        const struct mimg_inst *inst)
{
    bool gather = gathers(target, inst->opcode);
    unsigned first_role = gather ? MIMG_ROLE_TEXEL0 : MIMG_ROLE_X;
    for (uint32_t rest = gather ? 0xf : inst->dmask & 0xf; rest; rest &= rest - 1) {
        push(run, first_role + lowest_bit(rest), inst->flags & MIMG_D16);
        if (!(target->features & MIMG_HAS_PACKED_D16))
            run->open = false;
    }
}

static void push_data(struct run *run, const struct mimg_target *target,
                      const struct mimg_inst *inst)
{
    if (inst->flags & MIMG_NO_RETURN)
        return;
    if (inst->opcode->traits & TRAIT_BVH) {
        while (run->count < (is_wide_bvh(inst->opcode) ? 10 : 4))
            push(run, MIMG_ROLE_INTERSECTION, false);
    } else if (inst->opcode->traits & TRAIT_ATOMIC) {
        push_atomic_data(run, inst);
    } else {
        push_texels(run, target, inst);
    }
    if (run->count == 0) /* an empty dmask still names a register */
        push(run, MIMG_ROLE_NONE, false);
    if (inst->flags & MIMG_TFE)
        push(run, MIMG_ROLE_STATUS, false);
}

bool mimg_assign_roles(const struct mimg_target *target, const struct mimg_inst *inst,
                       struct mimg_layout *layout)
{
    struct run address = {.dwords = layout->address}, data = {.dwords = layout->data};
    bool whole = push_address(&address, target, inst);
    push_data(&data, target, inst);
    layout->address_dwords = (uint8_t)address.count;
    layout->data_dwords = (uint8_t)data.count;
    return whole;
}

void mimg_set_dim(const struct mimg_target *target, struct mimg_inst *inst, enum mimg_dim dim)
{
    inst->dim = (uint8_t)dim;
    if (target->generation >= MIMG_GFX10 || dim >= MIMG_DIM_UNKNOWN)
        return;
    inst->flags = (inst->flags & ~(uint32_t)MIMG_DA) | (shapes[dim].da ? MIMG_DA : 0);
}

/* From GFX11 on, each entry of a ray's list is one whole operand. */
static unsigned split_ray(const struct mimg_inst *inst, uint8_t sizes[MIMG_MAX_ADDRESS])
{
    unsigned operation = inst->opcode->operation;
    sizes[0] = operation == MIMG_BVH ? 1 : 2;
    sizes[1] = is_wide_bvh(inst->opcode) ? 2 : 1;
    sizes[2] = sizes[3] = 3;
    sizes[4] = operation == MIMG_BVH8 ? 1 : operation == MIMG_BVH_DUAL ? 2 : 3;
    return inst->flags & MIMG_A16 ? 4 : 5;
}

unsigned mimg_split_address(const struct mimg_target *target, const struct mimg_inst *inst,
                            unsigned dwords, uint8_t sizes[MIMG_MAX_ADDRESS])
{
    if ((inst->opcode->traits & TRAIT_BVH) && (target->features & MIMG_HAS_PARTIAL_NSA))
        return split_ray(inst, sizes);
    unsigned slots = format_of(target, inst->opcode)->slots;
    unsigned entries = dwords < slots ? dwords : slots;
    for (unsigned i = 0; i < entries; i++)
        sizes[i] = (uint8_t)(i + 1 < entries ? 1 : dwords - i);
    return entries;
}

void mimg_set_address(const struct mimg_target *target, struct mimg_inst *inst, unsigned first,
                      unsigned dwords)
{
    uint8_t sizes[MIMG_MAX_ADDRESS] = {(uint8_t)dwords};
    bool list = target->generation >= MIMG_GFX12 && inst->opcode;
    inst->address_count = (uint8_t)(list ? mimg_split_address(target, inst, dwords, sizes) : 1);
    for (unsigned i = 0; i < inst->address_count; first += sizes[i++])
        inst->address[i] = (struct mimg_range){(uint16_t)first, sizes[i]};
}

unsigned mimg_scatter_limit(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    enum { STABLE_SLOTS = 5 }; /* Mesa's README-ISA.md, NSAMaxSize5 */
    unsigned slots = format_of(target, opcode)->slots;
    bool unstable = (target->features & MIMG_HAS_LONG_NSA_BUG) && slots > STABLE_SLOTS;
    return unstable ? STABLE_SLOTS : slots;
}

/* The operand sizes that LLVM can assemble */

static uint32_t sizes_between(unsigned least, unsigned most)
{
    return (UINT32_C(2) << most) - (UINT32_C(1) << least);
}

uint32_t mimg_data_sizes(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    if (opcode->traits & (TRAIT_BUFFER | TRAIT_BVH))
        return sizes_between(1, 10);
    if (opcode->traits & TRAIT_ATOMIC)
        return opcode->traits & TRAIT_COMPARES ? sizes_between(2, 5) : sizes_between(1, 3);
    if (!gathers(target, opcode))
        return sizes_between(0, 5);
    return sizes_between(2, 5) & ~(opcode->operation == MIMG_MSAA_LOAD ? 0 : sizes_between(3, 3));
}

uint32_t mimg_address_sizes(const struct mimg_opcode *opcode, bool contiguous)
{
    uint32_t variant = opcode->variant;
    if (opcode->traits & TRAIT_BVH)
        return sizes_between(8, 12);
    if (!(opcode->traits & TRAIT_SAMPLER))
        return sizes_between(1, 4);

    unsigned least = 1, most = 3;
    if (variant & GRADIENTS)
        least = 2, most = variant & MIMG_VARIANT_G16 ? 7 : 9;
    most += (variant & (LEVEL | MIMG_VARIANT_CL)) != 0;
    unsigned leading = 0;
    for (variant &= MIMG_VARIANT_O | MIMG_VARIANT_B | MIMG_VARIANT_C; variant; leading++)
        variant &= variant - 1;
    uint32_t sizes = sizes_between(least, most) << leading;

    /* Ranges once came only in powers of two, and these two paddings remain. */
    if (contiguous && has_size(sizes, 3))
        sizes |= sizes_between(4, 4);
    if (contiguous && (sizes & sizes_between(5, 7)))
        sizes |= sizes_between(8, 8);
    return sizes;
}
