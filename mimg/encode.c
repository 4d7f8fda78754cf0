/* Instruction to words. */
#include "internal.h"

#include <string.h>

/* The rules have seen to it that the value fits, or else that the format lacks the field. */
static void put(uint32_t *words, const struct format *format, enum field field, uint32_t value)
{
    unsigned lsb = format->fields[field].lsb;
    words[lsb / 32] |= (value & field_max(format, field)) << lsb % 32;
}

static uint32_t descriptor_field(const struct mimg_target *target, const struct format *format,
                                 struct mimg_range range)
{
    uint32_t code = range.count ? range.first : 0;
    if (code == MIMG_NULL)
        code = NULL_CODE;
    else if (code >= MIMG_TTMP)
        code = code - MIMG_TTMP + generation_of(target)->ttmp_code;
    return code >> format->scalar_shift;
}

static void put_modifiers(uint32_t *words, const struct mimg_target *target,
                          const struct format *format, const struct mimg_inst *inst)
{
    uint32_t flags = inst->flags & FIELD_FLAGS;
    bool spare = inst->flags & MIMG_SPARE_BIT;
    put(words, format, FIELD_SPARE, spare);
    if (inst->opcode->traits & TRAIT_BUFFER) {
        flags &= ~mimg_unencoded_flags(target, inst->opcode);
        put(words, format, FIELD_IDXEN, 1);
        put(words, format, FIELD_FORMAT, !spare); /* unused; LLVM avoids 0, the invalid format */
        put(words, format, FIELD_OFFSET, inst->offset);
        put(words, format, FIELD_SOFFSET, soffset_code(target, inst));
    } else if (inst->opcode->traits & TRAIT_BVH) {
        flags |= MIMG_UNORM | MIMG_R128;
        put(words, format, FIELD_DMASK, 0xf);
    } else {
        put(words, format, FIELD_DMASK, inst->dmask);
        put(words, format, FIELD_DIM, inst->dim);
    }
    put(words, format, FIELD_TH, inst->th);
    put(words, format, FIELD_SCOPE, inst->scope);
    for (; flags; flags &= flags - 1)
        put(words, format, lowest_bit(flags), 1);
}

size_t mimg_pack(const struct mimg_target *target, const struct mimg_inst *inst, uint32_t *words)
{
    const struct format *format = format_of(target, inst->opcode);
    uint32_t number = inst->opcode->numbers[generation_of(target)->numbering];

    put(words, format, FIELD_ENCODING, format->encoding);
    put(words, format, FIELD_OP, number);
    put(words, format, FIELD_OP_HIGH, number >> format->fields[FIELD_OP].width);
    put(words, format, FIELD_NSA, nsa_words(inst));
    put_modifiers(words, target, format, inst);
    put(words, format, FIELD_DATA, inst->data.count ? inst->data.first : 0);
    put(words, format, FIELD_RESOURCE, descriptor_field(target, format, inst->resource));
    put(words, format, FIELD_SAMPLER, descriptor_field(target, format, inst->sampler));
    for (unsigned i = 0; i < inst->address_count; i++)
        put(words, format, FIELD_ADDRESS + i, inst->address[i].first);
    return length_in_format(format, words[0]);
}

enum mimg_status mimg_encode(const struct mimg_target *target, const struct mimg_inst *inst,
                             uint32_t *words, size_t cap, size_t *len)
{
    uint32_t packed[MIMG_MAX_WORDS] = {0};
    enum mimg_status status = mimg_admit(target, inst);
    if (status != MIMG_OK)
        return status;
    size_t count = mimg_pack(target, inst, packed);
    if (count > cap)
        return MIMG_NO_ROOM;
    memcpy(words, packed, count * sizeof *words);
    *len = count;
    return MIMG_OK;
}
