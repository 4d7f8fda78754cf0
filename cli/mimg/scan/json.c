/* A scan as JSON, one instruction a line. Keys that spv2mimg also has mean the same. */
#include "scan.h"

#include "report/json_members.h"

/* null without `dwords`. */
static void write_dwords(struct text *out, const char *key, const struct mimg_dword *dwords,
                         size_t count)
{
    text_put(out, key);
    if (!dwords) {
        text_put(out, "null");
        return;
    }
    text_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        json_string(out, i ? ", [" : "[", mimg_role_name(dwords[i].role[0]));
        if (dwords[i].halves)
            json_string(out, ", ", mimg_role_name(dwords[i].role[1]));
        text_char(out, ']');
    }
    text_char(out, ']');
}

static void write_registers(struct text *out, const struct mimg_target *target,
                            const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    enum mimg_status status = find_roles(target, inst, &layout);
    bool has_data = status == MIMG_OK || status == MIMG_UNKNOWN_SHAPE;
    write_dwords(out, KEY("address"), status == MIMG_OK ? layout.address : NULL,
                 layout.address_dwords);
    text_put(out, KEY("address_registers") "[");
    for (unsigned i = 0; i < (status == MIMG_OK ? layout.address_dwords : 1u); i++)
        json_number(out, i ? ", " : "", address_register(inst, i));
    text_char(out, ']');
    write_dwords(out, KEY("data"), has_data ? layout.data : NULL, layout.data_dwords);
    json_number(out, KEY("data_register"), inst->data.first);
}

static void write_encoding(struct text *out, const struct finding *finding)
{
    text_put(out, KEY("encoding") "\"");
    for (size_t i = 0; i < finding->count * WORD_BYTES; i++)
        text_hex(out, finding->words[i / WORD_BYTES] >> i % WORD_BYTES * 8 & 0xff, 2);
    text_char(out, '"');
}

static void write_place(struct text *out, const struct finding *finding)
{
    struct function_name name;
    json_number(out, "\"offset\": ", finding->place.offset);
    json_number(out, KEY("line"), finding->place.line ? finding->place.line : UINT64_MAX);
    json_string(out, KEY("function"),
                length_of(finding->function) ? spell_function(finding->function, &name) : NULL);
}

static void write_finding(const struct scan *scan, const struct finding *finding)
{
    const struct mimg_target *target = scan->job->target;
    const struct mimg_inst *inst = &finding->inst;
    struct text *out = &scan->job->output;
    char text[MIMG_MAX_TEXT] = "";
    size_t length;
    mimg_print(target, inst, text, sizeof text, &length); /* what has words has a text */

    const struct totals *now = &scan->totals, *earlier = &scan->earlier;
    bool is_first = now->images + now->buffers + earlier->images + earlier->buffers == 0;
    text_put(out, is_first ? "\n  {" : ",\n  {");
    write_place(out, finding);
    if (scan->job->in_container) {
        json_number(out, KEY("elf_offset"), scan->job->elf_offset);
        json_string(out, KEY("target"), target->name);
    }
    json_string(out, KEY("mnemonic"), mimg_mnemonic(target, inst->opcode));
    json_string(out, KEY("text"), text);
    write_encoding(out, finding);
    json_string(out, KEY("dim"), inst->dim == MIMG_DIM_UNKNOWN ? NULL : mimg_dim_name(inst->dim));
    json_number(out, KEY("dmask"), inst->dmask);
    json_bool(out, KEY("a16"), inst->flags & MIMG_A16);
    json_bool(out, KEY("d16"), inst->flags & MIMG_D16);
    json_bool(out, KEY("tfe"), inst->flags & MIMG_TFE);
    write_registers(out, target, inst);
    text_char(out, '}');
    report_warnings(scan->job, finding->place, inst);
}

static void write_start(const struct scan *scan)
{
    struct text *out = &scan->job->output;
    if (scan->parts > 0)
        return;
    text_put(out, "{\"schema\": 1");
    json_string(out, KEY("file"), scan->job->path);
    text_put(out, ", \"instructions\": [");
}

static void write_end(const struct scan *scan)
{
    const struct totals *totals = &scan->earlier;
    struct text *out = &scan->job->output;
    json_string(out, "],\n \"target\": ", scan->target ? scan->target->name : NULL);
    text_put(out, KEY("better_targets") "[");
    for (size_t i = 0; i < scan->better_targets.count; i++)
        json_string(out, i ? ", " : "", scan->better_targets.targets[i]->name);
    json_number(out, "],\n \"totals\": {\"instructions\": ", totals->instructions);
    json_number(out, KEY("image"), totals->images);
    json_number(out, KEY("texel_buffer"), totals->buffers);
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        text_format(out, KEY("%s") "%zu", kind_names[kind].many, totals->kinds[kind]);
    json_number(out, KEY("errors"), totals->errors);
    text_put(out, "}}\n");
}

const struct scan_format json_format = {write_start, write_finding, NULL, write_end};
