/* Instruction to LLVM's text. Each step writes at `out` and returns the new end. */
#include "internal.h"

#include <string.h>

#define PUT(out, literal) ((char *)memcpy(out, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

static char *put_name(char *out, const struct name *name)
{
    memcpy(out, name, sizeof *name);
    return out + name->length;
}

static char *put_number(char *out, unsigned number)
{
    char *end = out + 1;
    if (number < 10) { /* as most register numbers are */
        *out = (char)('0' + number);
        return end;
    }
    for (unsigned rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > out; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

/* What follows the register file's name: "4" or "[4:7]". */
static char *put_indices(char *out, unsigned first, unsigned count)
{
    if (count <= 1)
        return put_number(out, first);
    out = put_number(PUT(out, "["), first);
    out = put_number(PUT(out, ":"), first + count - 1);
    return PUT(out, "]");
}

static char *put_data(char *out, const struct mimg_inst *inst)
{
    if (inst->flags & MIMG_NO_RETURN)
        return PUT(out, "off");
    *out++ = inst->flags & MIMG_ACC ? 'a' : 'v';
    return put_indices(out, inst->data.first, inst->data.count);
}

static char *put_address(char *out, const struct mimg_inst *inst)
{
    bool list = inst->address_count > 1;
    out = list ? PUT(out, "[v") : PUT(out, "v");
    for (unsigned i = 0; i < inst->address_count; i++) {
        if (i > 0)
            out = PUT(out, ", v");
        out = put_indices(out, inst->address[i].first, inst->address[i].count);
    }
    return list ? PUT(out, "]") : out;
}

static char *put_descriptor(char *out, struct mimg_range range)
{
    if (range.first == MIMG_NULL)
        return PUT(out, "null");
    if (range.first >= MIMG_TTMP)
        return put_indices(PUT(out, "ttmp"), range.first - (unsigned)MIMG_TTMP, range.count);
    return put_indices(PUT(out, "s"), range.first, range.count);
}

static char *put_scalar(char *out, struct scalar scalar)
{
    if (scalar.kind == SCALAR_NAMED)
        return put_name(out, scalar.name);
    if (scalar.kind == SCALAR_SGPR)
        out = PUT(out, "s");
    if (scalar.kind == SCALAR_TTMP)
        out = PUT(out, "ttmp");
    if (scalar.number < 0)
        return put_number(PUT(out, "-"), (unsigned)-scalar.number);
    return put_number(out, (unsigned)scalar.number);
}

static char *put_flags(char *out, uint32_t flags, const uint8_t *order, size_t count)
{
    for (size_t i = 0; flags && i < count; i++)
        if (flags >> order[i] & 1)
            out = put_name(PUT(out, " "), &mimg_field_names[order[i]]);
    return out;
}

static char *put_modifiers(char *out, const struct mimg_inst *inst)
{
    static const uint8_t before_policy[] = {FIELD_UNORM, FIELD_GLC, FIELD_SLC, FIELD_DLC,
                                            FIELD_SCC};
    static const uint8_t after_policy[] = {FIELD_NV,  FIELD_R128, FIELD_A16, FIELD_TFE,
                                           FIELD_LWE, FIELD_DA,   FIELD_D16};
    uint32_t flags = inst->flags;
    if (inst->opcode->traits & TRAIT_BUFFER)
        flags &= ~(uint32_t)MIMG_D16; /* the mnemonic says it */

    out = put_flags(out, flags, before_policy, COUNT_OF(before_policy));
    if (inst->th)
        out = put_name(PUT(out, " th:"),
                       mimg_th_name(access_of(inst->opcode), inst->th, inst->scope));
    if (inst->scope)
        out = put_name(PUT(out, " scope:"), &mimg_scope_names[inst->scope]);
    return put_flags(out, flags, after_policy, COUNT_OF(after_policy));
}

static char *put_buffer_operands(char *out, const struct mimg_target *target,
                                 const struct mimg_inst *inst)
{
    out = put_scalar(PUT(out, ", "), mimg_scalar(target, soffset_code(target, inst)));
    out = PUT(out, " idxen");
    return inst->offset ? put_number(PUT(out, " offset:"), inst->offset) : out;
}

static char *put_image_operands(char *out, const struct mimg_target *target,
                                const struct mimg_inst *inst)
{
    if (inst->sampler.count)
        out = put_descriptor(PUT(out, ", "), inst->sampler);
    if (inst->dmask) {
        out = PUT(out, " dmask:0x");
        *out++ = "0123456789abcdef"[inst->dmask];
    }
    if (target->generation >= MIMG_GFX10)
        out = put_name(PUT(out, " dim:SQ_RSRC_IMG_"), &mimg_dim_names[inst->dim]);
    return out;
}

static char *put_inst(char *out, const struct mimg_target *target, const struct mimg_inst *inst)
{
    const char *mnemonic = mimg_mnemonic(target, inst->opcode);
    memcpy(out, mnemonic, MNEMONIC_SIZE);
    out += strlen(mnemonic);
    out = put_data(PUT(out, " "), inst);
    out = put_address(PUT(out, ", "), inst);
    out = put_descriptor(PUT(out, ", "), inst->resource);
    if (inst->opcode->traits & TRAIT_BUFFER)
        out = put_buffer_operands(out, target, inst);
    else if (!(inst->opcode->traits & TRAIT_BVH))
        out = put_image_operands(out, target, inst);
    return put_modifiers(out, inst);
}

enum mimg_status mimg_print(const struct mimg_target *target, const struct mimg_inst *inst,
                            char *text, size_t cap, size_t *len)
{
    char line[2 * MIMG_MAX_TEXT]; /* names are copied whole, padding and all */
    enum mimg_status status = mimg_admit(target, inst);
    if (status != MIMG_OK)
        return status;
    size_t length = (size_t)(put_inst(line, target, inst) - line);
    if (length >= cap)
        return MIMG_NO_ROOM;
    memcpy(text, line, length);
    text[length] = '\0';
    *len = length;
    return MIMG_OK;
}
