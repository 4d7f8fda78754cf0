/* The formats that llvm-mc reads or writes: the listing, the routines and the bare words. */
#include "report/formats/format.h"
#include "report/formats/merges.h"

struct lister {
    struct text *out;
    struct report *report;
    struct routine_label label; /* of the operation */
    const struct spv2mimg_operation *op;
    struct merges merges;
};

static const char *const why_unused[] = {
    [SPV2MIMG_UNREAD] = "nothing reads the result",
    [SPV2MIMG_UNCALLED] = "no entry point calls the function",
    [SPV2MIMG_RULED_OUT] = "it can never run",
    [SPV2MIMG_SPECIALIZED_OUT] = "a specialization constant rules it out",
};

/* Operations */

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

/* Merged and unread instances make it less than the operation's count. */
static uint64_t compiled_executions(const struct spv2mimg_operation *op)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < instance_count(op); i++)
        if (!instance_at(op, i)->merged)
            sum = spv2mimg_count_add(sum, instance_at(op, i)->executions);
    return sum;
}

/* Says nothing of an operation that simply runs once, or is unused. */
static void write_frequency(struct text *out, const struct report *report,
                            const struct spv2mimg_operation *op)
{
    bool unused = op->executions == 0 && (op->use != SPV2MIMG_USED || !report->expanded);
    if (unused || (op->executions == 1 && !op->loop_depth && !op->under_branch))
        return;
    text_put(out, ": ");
    describe_count(out, report, op);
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
    uint64_t compiled = compiled_executions(op);
    if (compiled < op->executions) {
        text_put(out, "; ");
        describe_executions(out, compiled);
        text_put(out, " after optimisation");
    }
}

static void write_note(struct text *out, enum style style, const char *label, const char *note)
{
    text_put(out, "; ");
    text_styled(out, style, label);
    text_put(out, ": ");
    text_plain(out, note);
    text_char(out, '\n');
}

static void write_remark(struct text *out, const struct spv2mimg_remark *remark)
{
    write_note(out, STYLE_YELLOW, remark->warning ? "warning" : "remark", remark->text);
    if (remark->fix)
        write_note(out, STYLE_NONE, "fix", remark->fix);
}

static void write_notes(struct text *out, const struct spv2mimg_operation *op)
{
    if (op->use != SPV2MIMG_USED)
        write_note(out, STYLE_FAINT, "unused", why_unused[op->use]);
    if (op->specialized && op->use != SPV2MIMG_SPECIALIZED_OUT)
        write_note(out, STYLE_YELLOW, "specialized", "this rests on a specialization constant");
    for (size_t i = 0; i < op->remark_count; i++)
        write_remark(out, op->remarks[i]);
    if (op->descriptor_read)
        write_note(out, STYLE_NONE, "no instruction", op->descriptor_read);
    if (op->error)
        write_note(out, STYLE_RED, "error", op->error);
}

static void write_waterfall(struct text *out, bool waterfall)
{
    if (waterfall)
        text_styled(out, STYLE_YELLOW, "  [waterfall loop]");
    text_char(out, '\n');
}

static void write_operation_comment(const struct lister *l)
{
    write_origin(l->out, l->op);
    text_put(l->out, "; ");
    describe_opcode(l->out, l->op);
    write_frequency(l->out, l->report, l->op);
    write_waterfall(l->out, instance_count(l->op) == 1 && instance_at(l->op, 0)->waterfall);
    write_notes(l->out, l->op);
}

/* Instances. Each says only what its operation has not said. */

static bool has_remark_text(const struct spv2mimg_operation *op, const char *text)
{
    for (size_t i = 0; i < op->remark_count; i++)
        if (strcmp(op->remarks[i]->text, text) == 0)
            return true;
    return false;
}

/* "; from blur.frag:31: x9  albedo (set 0, binding 1)" */
static void write_instance_heading(const struct lister *l, size_t index)
{
    const struct spv2mimg_operation *op = l->op, *instance = op->instances[index];
    struct text *out = l->out;
    bool several = op->instance_count > 1;
    bool counted = several || instance->executions != op->executions;
    struct call_path path = calls_in_source(instance);
    if (!counted && path.count == 0)
        return;
    text_put(out, "; ");
    text_style(out, STYLE_GREEN);
    if (path.count > 0) {
        size_t outer = path.count - 1;
        describe_call(out, l->report, path.calls[outer], true);
        text_put(out, outer ? ", " : "");
        describe_calls(out, l->report, path.calls, outer);
    } else {
        text_put(out, "instance ");
        text_number(out, index + 1);
    }
    text_style(out, STYLE_NONE);
    if (counted) {
        text_put(out, ": ");
        describe_count(out, l->report, instance);
    }
    if (instance->resource_count != op->resource_count)
        write_resources(out, "  ", instance->resources, instance->resource_count);
    if (instance->sampler_count != op->sampler_count)
        write_resources(out, "  sampler ", instance->samplers, instance->sampler_count);
    write_waterfall(out, several && instance->waterfall && !instance->merged);
}

static bool are_merged_alike(const struct spv2mimg_operation *op, size_t a, size_t b)
{
    return op->instances[a]->merged && op->instances[b]->merged &&
           op->instances[a]->merged_into == op->instances[b]->merged_into;
}

/* Instances in a row that are merged into one operation share the note of the last. */
static void write_merged(const struct lister *l, size_t index)
{
    const struct spv2mimg_operation *instance = l->op->instances[index];
    struct text *out = l->out;
    if (index + 1 < l->op->instance_count && are_merged_alike(l->op, index, index + 1))
        return;
    size_t count = 1;
    while (count <= index && are_merged_alike(l->op, index, index - count))
        count++;
    text_put(out, "; ");
    text_styled(out, STYLE_FAINT, "merged");
    text_put(out, instance->merged_into == l->label.operation ? ": another instance at "
                                                              : ": the operation at ");
    text_put(out, merges_place(&l->merges, instance));
    if (count > 1)
        text_format(out, " does the work of these %zu\n", count);
    else
        text_put(out, " does its work\n");
}

static void write_instance_comment(const struct lister *l, size_t index)
{
    const struct spv2mimg_operation *instance = l->op->instances[index];
    struct text *out = l->out;
    write_instance_heading(l, index);
    if (instance->use != l->op->use)
        write_note(out, STYLE_FAINT, "unused", why_unused[instance->use]);
    if (instance->merged)
        write_merged(l, index);
    for (size_t i = 0; i < instance->remark_count; i++)
        if (!has_remark_text(l->op, instance->remarks[i]->text))
            write_remark(out, instance->remarks[i]);
    if (instance->error && !(l->op->error && strcmp(l->op->error, instance->error) == 0))
        write_note(out, STYLE_RED, "error", instance->error);
}

/* Modules */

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

static void write_instructions(const struct lister *l)
{
    for (size_t index = 0; index < instance_count(l->op); index++) {
        const struct spv2mimg_operation *instance = instance_at(l->op, index);
        if (instance != l->op)
            write_instance_comment(l, index);
        for (size_t i = 0; i < instance->instruction_count; i++)
            write_instruction(l->out, l->label.target, instance->instructions[i]);
    }
}

/* First the instances that the operation's own routine serves, and then each other with its own. */
static void write_routines(const struct lister *l)
{
    const struct spv2mimg_operation *op = l->op;
    for (size_t i = 0; i < op->instance_count; i++)
        if (!instance_label(l->label, op, i).instance)
            write_instance_comment(l, i);
    write_routine_asm(l->out, (struct labelled_routine){op->routine, l->label});
    for (size_t i = 0; i < op->instance_count; i++) {
        struct routine_label label = instance_label(l->label, op, i);
        if (label.instance) {
            text_char(l->out, '\n');
            write_instance_comment(l, i);
            write_routine_asm(l->out, (struct labelled_routine){op->instances[i]->routine, label});
        }
    }
}

static void write_module(struct text *out, struct report *report, size_t target,
                         void (*write_code)(const struct lister *))
{
    struct lister l = {out, report, .merges = {.report = report}};
    write_module_comment(out, report, target);
    for (size_t index = 0; index < report->operation_count; index++) {
        l.op = merges_translate(&l.merges, target, index);
        l.label = operation_label(report, target, index);
        write_operation_comment(&l);
        write_code(&l);
    }
    merges_free(&l.merges, out);
}

void write_listing(struct text *out, struct report *report, size_t target)
{
    write_module(out, report, target, write_instructions);
}

void write_asm(struct text *out, struct report *report, size_t target)
{
    write_module(out, report, target, write_routines);
}

static void write_words(struct text *out, const struct spv2mimg_operation *instance)
{
    for (size_t i = 0; i < instance->instruction_count; i++)
        for (size_t at = 0; at < instance->instructions[i]->word_count * 4; at++)
            text_char(out, (char)instruction_byte(instance->instructions[i], at));
}

void write_bin(struct text *out, struct report *report, size_t target)
{
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        for (size_t i = 0; i < instance_count(op); i++)
            write_words(out, instance_at(op, i));
    }
}
