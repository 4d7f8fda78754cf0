/* The formats that llvm-mc reads or writes: the listing, the routines and the bare words. */
#include "report/formats/format.h"

static void write_resources(struct text *out, const char *lead,
                            const struct spv2mimg_resource *const *resources, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_put(out, i == 0 ? lead : ", ");
        describe_resource(out, resources[i]);
        if (count > 1) {
            text_char(out, ' ');
            describe_executions(out, resources[i]->executions);
        }
    }
}

static void write_origin(struct text *out, const struct spv2mimg_operation *op)
{
    text_put(out, "\n; ");
    describe_place(out, op);
    if (op->line && op->function) {
        text_put(out, "  ");
        text_plain(out, op->function);
    }
    write_resources(out, "  ", op->resources, op->resource_count);
    write_resources(out, "  sampler ", op->samplers, op->sampler_count);
    text_char(out, '\n');

    if (op->source && op->source[0]) {
        text_put(out, ";   | ");
        text_plain(out, op->source);
        text_char(out, '\n');
    }
}

/* Says nothing of an operation that simply runs once. */
static void write_frequency(struct text *out, const struct spv2mimg_operation *op)
{
    if (op->executions == 0 || (op->executions == 1 && !op->loop_depth && !op->under_branch))
        return;
    text_put(out, ": ");
    describe_executions(out, op->executions);
    if (op->loop_depth) {
        text_put(out, ", in ");
        text_plural(out, op->loop_depth, "loop");
    }
    if (op->unknown_loops && op->unknown_loops < op->loop_depth)
        text_format(out, ", %u", op->unknown_loops);
    if (op->unknown_loops)
        text_put(out, " of unknown count");
    if (op->under_branch)
        text_put(out, ", under a branch");
}

static void write_note(struct text *out, enum style style, const char *label, const char *note)
{
    text_put(out, "; ");
    text_styled(out, style, label);
    text_put(out, ": ");
    text_plain(out, note);
    text_char(out, '\n');
}

static void write_notes(struct text *out, const struct spv2mimg_operation *op)
{
    static const char *const unused[] = {
        [SPV2MIMG_UNREAD] = "nothing reads the result",
        [SPV2MIMG_UNCALLED] = "no entry point calls the function",
        [SPV2MIMG_RULED_OUT] = "it can never run",
        [SPV2MIMG_SPECIALIZED_OUT] = "a specialization constant rules it out",
    };
    if (op->use != SPV2MIMG_USED)
        write_note(out, STYLE_FAINT, "unused", unused[op->use]);
    if (op->specialized && op->use != SPV2MIMG_SPECIALIZED_OUT)
        write_note(out, STYLE_YELLOW, "specialized", "this rests on a specialization constant");
    for (size_t i = 0; i < op->remark_count; i++) {
        const struct spv2mimg_remark *remark = op->remarks[i];
        write_note(out, STYLE_YELLOW, remark->warning ? "warning" : "remark", remark->text);
    }
    if (op->descriptor_read)
        write_note(out, STYLE_NONE, "no instruction", op->descriptor_read);
    if (op->error)
        write_note(out, STYLE_RED, "error", op->error);
}

static void write_operation_comment(struct text *out, const struct spv2mimg_operation *op)
{
    write_origin(out, op);
    text_put(out, "; ");
    describe_opcode(out, op);
    write_frequency(out, op);
    if (op->waterfall)
        text_styled(out, STYLE_YELLOW, "  [waterfall loop]");
    text_char(out, '\n');
    write_notes(out, op);
}

static void write_module_comment(struct text *out, const struct report *report, size_t target)
{
    text_style(out, STYLE_GREEN);
    text_put(out, "; ");
    describe_module(out, report);
    text_put(out, " on ");
    text_put(out, report->targets.items[target]->name);
    if (report->operation_count > 0 || !report->error) {
        text_put(out, ": ");
        text_plural(out, report->operation_count, "image operation");
    }
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
    if (report->error) {
        text_styled(out, STYLE_RED, "; error: ");
        report_lines(out, report->error, ";   ");
    }
}

static void write_encoding(struct text *out, const struct spv2mimg_instruction *instruction)
{
    text_put(out, " ; encoding: [0x");
    for (size_t i = 0; i < instruction->word_count * 4; i++) {
        if (i > 0)
            text_put(out, ",0x");
        text_hex(out, instruction_byte(instruction, i), 2);
    }
    text_char(out, ']');
}

static void write_instruction(struct text *out, const struct mimg_target *target,
                              const struct spv2mimg_instruction *instruction)
{
    if (instruction->purpose) {
        text_put(out, "; ");
        text_put(out, instruction->purpose);
        text_char(out, '\n');
    }
    text_put(out, ";   address  ");
    describe_registers(out, instruction->address, instruction->address_dwords, 0);
    text_put(out, "\n;   data     ");
    describe_registers(out, instruction->data, instruction->data_dwords,
                       instruction->inst->data.first);
    text_char(out, '\n');

    text_style(out, STYLE_BOLD);
    describe_instruction(out, target, instruction);
    text_style(out, STYLE_NONE);
    write_encoding(out, instruction);
    text_char(out, '\n');
}

void write_listing(struct text *out, struct report *report, size_t target)
{
    write_module_comment(out, report, target);
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        write_operation_comment(out, op);
        for (size_t i = 0; i < op->instruction_count; i++)
            write_instruction(out, report->targets.items[target], op->instructions[i]);
    }
}

void write_asm(struct text *out, struct report *report, size_t target)
{
    write_module_comment(out, report, target);
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        write_operation_comment(out, op);
        write_routine_asm(
            out, (struct labelled_routine){op->routine, operation_label(report, target, index)});
    }
}

void write_bin(struct text *out, struct report *report, size_t target)
{
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        for (size_t i = 0; i < op->instruction_count; i++)
            for (size_t at = 0; at < op->instructions[i]->word_count * 4; at++)
                text_char(out, (char)instruction_byte(op->instructions[i], at));
    }
}
