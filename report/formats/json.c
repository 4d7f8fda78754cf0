/* One entry of "modules", with a line for each operation and instruction. */
#include "report/formats/json.h"

#include "report/formats/format.h"

#include <inttypes.h>

void json_amount(struct text *out, const char *key, struct amount amount)
{
    text_put(out, key);
    json_real(out, "{\"known\": ", amount.known);
    json_real(out, KEY("open"), amount.open);
    json_number(out, KEY("nesting"), amount.nesting);
    text_char(out, '}');
}

void json_count(struct text *out, const char *key, struct amount amount)
{
    if (amount.open > 0)
        json_string(out, key, NULL);
    else
        json_real(out, key, amount.known);
}

void json_cost(struct text *out, const char *key, const struct cost *cost, bool as_amounts)
{
    text_put(out, key);
    for (enum measure i = 0; i < measure_count(cost); i++) {
        json_string(out, i ? ", " : "{", measure_key(i));
        if (as_amounts)
            json_amount(out, ": ", cost->of[i]);
        else
            json_count(out, ": ", cost->of[i]);
    }
    text_char(out, '}');
}

static void write_resources(struct text *out, const char *key,
                            const struct spv2mimg_resource *const *resources, size_t count)
{
    text_put(out, key);
    text_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        const struct spv2mimg_resource *resource = resources[i];
        json_string(out, i ? ", {\"name\": " : "{\"name\": ", resource->name);
        json_number(out, KEY("id"), resource->id);
        json_number(out, KEY("set"), known_if(resource->has_set, resource->set));
        json_number(out, KEY("binding"), known_if(resource->has_binding, resource->binding));
        json_number(out, KEY("executions"), resource->executions);
        json_number(out, KEY("variant_executions"), resource->variant_executions);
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
        json_string(out, i ? ", [" : "[", fact_of(dwords[i]->low, fact));
        if (dwords[i]->halves)
            json_string(out, ", ", fact_of(dwords[i]->high, fact));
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
    json_string(out, KEY("mnemonic"), mimg_mnemonic(target, inst->opcode));
    json_string(out, KEY("dim"), dim_name(instruction));
    json_number(out, KEY("dmask"), inst->dmask);
    json_bool(out, KEY("a16"), inst->flags & MIMG_A16);
    json_bool(out, KEY("d16"), inst->flags & MIMG_D16);
    json_bool(out, KEY("tfe"), inst->flags & MIMG_TFE);
    json_string(out, KEY("purpose"), instruction->purpose);

    size_t count = instruction->address_dwords;
    write_dwords(out, KEY("address"), ROLE, instruction->address, count);
    write_dwords(out, KEY("address_formulas"), FORMULA, instruction->address, count);
    write_dwords(out, KEY("address_values"), VALUE, instruction->address, count);
    write_dwords(out, KEY("data"), ROLE, instruction->data, instruction->data_dwords);
    json_number(out, KEY("data_register"), inst->data.first);
    text_char(out, '}');
}

static void write_origin(struct text *out, const struct spv2mimg_operation *op)
{
    json_number(out, KEY("id"), known_if(op->id, op->id));
    json_number(out, KEY("word"), op->word);
    json_string(out, KEY("function"), op->function);
    json_string(out, KEY("file"), op->file);
    json_number(out, KEY("line"), known_if(op->line, op->line));
    json_string(out, KEY("source"), op->source);
}

static void write_remark(struct text *out, const struct spv2mimg_remark *remark)
{
    json_string(out, "{\"name\": ", remark->name);
    json_string(out, KEY("text"), remark->text);
    json_bool(out, KEY("warning"), remark->warning);
    json_string(out, KEY("fix"), remark->fix);
    const struct spv2mimg_saving *saves = remark->saves;
    if (saves)
        text_format(out,
                    KEY("saves") "{\"instructions\": %" PRId64 KEY("address_dwords") "%" PRId64 KEY(
                        "data_dwords") "%" PRId64 "}}",
                    saves->instructions, saves->address_dwords, saves->data_dwords);
    else
        text_put(out, KEY("saves") "null}");
}

static void write_analysis(struct text *out, const struct spv2mimg_operation *op)
{
    json_bool(out, KEY("unused"), op->use != SPV2MIMG_USED);
    json_string(out, KEY("use"), use_name(op->use));
    json_bool(out, KEY("specialized"), op->specialized);
    json_bool(out, KEY("waterfall"), op->waterfall);
    json_number(out, KEY("executions"), op->executions);
    json_number(out, KEY("variant_executions"), op->variant_executions);
    json_number(out, KEY("loop_depth"), op->loop_depth);
    json_number(out, KEY("unknown_loops"), op->unknown_loops);
    json_bool(out, KEY("under_branch"), op->under_branch);

    text_put(out, KEY("remarks") "[");
    for (size_t i = 0; i < op->remark_count; i++) {
        text_put(out, i ? ", " : "");
        write_remark(out, op->remarks[i]);
    }
    text_char(out, ']');
}

static void write_dependencies(struct text *out, const struct spv2mimg_operation *op)
{
    text_put(out, KEY("count_depends_on") "[");
    for (size_t i = 0; i < op->count_dependency_count; i++)
        json_string(out, i ? ", " : "", op->count_depends_on[i]);
    text_char(out, ']');
}

/* The members that an operation and an instance both have. */
static void write_translation(struct text *out, const struct report *report,
                              const struct spv2mimg_operation *op, struct routine_label label)
{
    write_analysis(out, op);
    if (report->expanded)
        write_dependencies(out, op);
    write_resources(out, KEY("resources"), op->resources, op->resource_count);
    write_resources(out, KEY("samplers"), op->samplers, op->sampler_count);
    json_string(out, KEY("descriptor_read"), op->descriptor_read);

    text_put(out, KEY("instructions") "[");
    for (size_t i = 0; i < op->instruction_count; i++) {
        if (i > 0)
            text_char(out, ',');
        write_instruction(out, label.target, op->instructions[i]);
    }
    text_char(out, ']');
    if (report->routines) {
        text_put(out, KEY("routine"));
        write_routine_json(out, (struct labelled_routine){op->routine, label});
    }
}

static void write_calls(struct text *out, struct report *report,
                        const struct spv2mimg_operation *instance)
{
    text_put(out, "\"calls\": [");
    for (size_t i = 0; i < instance->call_count; i++) {
        const struct spv2mimg_call *call = report_call(report, instance->calls[i]);
        json_string(out, i ? ", {\"function\": " : "{\"function\": ", call->function);
        json_string(out, KEY("file"), call->file);
        json_number(out, KEY("line"), known_if(call->line, call->line));
        text_char(out, '}');
    }
    text_put(out, "], ");
}

static void write_instances(struct text *out, struct report *report,
                            const struct spv2mimg_operation *op, struct routine_label label,
                            bool with_calls)
{
    text_put(out, KEY("instances") "[");
    for (size_t i = 0; i < op->instance_count; i++) {
        const struct spv2mimg_operation *instance = op->instances[i];
        text_put(out, i ? ",\n   {" : "\n   {");
        if (with_calls)
            write_calls(out, report, instance);
        json_number(out, "\"merged_into\": ", known_if(instance->merged, instance->merged_into));
        json_string(out, KEY("error"), instance->error);
        write_translation(out, report, instance, instance_label(label, op, i));
        text_char(out, '}');
    }
    text_char(out, ']');
}

static void write_operation(struct text *out, struct report *report, size_t target, size_t index,
                            bool with_calls)
{
    const struct spv2mimg_operation *op = report_translate(report, target, index);
    struct routine_label label = operation_label(report, target, index);
    json_string(out, "\n  {\"opcode\": ", op->opcode);
    json_string(out, KEY("operands"), op->operands);
    json_string(out, KEY("shape"), op->shape);
    json_string(out, KEY("kind"), kind_name(op->kind));
    write_origin(out, op);
    json_string(out, KEY("error"), op->error);
    json_bool(out, KEY("refused"), op->status == SPV2MIMG_UNSUPPORTED);
    write_translation(out, report, op, label);
    if (report->expanded)
        write_instances(out, report, op, label, with_calls);
    text_char(out, '}');
}

void json_operations(struct text *out, struct report *report, size_t target, bool with_calls)
{
    text_char(out, '[');
    for (size_t index = 0; index < report->operation_count; index++) {
        if (index > 0)
            text_char(out, ',');
        write_operation(out, report, target, index, with_calls);
    }
    text_char(out, ']');
}

static void write_paths(struct text *out, const char *key, const struct spv2mimg_cost *cost,
                        bool as_amounts)
{
    text_put(out, key);
    if (!cost) {
        text_put(out, "null");
        return;
    }
    struct cost shortest = cost_of_path(cost->shortest), longest = cost_of_path(cost->longest);
    json_cost(out, "{\"shortest\": ", &shortest, as_amounts);
    json_cost(out, KEY("longest"), &longest, as_amounts);
    text_char(out, '}');
}

void write_json(struct text *out, struct report *report, size_t target)
{
    const struct spv2mimg_cost *cost = report_cost(report, target);
    json_string(out, "{\"path\": ", report->path);
    if (report->permutation)
        json_string(out, KEY("permutation"), report->permutation);
    json_string(out, KEY("target"), report->targets.items[target]->name);
    json_string(out, KEY("error"), report->error);
    json_real(out, KEY("weight"), report_weight(report));
    json_number(out, KEY("budget"), known_if(report->has_budget, report->budget));
    json_number(out, KEY("pipelines"), known_if(report->from_archive, report->pipelines));
    if (report->expanded) {
        json_bool(out, KEY("limited"), report->limited);
        write_paths(out, KEY("cost"), cost, false);
        write_paths(out, KEY("cost_terms"), cost, true);
    }
    text_put(out, KEY("operations"));
    json_operations(out, report, target, true);
    text_char(out, '}');
}
