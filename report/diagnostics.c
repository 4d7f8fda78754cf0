/* Errors and warnings. Those of operations are a pass of their own, over every target. */
#include "report/diagnostics.h"

#include "report/cost.h"
#include "report/describe.h"

void report_severity(struct text *out, bool error)
{
    text_put(out, ": ");
    text_styled(out, error ? STYLE_RED : STYLE_YELLOW, error ? "error:" : "warning:");
    text_char(out, ' ');
}

void report_lines(struct text *out, const char *lines, const char *indent)
{
    struct text line = {0};
    while (*lines) {
        size_t size = strcspn(lines, "\r\n");
        line.size = 0;
        text_bytes(&line, lines, size);
        text_plain(out, text_string(&line));
        lines += size + strspn(lines + size, "\r\n");
        text_char(out, '\n');
        text_put(out, *lines ? indent : "");
    }
    out->failed |= !TEXTS_FREE(&line);
}

void report_fail(struct report *report, const char *cause)
{
    report->failed = true;
    report->error = cause;
    describe_module(report->messages, report);
    report_severity(report->messages, true);
    report_lines(report->messages, cause, "    ");
}

void report_message(const struct report *report, const struct spv2mimg_operation *op, bool error,
                    const char *cause)
{
    struct text *out = report->messages;
    if (op->line)
        describe_place(out, op);
    else
        text_plain(out, report->path);
    report_severity(out, error);
    text_plain(out, cause);

    text_format(out, " (%s at word %zu", op->opcode, op->word);
    if (report->permutation || (op->line && strcmp(op->file, report->path) != 0)) {
        text_put(out, " of ");
        describe_module(out, report);
    }
    if (op->function) {
        text_put(out, ", in ");
        text_plain(out, op->function);
    }
    text_put(out, ")\n");
}

static void write_remedy(struct text *out, struct report *report, size_t target)
{
    text_put(out, ", which a loop of unknown count may pass: ");
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        if (op->use == SPV2MIMG_USED && describe_assumptions(out, op))
            return;
    }
    text_put(out, BOUND_THE_LOOP);
}

void check_budget(struct report *report)
{
    struct text *out = report->messages;
    for (size_t i = 0; i < report->targets.count && !report->over_budget; i++) {
        const struct mimg_target *target = report->targets.items[i];
        const struct spv2mimg_cost *cost = spv2mimg_find_cost(report->translator, target);
        if (cost->status != SPV2MIMG_OK) {
            report_fail(report, "out of memory");
            return;
        }
        struct amount longest = cost_of_path(cost->longest).of[INSTRUCTIONS];
        bool is_over = amount_size(longest) > (double)report->budget;
        report->over_budget = is_over || longest.open > 0;
        if (!report->over_budget)
            continue;
        describe_module(out, report);
        report_severity(out, true);
        text_put(out, "the longest path has ");
        amount_write(out, longest);
        text_format(out, " image instructions on %s, %s --budget ", target->name,
                    is_over ? "over" : "with");
        text_number(out, report->budget);
        if (!is_over)
            write_remedy(out, report, i);
        text_char(out, '\n');
    }
}

/* One operation's messages so far, each with its NUL, since targets and instances repeat them. */
struct teller {
    struct report *report;
    const struct spv2mimg_operation *op;
    struct text told, cause;
};

/* Instances can each have a warning of their own; these are enough to find the fault. */
enum { MOST_TOLD_BYTES = 4096 };

static void tell_once(struct teller *t, bool error, const char *cause)
{
    for (size_t at = 0; at < t->told.size; at += strlen(t->told.bytes + at) + 1)
        if (strcmp(t->told.bytes + at, cause) == 0)
            return;
    if (!error && t->told.size > MOST_TOLD_BYTES)
        return;
    text_bytes(&t->told, cause, strlen(cause) + 1);
    report_message(t->report, t->op, error, cause);
}

static bool is_error(const struct report *report, const struct spv2mimg_operation *op)
{
    if (op->status == SPV2MIMG_UNSUPPORTED)
        return !report->records_refusals;
    return op->status != SPV2MIMG_OK && op->status != SPV2MIMG_NO_MEMORY;
}

static bool has_message(const struct report *report, const struct spv2mimg_operation *op)
{
    bool found = is_error(report, op);
    for (size_t i = 0; i < op->remark_count; i++)
        found |= op->remarks[i]->warning;
    return found;
}

bool has_diagnostics(const struct report *report, const struct spv2mimg_operation *op)
{
    bool found = has_message(report, op);
    for (size_t i = 0; i < op->instance_count; i++)
        found |= has_message(report, op->instances[i]);
    return found;
}

static void tell(struct teller *t, const struct spv2mimg_operation *op)
{
    if (is_error(t->report, op))
        tell_once(t, true, op->error);
    for (size_t i = 0; i < op->remark_count; i++) {
        const struct spv2mimg_remark *remark = op->remarks[i];
        if (!remark->warning)
            continue;
        t->cause.size = 0;
        text_put(&t->cause, remark->text);
        if (remark->fix)
            text_format(&t->cause, "; fix: %s", remark->fix);
        tell_once(t, false, text_string(&t->cause));
    }
}

void write_diagnostics(struct report *report)
{
    struct teller t = {.report = report};
    for (size_t index = 0; index < report->operation_count; index++) {
        t.told.size = 0;
        for (size_t target = 0; target < report->targets.count; target++) {
            t.op = report_translate(report, target, index);
            tell(&t, t.op);
            for (size_t i = 0; i < t.op->instance_count; i++)
                tell(&t, t.op->instances[i]);
        }
    }
    report->messages->failed |= !TEXTS_FREE(&t.cause, &t.told);
}
