/* The comments that explain an instruction's bits and registers. */
#include "job.h"

#include <inttypes.h>
#include <stdio.h>

void write_fields(struct job *job, const uint32_t *words, size_t count)
{
    struct mimg_field fields[MIMG_MAX_FIELDS];
    size_t length = 0;
    mimg_fields(job->target, words, count, fields, MIMG_MAX_FIELDS, &length);
    for (const struct mimg_field *field = fields; field < fields + length; field++) {
        char bits[sizeof "[255:255]"];
        uint8_t msb = (uint8_t)(field->lsb + field->width - 1);
        if (field->width > 1)
            snprintf(bits, sizeof bits, "[%u:%u]", msb, field->lsb);
        else
            snprintf(bits, sizeof bits, "[%u]", field->lsb);
        text_format(&job->output,
                    field->width > 1 ? ";   %-9s %-8s 0x%" PRIx32 "\n"
                                     : ";   %-9s %-8s %" PRIu32 "\n",
                    bits, field->name, field->value);
    }
}

static const char *name_of(uint8_t role)
{
    return role == MIMG_ROLE_NONE ? "-" : mimg_role_name(role);
}

static void write_register(struct job *job, char file, unsigned number, struct mimg_dword dword)
{
    struct text *out = &job->output;
    text_put(out, "  ");
    text_char(out, file);
    text_number(out, number);
    text_put(out, dword.halves ? " [" : " ");
    text_put(out, name_of(dword.role[0]));
    if (dword.halves) {
        text_char(out, ' ');
        text_put(out, name_of(dword.role[1]));
        text_char(out, ']');
    }
}

/* The last range runs on, as before GFX10 its size is only a guess. */
unsigned address_register(const struct mimg_inst *inst, unsigned dword)
{
    const struct mimg_range *range = inst->address;
    for (; range < &inst->address[inst->address_count - 1] && dword >= range->count; range++)
        dword -= range->count;
    return range->first + dword;
}

static void write_address(struct job *job, const struct mimg_inst *inst,
                          const struct mimg_layout *layout)
{
    for (unsigned i = 0; i < layout->address_dwords; i++)
        write_register(job, 'v', address_register(inst, i), layout->address[i]);
    text_put(&job->output, "\n");
}

/* Every shape that agrees with `da`. A sampler reads no multisample image. */
static void write_possible_addresses(struct job *job, const struct mimg_inst *inst)
{
    text_put(&job->output,
             ";   address: unknown, as the shape is in the descriptor, not in the words\n");
    for (unsigned dim = 0; dim < (inst->sampler.count ? MIMG_DIM_2D_MSAA : MIMG_DIM_UNKNOWN);
         dim++) {
        struct mimg_inst shaped = *inst;
        struct mimg_layout layout;
        mimg_set_dim(job->target, &shaped, dim);
        if (shaped.flags != inst->flags ||
            mimg_find_layout(job->target, &shaped, &layout) != MIMG_OK)
            continue;
        text_put(&job->output, ";     if ");
        text_put(&job->output, mimg_dim_name(dim));
        text_char(&job->output, ':');
        write_address(job, inst, &layout);
    }
}

enum mimg_status find_roles(const struct mimg_target *target, const struct mimg_inst *inst,
                            struct mimg_layout *layout)
{
    enum mimg_status status = mimg_find_layout(target, inst, layout);
    return inst->broken_rule ? inst->broken_rule : status;
}

void write_roles(struct job *job, const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    enum mimg_status status = find_roles(job->target, inst, &layout);
    if (status == MIMG_UNKNOWN_SHAPE) {
        write_possible_addresses(job, inst);
    } else if (status == MIMG_OK) {
        text_put(&job->output, ";   address:");
        write_address(job, inst, &layout);
    } else {
        text_format(&job->output, ";   registers: unknown, as %s\n", mimg_status_text(status));
        return;
    }
    text_put(&job->output, layout.data_dwords ? ";   data:   " : ";   data:     none");
    for (unsigned i = 0; i < layout.data_dwords; i++)
        write_register(job, inst->flags & MIMG_ACC ? 'a' : 'v', inst->data.first + i,
                       layout.data[i]);
    text_put(&job->output, "\n");
}
