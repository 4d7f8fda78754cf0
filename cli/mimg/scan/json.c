/* A scan as JSON, one instruction a line. Keys that spv2mimg also has mean the same. */
#include "scan.h"

static void write_key(struct text *out, const char *key)
{
    text_put(out, ", \"");
    text_put(out, key);
    text_put(out, "\": ");
}

static void write_string(struct text *out, const char *key, const char *value)
{
    write_key(out, key);
    text_json(out, value);
}

static void write_number(struct text *out, const char *key, uint64_t value)
{
    write_key(out, key);
    text_number(out, value);
}

static void write_boolean(struct text *out, const char *key, bool value)
{
    write_key(out, key);
    text_put(out, value ? "true" : "false");
}

static void write_separator(struct text *out, size_t index)
{
    if (index > 0)
        text_put(out, ", ");
}

/* null without `dwords`. */
static void write_dwords(struct text *out, const char *key, const struct mimg_dword *dwords,
                         size_t count)
{
    write_key(out, key);
    if (!dwords) {
        text_put(out, "null");
        return;
    }
    text_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        write_separator(out, i);
        text_char(out, '[');
        text_json(out, mimg_role_name(dwords[i].role[0]));
        if (dwords[i].halves) {
            text_put(out, ", ");
            text_json(out, mimg_role_name(dwords[i].role[1]));
        }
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
    write_dwords(out, "address", status == MIMG_OK ? layout.address : NULL, layout.address_dwords);
    write_key(out, "address_registers");
    text_char(out, '[');
    for (unsigned i = 0; i < (status == MIMG_OK ? layout.address_dwords : 1u); i++) {
        write_separator(out, i);
        text_number(out, address_register(inst, i));
    }
    text_char(out, ']');
    write_dwords(out, "data", has_data ? layout.data : NULL, layout.data_dwords);
    write_number(out, "data_register", inst->data.first);
}

static void write_encoding(struct text *out, const struct finding *finding)
{
    write_key(out, "encoding");
    text_char(out, '"');
    for (size_t i = 0; i < finding->count * WORD_BYTES; i++)
        text_hex(out, finding->words[i / WORD_BYTES] >> i % WORD_BYTES * 8 & 0xff, 2);
    text_char(out, '"');
}

static void write_place(struct text *out, const struct finding *finding)
{
    struct function_name name;
    text_put(out, "\"offset\": ");
    text_number(out, finding->place.offset);
    if (finding->place.line)
        write_number(out, "line", finding->place.line);
    else
        write_string(out, "line", NULL);
    write_string(out, "function",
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
        write_number(out, "elf_offset", scan->job->elf_offset);
        write_string(out, "target", target->name);
    }
    write_string(out, "mnemonic", mimg_mnemonic(target, inst->opcode));
    write_string(out, "text", text);
    write_encoding(out, finding);
    write_string(out, "dim", inst->dim == MIMG_DIM_UNKNOWN ? NULL : mimg_dim_name(inst->dim));
    write_number(out, "dmask", inst->dmask);
    write_boolean(out, "a16", inst->flags & MIMG_A16);
    write_boolean(out, "d16", inst->flags & MIMG_D16);
    write_boolean(out, "tfe", inst->flags & MIMG_TFE);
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
    write_string(out, "file", scan->job->path);
    text_put(out, ", \"instructions\": [");
}

static void write_end(const struct scan *scan)
{
    const struct totals *totals = &scan->earlier;
    struct text *out = &scan->job->output;
    text_put(out, "],\n \"target\": ");
    text_json(out, scan->target ? scan->target->name : NULL);
    write_key(out, "better_targets");
    text_char(out, '[');
    for (size_t i = 0; i < scan->better_targets.count; i++) {
        write_separator(out, i);
        text_json(out, scan->better_targets.targets[i]->name);
    }
    text_put(out, "],\n \"totals\": {\"instructions\": ");
    text_number(out, totals->instructions);
    write_number(out, "image", totals->images);
    write_number(out, "texel_buffer", totals->buffers);
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        write_number(out, kind_names[kind].many, totals->kinds[kind]);
    write_number(out, "errors", totals->errors);
    text_put(out, "}}\n");
}

const struct scan_format json_format = {write_start, write_finding, NULL, write_end};
