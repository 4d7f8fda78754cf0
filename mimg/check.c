/*
 * Three levels of checking an instruction:
 *
 *   fit          Can words and text hold it at all?
 *   mimg_check   Does it fit, and keep the further rules of LLVM's assembler?
 *   mimg_admit   May it be encoded and printed? Yes if it passes mimg_check; or if it fits, and
 *                mimg_check gives the status that it gave on decoding (the broken_rule).
 */
#include "internal.h"

#include <string.h>

/* What words and text can hold */

uint32_t mimg_opcode_flags(const struct mimg_opcode *opcode)
{
    uint32_t flags = FIELD_FLAGS;
    if (opcode->traits & TRAIT_BVH)
        return opcode->operation == MIMG_BVH || opcode->operation == MIMG_BVH64 ? MIMG_A16 : 0;
    if (!(opcode->traits & TRAIT_D16))
        flags &= ~(uint32_t)MIMG_D16;
    if ((opcode->traits & TRAIT_BUFFER) && (opcode->traits & TRAIT_ATOMIC))
        flags &= ~(uint32_t)MIMG_TFE;
    return flags;
}

uint32_t mimg_unencoded_flags(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    if (!(opcode->traits & TRAIT_BUFFER) || !(opcode->traits & TRAIT_ATOMIC))
        return 0;
    if (target->generation == MIMG_GFX10)
        return MIMG_DLC;
    bool is_float =
        opcode->operation >= MIMG_ATOMIC_FMIN && opcode->operation <= MIMG_ATOMIC_PK_ADD_BF16;
    return is_float ? MIMG_SCC : 0;
}

static enum mimg_status fit_flags(const struct mimg_target *target, const struct format *format,
                                  const struct mimg_inst *inst)
{
    const struct mimg_opcode *opcode = inst->opcode;
    uint32_t flags = inst->flags;
    if (has_field(format, FIELD_SPARE) || has_field(format, FIELD_FORMAT))
        flags &= ~(uint32_t)MIMG_SPARE_BIT;
    if (has_field(format, FIELD_NSA))
        flags &= ~(uint32_t)MIMG_NSA_PADDING;
    if (may_return_nothing(target, opcode))
        flags &= ~(uint32_t)MIMG_NO_RETURN;
    if ((opcode->traits & TRAIT_BUFFER) && (opcode->traits & TRAIT_D16))
        flags ^= MIMG_D16; /* required, and held by the opcode instead of a field */
    if (flags & ~mimg_opcode_flags(opcode))
        return MIMG_NO_FLAG;
    for (; flags; flags &= flags - 1)
        if (!has_field(format, lowest_bit(flags)))
            return MIMG_NO_FLAG;
    return MIMG_OK;
}

/* All that mimg_find_layout reads. */
static enum mimg_status fit_modifiers(const struct mimg_target *target, const struct format *format,
                                      const struct mimg_inst *inst)
{
    static const struct mimg_inst blank;
    if (memcmp(inst->reserved, blank.reserved, sizeof blank.reserved) != 0)
        return MIMG_NO_FLAG; /* it may be a later release's modifier */
    const struct mimg_opcode *opcode = inst->opcode;
    TRY(fit_flags(target, format, inst));
    if (inst->dim > MIMG_DIM_UNKNOWN)
        return MIMG_BAD_DIM;
    if (opcode->traits & (TRAIT_BUFFER | TRAIT_BVH))
        return inst->dmask == opcode->dmask ? MIMG_OK : MIMG_BAD_DMASK;
    if (inst->dim == MIMG_DIM_UNKNOWN && has_field(format, FIELD_DIM))
        return MIMG_BAD_DIM;
    return inst->dmask <= field_max(format, FIELD_DMASK) ? MIMG_OK : MIMG_BAD_DMASK;
}

static enum mimg_status fit_cache_policy(const struct format *format, const struct mimg_inst *inst)
{
    if (inst->th == 0 && inst->scope == 0)
        return MIMG_OK;
    if (!has_field(format, FIELD_TH) || (inst->opcode->traits & TRAIT_BVH))
        return MIMG_NO_FLAG;
    return inst->th < TH_COUNT && inst->scope < SCOPE_COUNT ? MIMG_OK : MIMG_BAD_CACHE_POLICY;
}

static enum mimg_status fit_offsets(const struct mimg_target *target, const struct format *format,
                                    const struct mimg_inst *inst)
{
    if (inst->offset == 0 && inst->soffset == 0)
        return MIMG_OK;
    if (!has_field(format, FIELD_OFFSET))
        return MIMG_NO_FLAG;
    unsigned code = soffset_code(target, inst);
    if (inst->offset > field_max(format, FIELD_OFFSET) || code > field_max(format, FIELD_SOFFSET))
        return MIMG_BAD_OFFSET;
    return mimg_scalar(target, code).kind == SCALAR_INVALID ? MIMG_BAD_OFFSET : MIMG_OK;
}

/* The sizes of the register files. */
struct files {
    unsigned vgprs, sgprs, ttmps;
    bool has_null;
};

static struct files files_of(const struct mimg_target *target)
{
    const struct generation *generation = generation_of(target);
    return (struct files){VGPR_COUNT, generation->sgprs, generation->ttmps, false};
}

static enum mimg_status fit_vgprs(const struct mimg_target *target, struct files files,
                                  struct mimg_range range)
{
    if (range.first >= VGPR_COUNT || range.first + range.count > files.vgprs)
        return MIMG_REGISTER_OUT_OF_RANGE;
    if ((target->features & MIMG_HAS_EVEN_VGPRS) && range.count > 1 && range.first % 2)
        return MIMG_REGISTER_MISALIGNED;
    return MIMG_OK;
}

static enum mimg_status fit_descriptor(struct files files, struct mimg_range range, unsigned dwords)
{
    unsigned end = range.first < MIMG_TTMP ? files.sgprs : MIMG_TTMP + files.ttmps;
    if (range.count != dwords)
        return MIMG_BAD_DESCRIPTOR_SIZE;
    if (dwords == 0 || (range.first == MIMG_NULL && files.has_null))
        return MIMG_OK;
    if (range.first % 4)
        return MIMG_REGISTER_MISALIGNED;
    return range.first + dwords <= end ? MIMG_OK : MIMG_REGISTER_OUT_OF_RANGE;
}

enum mimg_status mimg_fit_vgprs(const struct mimg_target *target, struct mimg_range range)
{
    return fit_vgprs(target, files_of(target), range);
}

enum mimg_status mimg_fit_descriptor(const struct mimg_target *target, struct mimg_range range,
                                     unsigned dwords)
{
    return fit_descriptor(files_of(target), range, dwords);
}

static enum mimg_status fit(const struct mimg_target *target, struct files files,
                            const struct mimg_inst *inst)
{
    if (!mimg_has_opcode(target, inst->opcode))
        return MIMG_NO_OPCODE;
    const struct format *format = format_of(target, inst->opcode);
    TRY(fit_modifiers(target, format, inst));
    TRY(fit_cache_policy(format, inst));
    TRY(fit_offsets(target, format, inst));
    if (inst->address_count == 0 || inst->address_count > format->slots)
        return MIMG_BAD_ADDRESS_LIST;
    TRY(fit_vgprs(target, files, inst->data));
    for (unsigned i = 0; i < inst->address_count; i++)
        TRY(fit_vgprs(target, files, inst->address[i]));
    TRY(fit_descriptor(files, inst->resource, resource_dwords(inst->opcode)));
    return fit_descriptor(files, inst->sampler, sampler_dwords(inst->opcode));
}

/* What the assembler asks */

static enum mimg_status check_modifiers(const struct mimg_target *target,
                                        const struct mimg_inst *inst)
{
    const struct mimg_opcode *opcode = inst->opcode;
    unsigned dmask = inst->dmask;
    if (inst->flags & MIMG_SPARE_BIT)
        return MIMG_RESERVED_BITS;
    if (inst->flags & MIMG_NV)
        return MIMG_NO_FLAG;
    if ((inst->flags & MIMG_TFE) && (opcode->traits & TRAIT_BUFFER) &&
        opcode->operation == MIMG_STORE)
        return MIMG_NO_FLAG;
    if ((opcode->needs & MIMG_HAS_BUFFER_FADD) && (inst->flags & MIMG_GLC) &&
        !(target->features & MIMG_HAS_BUFFER_FADD_RETURN))
        return MIMG_NO_FLAG;
    if (opcode->operation == MIMG_MSAA_LOAD && inst->dim != MIMG_DIM_2D_MSAA &&
        inst->dim != MIMG_DIM_2D_MSAA_ARRAY)
        return MIMG_BAD_DIM;
    if (gathers(target, opcode) && (dmask == 0 || (dmask & (dmask - 1))))
        return MIMG_BAD_DMASK;
    /* LLVM 22 counts a sample that returns nothing among the atomics. */
    bool atomic = (opcode->traits & TRAIT_ATOMIC) || (inst->flags & MIMG_NO_RETURN);
    if (atomic && dmask != 0x1 && dmask != 0x3 && dmask != 0xf)
        return MIMG_BAD_DMASK;
    return MIMG_OK;
}

static enum mimg_status check_cache_policy(const struct mimg_inst *inst)
{
    enum access access = access_of(inst->opcode);
    bool valid = access != ACCESS_LOAD || inst->th != TH_LOAD_RESERVED;
    if (access == ACCESS_ATOMIC && (inst->th & MIMG_TH_ATOMIC_RETURN))
        valid =
            !(inst->th & TH_CASCADE) && (inst->th != TH_BYPASS || inst->scope != MIMG_SCOPE_SYS);
    return valid ? MIMG_OK : MIMG_BAD_CACHE_POLICY;
}

static enum mimg_status check_list(const struct mimg_target *target, const struct mimg_inst *inst,
                                   unsigned dwords, uint32_t valid_sizes)
{
    uint8_t sizes[MIMG_MAX_ADDRESS];
    unsigned total = 0;
    for (unsigned i = 0; i < inst->address_count; i++)
        total += inst->address[i].count;
    /* Where each address has a slot and none is spare, LLVM lets the last range be too long. */
    bool padded = total > dwords && (inst->opcode->traits & TRAIT_SAMPLER) &&
                  (target->features & MIMG_HAS_PARTIAL_NSA) &&
                  dwords == format_of(target, inst->opcode)->slots && has_size(valid_sizes, total);
    if (total != dwords && !padded)
        return MIMG_BAD_ADDRESS_SIZE;
    if (!has_size(valid_sizes, total))
        return MIMG_NO_FORM;
    if (inst->address_count != mimg_split_address(target, inst, total, sizes))
        return MIMG_BAD_ADDRESS_LIST;
    for (unsigned i = 0; i < inst->address_count; i++)
        if (inst->address[i].count != sizes[i])
            return MIMG_BAD_ADDRESS_LIST;
    return MIMG_OK;
}

static enum mimg_status check_address(const struct mimg_target *target,
                                      const struct mimg_inst *inst, unsigned dwords)
{
    const struct mimg_opcode *opcode = inst->opcode;
    bool contiguous = inst->address_count == 1 && target->generation < MIMG_GFX12;
    uint32_t sizes = mimg_address_sizes(opcode, contiguous);
    unsigned given = inst->address[0].count;

    if (target->generation < MIMG_GFX10 && !(opcode->traits & TRAIT_BUFFER))
        return has_size(sizes, given) ? MIMG_OK : MIMG_BAD_ADDRESS_SIZE;
    if (!contiguous)
        return check_list(target, inst, dwords, sizes);
    bool padded = given == 8 && dwords >= 5 && dwords < 8;
    if (given != dwords && !padded)
        return MIMG_BAD_ADDRESS_SIZE;
    return has_size(sizes, given) ? MIMG_OK : MIMG_NO_FORM;
}

enum mimg_status mimg_check(const struct mimg_target *target, const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    TRY(fit(target, files_of(target), inst));
    if (inst->soffset && mimg_scalar(target, soffset_code(target, inst)).foreign)
        return MIMG_BAD_OFFSET;
    TRY(check_modifiers(target, inst));
    TRY(check_cache_policy(inst));
    mimg_assign_roles(target, inst, &layout);
    if (!has_size(mimg_data_sizes(target, inst->opcode), layout.data_dwords))
        return MIMG_NO_FORM;
    if (inst->data.count != layout.data_dwords)
        return MIMG_BAD_DATA_SIZE;
    return check_address(target, inst, layout.address_dwords);
}

enum mimg_status mimg_admit(const struct mimg_target *target, const struct mimg_inst *inst)
{
    enum mimg_status status = mimg_check(target, inst);
    if (status == MIMG_OK || status != inst->broken_rule)
        return status;
    /* LLVM's disassembler has the same files on every target, and lets a range run past v255. */
    struct files files = {VGPR_COUNT + 16, 106, 16, target->generation >= MIMG_GFX11};
    return fit(target, files, inst);
}

enum mimg_status mimg_find_layout(const struct mimg_target *target, const struct mimg_inst *inst,
                                  struct mimg_layout *layout)
{
    *layout = (struct mimg_layout){0};
    if (!mimg_has_opcode(target, inst->opcode))
        return MIMG_NO_OPCODE;
    TRY(fit_modifiers(target, format_of(target, inst->opcode), inst));
    TRY(check_modifiers(target, inst));
    bool whole = mimg_assign_roles(target, inst, layout);
    if (!has_size(mimg_data_sizes(target, inst->opcode), layout->data_dwords))
        return MIMG_NO_FORM;
    if (!whole)
        return MIMG_UNKNOWN_SHAPE;
    uint32_t sizes = mimg_address_sizes(inst->opcode, target->generation < MIMG_GFX12);
    return has_size(sizes, layout->address_dwords) ? MIMG_OK : MIMG_NO_FORM;
}

/* The sources are in docs/reference/targets.md, under Errata. */
uint32_t mimg_warnings(const struct mimg_target *target, const struct mimg_inst *inst)
{
    if (!inst->opcode)
        return 0;
    uint32_t unencoded = inst->flags & mimg_unencoded_flags(target, inst->opcode);
    uint32_t warnings = unencoded ? MIMG_WARNING_UNENCODED_FLAG : 0;
    if (inst->flags & MIMG_NSA_PADDING)
        warnings |= MIMG_WARNING_NSA_PADDING;
    if (target->generation != MIMG_GFX10)
        return warnings;
    if (inst->address_count > mimg_scatter_limit(target, inst->opcode))
        warnings |= MIMG_WARNING_LONG_NSA;
    if ((inst->flags & ~unencoded & MIMG_DLC) && access_of(inst->opcode) != ACCESS_LOAD)
        warnings |= MIMG_WARNING_DLC_WRITE;
    return warnings;
}
