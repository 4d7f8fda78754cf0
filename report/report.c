/* Reads a module, and turns what is wrong with it into messages. */
#include "report/report.h"

#include "report/formats/format.h"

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
    out->failed |= line.failed;
    text_free(&line);
}

void report_fail(struct report *report, const char *cause)
{
    report->failed = true;
    report->error = cause;
    text_plain(report->messages, report->path);
    report_severity(report->messages, true);
    report_lines(report->messages, cause, "    ");
}

const struct spv2mimg_module *report_read(struct report *report, const void *bytes, size_t size)
{
    const struct spv2mimg_module *module = spv2mimg_read(report->translator, bytes, size);
    report->operation_count = module->operation_count;
    report->limited = module->limited;
    if (module->status != SPV2MIMG_OK)
        report_fail(report, module->error);
    if (!origin_index(&report->origin))
        report_fail(report, "out of memory");
    return module;
}

static void write_message(const struct report *report, const struct spv2mimg_operation *op,
                          bool error, const char *cause)
{
    struct text *out = report->messages;
    if (op->line)
        describe_line(out, op);
    else
        text_plain(out, report->path);
    report_severity(out, error);
    text_plain(out, cause);

    text_format(out, " (%s at word %zu", op->opcode, op->word);
    if (op->line && strcmp(op->file, report->path) != 0) {
        text_put(out, " of ");
        text_plain(out, report->path);
    }
    if (op->function) {
        text_put(out, ", in ");
        text_plain(out, op->function);
    }
    text_put(out, ")\n");
}

static void check(struct report *report, const struct spv2mimg_operation *op, bool first_target)
{
    /* Damage and warnings are the same on every target, and are told once. */
    if (op->status == SPV2MIMG_UNSUPPORTED) {
        if (!report->records_refusals) {
            report->refused = true;
            write_message(report, op, true, op->error);
        }
    } else if (op->status != SPV2MIMG_OK) {
        if (first_target || !report->failed)
            write_message(report, op, true, op->error);
        report->failed = true;
    }
    for (size_t i = 0; first_target && i < op->remark_count; i++)
        if (op->remarks[i]->warning)
            write_message(report, op, false, op->remarks[i]->text);
}

const struct spv2mimg_operation *report_translate(struct report *report, size_t target,
                                                  size_t index)
{
    const struct spv2mimg_operation *op =
        spv2mimg_translate(report->translator, report->targets.items[target], index);
    op = origin_place(&report->origin, op, report->path);

    if (target >= report->targets_checked) {
        check(report, op, target == 0);
        if (index + 1 == report->operation_count)
            report->targets_checked = target + 1;
    } else if (op->status == SPV2MIMG_NO_MEMORY) {
        check(report, op, false);
    }
    return op;
}

const struct spv2mimg_call *report_call(struct report *report, const struct spv2mimg_call *call)
{
    return origin_call(&report->origin, call, report->path);
}

const struct spv2mimg_cost *report_cost(struct report *report, size_t target)
{
    if (!report->expanded || report->error)
        return NULL;
    const struct spv2mimg_cost *cost =
        spv2mimg_cost(report->translator, report->targets.items[target]);
    if (cost->status == SPV2MIMG_NO_MEMORY)
        report_fail(report, "out of memory");
    return cost->status == SPV2MIMG_OK ? cost : NULL;
}

void report_finish(struct report *report)
{
    origin_free(&report->origin);
}
