/* One entry of "modules", with a line for each operation and instruction. */
#include "report/formats/format.h"

/* What comes before the value of any member but an object's first. */
#define KEY(name) ", \"" name "\": "

static inline void write_string(struct text *out, const char *key, const char *value)
{
    text_put(out, key);
    text_json(out, value);
}

static inline void write_bool(struct text *out, const char *key, bool value)
{
    text_put(out, key);
    text_put(out, value ? "true" : "false");
}

/* SPV2MIMG_UNKNOWN is null. */
static inline void write_number(struct text *out, const char *key, uint64_t value)
{
    text_put(out, key);
    if (value == SPV2MIMG_UNKNOWN)
        text_put(out, "null");
    else
        text_number(out, value);
}

static uint64_t known_if(bool known, uint64_t value)
{
    return known ? value : SPV2MIMG_UNKNOWN;
}

static void write_resources(struct text *out, const char *key,
                            const struct spv2mimg_resource *const *resources, size_t count)
{
    text_put(out, key);
    text_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        const struct spv2mimg_resource *resource = resources[i];
        write_string(out, i ? ", {\"name\": " : "{\"name\": ", resource->name);
        write_number(out, KEY("id"), resource->id);
        write_number(out, KEY("set"), known_if(resource->has_set, resource->set));
        write_number(out, KEY("binding"), known_if(resource->has_binding, resource->binding));
        write_number(out, KEY("executions"), resource->executions);
        write_number(out, KEY("variant_executions"), resource->variant_executions);
        text_char(out, '}');
    }
    text_char(out, ']');
}

enum fact { ROLE, FORMULA, VALUE };

static const char *fact_of(const struct spv2mimg_part *part, enum fact fact)
{
    if (!part)
        return NULL;
    return fact == ROLE ? part->role : fact == FORMULA ? part->formula : part->value;
}

static void write_dwords(struct text *out, const char *key, enum fact fact,
                         const struct spv2mimg_dword *const *dwords, size_t count)
{
    text_put(out, key);
    text_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        write_string(out, i ? ", [" : "[", fact_of(dwords[i]->low, fact));
        if (dwords[i]->halves)
            write_string(out, ", ", fact_of(dwords[i]->high, fact));
        text_char(out, ']');
    }
    text_char(out, ']');
}

static void write_instruction(struct text *out, const struct mimg_target *target,
                              const struct spv2mimg_instruction *instruction)
{
    const struct mimg_inst *inst = instruction->inst;
    text_put(out, "\n    {\"text\": \"");
    describe_instruction(out, target, instruction);
    text_put(out, "\"" KEY("encoding") "\"");
    for (size_t i = 0; i < instruction->word_count * 4; i++)
        text_hex(out, instruction_byte(instruction, i), 2);
    text_char(out, '"');
    write_string(out, KEY("mnemonic"), mimg_mnemonic(target, inst->opcode));
    write_string(out, KEY("dim"), dim_name(instruction));
    write_number(out, KEY("dmask"), inst->dmask);
    write_bool(out, KEY("a16"), inst->flags & MIMG_A16);
    write_bool(out, KEY("d16"), inst->flags & MIMG_D16);
    write_bool(out, KEY("tfe"), inst->flags & MIMG_TFE);
    write_string(out, KEY("purpose"), instruction->purpose);

    size_t count = instruction->address_dwords;
    write_dwords(out, KEY("address"), ROLE, instruction->address, count);
    write_dwords(out, KEY("address_formulas"), FORMULA, instruction->address, count);
    write_dwords(out, KEY("address_values"), VALUE, instruction->address, count);
    write_dwords(out, KEY("data"), ROLE, instruction->data, instruction->data_dwords);
    write_number(out, KEY("data_register"), inst->data.first);
    text_char(out, '}');
}

static void write_origin(struct text *out, const struct spv2mimg_operation *op)
{
    write_number(out, KEY("id"), known_if(op->id, op->id));
    write_number(out, KEY("word"), op->word);
    write_string(out, KEY("function"), op->function);
    write_string(out, KEY("file"), op->file);
    write_number(out, KEY("line"), known_if(op->line, op->line));
    write_string(out, KEY("source"), op->source);
}

static void write_analysis(struct text *out, const struct spv2mimg_operation *op)
{
    write_bool(out, KEY("unused"), op->use != SPV2MIMG_USED);
    write_string(out, KEY("use"), use_name(op->use));
    write_bool(out, KEY("specialized"), op->specialized);
    write_bool(out, KEY("waterfall"), op->waterfall);
    write_number(out, KEY("executions"), op->executions);
    write_number(out, KEY("variant_executions"), op->variant_executions);
    write_number(out, KEY("loop_depth"), op->loop_depth);
    write_number(out, KEY("unknown_loops"), op->unknown_loops);
    write_bool(out, KEY("under_branch"), op->under_branch);

    text_put(out, KEY("remarks") "[");
    for (size_t i = 0; i < op->remark_count; i++) {
        write_string(out, i ? ", {\"name\": " : "{\"name\": ", op->remarks[i]->name);
        write_string(out, KEY("text"), op->remarks[i]->text);
        write_bool(out, KEY("warning"), op->remarks[i]->warning);
        text_char(out, '}');
    }
    text_char(out, ']');
}

static void write_operation(struct text *out, struct report *report, size_t target, size_t index)
{
    const struct spv2mimg_operation *op = report_translate(report, target, index);
    write_string(out, "\n  {\"opcode\": ", op->opcode);
    write_string(out, KEY("operands"), op->operands);
    write_string(out, KEY("shape"), op->shape);
    write_string(out, KEY("kind"), kind_name(op->kind));
    write_origin(out, op);
    write_string(out, KEY("error"), op->error);
    write_bool(out, KEY("refused"), op->status == SPV2MIMG_UNSUPPORTED);
    write_analysis(out, op);
    write_resources(out, KEY("resources"), op->resources, op->resource_count);
    write_resources(out, KEY("samplers"), op->samplers, op->sampler_count);
    write_string(out, KEY("descriptor_read"), op->descriptor_read);

    text_put(out, KEY("instructions") "[");
    for (size_t i = 0; i < op->instruction_count; i++) {
        if (i > 0)
            text_char(out, ',');
        write_instruction(out, report->targets.items[target], op->instructions[i]);
    }
    text_char(out, ']');
    if (report->routines) {
        text_put(out, KEY("routine"));
        write_routine_json(out, label_routine(report, target, index, op));
    }
    text_char(out, '}');
}

void write_json(struct text *out, struct report *report, size_t target)
{
    write_string(out, "{\"path\": ", report->path);
    write_string(out, KEY("target"), report->targets.items[target]->name);
    write_string(out, KEY("error"), report->error);
    text_put(out, KEY("operations") "[");
    for (size_t index = 0; index < report->operation_count; index++) {
        if (index > 0)
            text_char(out, ',');
        write_operation(out, report, target, index);
    }
    text_put(out, "]}");
}
