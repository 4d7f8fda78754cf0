/* One row for each instruction of each instance. */
#include "report/formats/format.h"

void write_csv_header(struct text *out, const struct report *report)
{
    text_put(out, "path,target,operation,file,line,function,opcode,operands,shape,resource,set,"
                  "binding,use,executions,loop_depth,waterfall,mnemonic,dim,dmask,a16,d16,tfe,"
                  "address_dwords,data_dwords,address,data,text,encoding,remarks");
    text_put(out, report->expanded ? ",instance,calls,count_depends_on\n" : "\n");
}

static void write_string(struct text *out, const char *value)
{
    text_csv(out, value);
    text_char(out, ',');
}

/* SPV2MIMG_UNKNOWN leaves the field empty. */
static void write_number(struct text *out, uint64_t value)
{
    if (value != SPV2MIMG_UNKNOWN)
        text_number(out, value);
    text_char(out, ',');
}

enum column { NAME, SET, BINDING };

/* Several resources share a field, in the same order in each column. */
static void write_resources(struct text *out, struct text *field,
                            const struct spv2mimg_operation *op, enum column column)
{
    field->size = 0;
    for (size_t i = 0; i < op->resource_count; i++) {
        const struct spv2mimg_resource *resource = op->resources[i];
        if (i > 0)
            text_char(field, '|');
        if (column == NAME && resource->name)
            text_put(field, resource->name);
        else if (column == SET && resource->has_set)
            text_number(field, resource->set);
        else if (column == BINDING && resource->has_binding)
            text_number(field, resource->binding);
    }
    write_string(out, text_string(field));
}

static void write_operation(struct text *out, struct text *field,
                            const struct spv2mimg_operation *op,
                            const struct spv2mimg_operation *instance)
{
    write_string(out, op->file);
    write_number(out, op->line ? op->line : SPV2MIMG_UNKNOWN);
    write_string(out, op->function);
    write_string(out, op->opcode);
    write_string(out, op->operands);
    write_string(out, op->shape);
    write_resources(out, field, instance, NAME);
    write_resources(out, field, instance, SET);
    write_resources(out, field, instance, BINDING);
    write_string(out, use_name(instance->use));
    write_number(out, instance->executions);
    write_number(out, instance->loop_depth);
    write_number(out, instance->waterfall);
}

static void write_instruction(struct text *out, const struct mimg_target *target,
                              const struct spv2mimg_instruction *instruction)
{
    const struct mimg_inst *inst = instruction->inst;
    write_string(out, mimg_mnemonic(target, inst->opcode));
    write_string(out, dim_name(instruction));
    write_number(out, inst->dmask);
    write_number(out, (inst->flags & MIMG_A16) != 0);
    write_number(out, (inst->flags & MIMG_D16) != 0);
    write_number(out, (inst->flags & MIMG_TFE) != 0);
    write_number(out, instruction->address_dwords);
    write_number(out, instruction->data_dwords);

    text_char(out, '"');
    describe_registers(out, instruction->address, instruction->address_dwords, 0);
    text_put(out, "\",\"");
    describe_registers(out, instruction->data, instruction->data_dwords, inst->data.first);
    text_put(out, "\",\"");
    describe_instruction(out, target, instruction);
    text_put(out, "\",");
    /* Spaced dwords, because a spreadsheet would round one run of digits as a number. */
    for (size_t i = 0; i < instruction->word_count; i++) {
        text_hex(out, instruction->words[i], 8);
        text_char(out, i + 1 < instruction->word_count ? ' ' : ',');
    }
}

static void write_remarks(struct text *out, const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->remark_count; i++) {
        if (i > 0)
            text_char(out, ' ');
        text_put(out, op->remarks[i]->name);
    }
}

static void write_calls(struct text *out, struct text *field, struct report *report,
                        const struct spv2mimg_operation *instance)
{
    field->size = 0;
    for (size_t i = 0; i < instance->call_count; i++) {
        const struct spv2mimg_call *call = report_call(report, instance->calls[i]);
        text_put(field, i ? "|" : "");
        if (call->line)
            text_format(field, "%s:%u", call->file, call->line);
        else if (call->function)
            text_put(field, call->function);
    }
    write_string(out, text_string(field));
}

static void write_dependencies(struct text *out, struct text *field,
                               const struct spv2mimg_operation *instance)
{
    field->size = 0;
    for (size_t i = 0; i < instance->count_dependency_count; i++) {
        text_put(field, i ? "|" : "");
        text_put(field, instance->count_depends_on[i]);
    }
    text_csv(out, text_string(field));
}

static void write_path(struct text *out, struct text *field, const struct report *report)
{
    field->size = 0;
    if (report->permutation)
        text_format(field, "%s [%s]", report->path, report->permutation);
    write_string(out, report->permutation ? text_string(field) : report->path);
}

static void write_rows(struct text *out, struct text *field, struct report *report, size_t target,
                       size_t index)
{
    const struct spv2mimg_operation *op = report_translate(report, target, index);
    for (size_t number = 0; number < instance_count(op); number++) {
        const struct spv2mimg_operation *instance = instance_at(op, number);
        for (size_t i = 0; i < instance->instruction_count; i++) {
            write_path(out, field, report);
            write_string(out, report->targets.items[target]->name);
            write_number(out, index);
            write_operation(out, field, op, instance);
            write_instruction(out, report->targets.items[target], instance->instructions[i]);
            write_remarks(out, instance);
            if (report->expanded) {
                text_char(out, ',');
                write_number(out, instance == op ? SPV2MIMG_UNKNOWN : number);
                write_calls(out, field, report, instance);
                write_dependencies(out, field, instance);
            }
            text_char(out, '\n');
        }
    }
}

void write_csv(struct text *out, struct report *report, size_t target)
{
    struct text field = {0};
    for (size_t index = 0; index < report->operation_count; index++)
        write_rows(out, &field, report, target, index);
    out->failed |= !TEXTS_FREE(&field);
}
