/* One row for each instruction. */
#include "report/formats/format.h"

const char csv_header[] =
    "path,target,operation,file,line,function,opcode,operands,shape,resource,set,binding,use,"
    "executions,loop_depth,waterfall,mnemonic,dim,dmask,a16,d16,tfe,address_dwords,data_dwords,"
    "address,data,text,encoding,remarks\n";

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
                            const struct spv2mimg_operation *op)
{
    write_string(out, op->file);
    write_number(out, op->line ? op->line : SPV2MIMG_UNKNOWN);
    write_string(out, op->function);
    write_string(out, op->opcode);
    write_string(out, op->operands);
    write_string(out, op->shape);
    write_resources(out, field, op, NAME);
    write_resources(out, field, op, SET);
    write_resources(out, field, op, BINDING);
    write_string(out, use_name(op->use));
    write_number(out, op->executions);
    write_number(out, op->loop_depth);
    write_number(out, op->waterfall);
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

void write_csv(struct text *out, struct report *report, size_t target)
{
    struct text field = {0};
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        for (size_t i = 0; i < op->instruction_count; i++) {
            write_string(out, report->path);
            write_string(out, report->targets.items[target]->name);
            write_number(out, index);
            write_operation(out, &field, op);
            write_instruction(out, report->targets.items[target], op->instructions[i]);
            write_remarks(out, op);
            text_char(out, '\n');
        }
    }
    out->failed |= field.failed;
    text_free(&field);
}
