#include "report/report.h"

#include "report/diagnostics.h"

const struct spv2mimg_module *report_read(struct report *report, const void *bytes, size_t size)
{
    const struct spv2mimg_module *module =
        report->known ? report->known : spv2mimg_read(report->translator, bytes, size);
    report->operation_count = module->operation_count;
    report->limited = module->limited;
    if (module->status != SPV2MIMG_OK)
        report_fail(report, module->error);
    if (!origin_index(&report->origin))
        report_fail(report, "out of memory");
    memcpy(report->workgroup_size, module->workgroup_size, sizeof report->workgroup_size);
    if (report->has_budget && !report->failed)
        check_budget(report);
    return module;
}

const struct spv2mimg_operation *report_translate(struct report *report, size_t target,
                                                  size_t index)
{
    const struct spv2mimg_operation *op =
        spv2mimg_translate(report->translator, report->targets.items[target], index);
    op = origin_place(&report->origin, op, report->path);

    /* A second translation may find the memory, so this cannot wait for the diagnostics. */
    if (op->status == SPV2MIMG_NO_MEMORY && !report->failed)
        report_message(report, op, true, op->error);
    report->lacks_memory |= op->status == SPV2MIMG_NO_MEMORY;
    if (op->status == SPV2MIMG_UNSUPPORTED)
        report->refused |= !report->records_refusals;
    else if (op->status != SPV2MIMG_OK)
        report->failed = true;

    report->has_diagnostics |= has_diagnostics(report, op);
    if (target == report->targets_seen && index + 1 == report->operation_count)
        report->targets_seen++;
    return op;
}

struct call_path calls_in_source(const struct spv2mimg_operation *instance)
{
    struct call_path path = {instance->calls, instance->call_count};
    if (path.count == 0)
        return path;
    const char *callee = path.count > 1 ? path.calls[1]->function : instance->function;
    bool is_wrapper = callee && callee[0] == '@';
    return is_wrapper ? (struct call_path){path.calls + 1, path.count - 1} : path;
}

uint64_t hash_calls(const struct spv2mimg_operation *instance)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < instance->call_count; i++)
        hash = hash_number(hash_number(hash, instance->calls[i]->word), instance->calls[i]->line);
    return hash;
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
        spv2mimg_find_cost(report->translator, report->targets.items[target]);
    if (cost->status == SPV2MIMG_NO_MEMORY)
        report_fail(report, "out of memory");
    return cost->status == SPV2MIMG_OK ? cost : NULL;
}

void report_finish(struct report *report)
{
    if (report->has_diagnostics || report->targets_seen < report->targets.count)
        write_diagnostics(report);
    origin_free(&report->origin);
}
