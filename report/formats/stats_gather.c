/* Adds a module to the statistics. */
#include "report/formats/stats.h"

#include "report/array.h"
#include "report/formats/format.h"
#include "report/formats/gathered.h"

enum { DEFAULT_TOP = 10, MOST_NAMED_RESOURCES = 4 };

/* An instance that counts. Those of an operation with the same calls share a row. */
struct site_part {
    uint64_t calls;
    size_t instance;
    struct cost cost;
};

struct gatherer {
    struct report *report;
    const struct mimg_target *target;
    struct stats *stats;
    struct target_stats *totals;
    double weight;
    struct text shader_name; /* equal for the permutations of one */
    uint64_t shader;         /* its hash */
    struct cost module;
    uint64_t result;
    size_t index, index_on_line; /* of the operation */
    struct text name, place;
    struct site_part *parts;
    size_t part_count, part_capacity;
};

/* Totals */

static struct cost cost_of_instruction(const struct spv2mimg_operation *instance, size_t index,
                                       struct amount runs)
{
    const struct spv2mimg_instruction *instruction = instance->instructions[index];
    struct cost cost = {0};
    cost_add_instruction(&cost, runs, instruction->address_dwords, instruction->data_dwords,
                         instance->waterfall && index == 0);
    return cost;
}

static struct cost add_instructions(struct gatherer *g, const struct spv2mimg_operation *instance)
{
    struct cost whole = {0};
    for (size_t i = 0; i < instance->instruction_count; i++) {
        const struct mimg_inst *inst = instance->instructions[i]->inst;
        struct variant one = {mimg_mnemonic(g->target, inst->opcode), 1,
                              cost_of_instruction(instance, i, amount_as_specialized(instance))};
        cost_add(&whole, &one.cost);
        g->result = hash_cost(hash_string(g->result, one.mnemonic), &one.cost);
        g->stats->failed |= !stats_add_variant(g->totals, &one);
        if (inst->flags & MIMG_D16)
            variant_add(&g->totals->modes[STATS_D16], &one);
        if (inst->flags & MIMG_A16)
            variant_add(&g->totals->modes[STATS_A16], &one);
        if (strstr(one.mnemonic, "_g16"))
            variant_add(&g->totals->modes[STATS_G16], &one);
    }
    cost_add(&g->module, &whole);
    return whole;
}

/* Resources and remarks */

static struct ledger_row row_for(struct gatherer *g, size_t instance, struct amount runs)
{
    struct ledger_row row = {.place = "",
                             .fix = "",
                             .shader = g->shader,
                             .path = text_string(&g->shader_name),
                             .ordinal = g->report->ordinal,
                             .index = g->index,
                             .instance = instance};
    amount_add(&row.runs, runs, g->weight);
    return row;
}

static void add_to_resource(struct gatherer *g, const struct spv2mimg_operation *op,
                            size_t instance, struct amount runs)
{
    struct ledger_row row = row_for(g, instance, runs);
    for (size_t i = 0; i < op->instruction_count; i++) {
        struct cost cost = cost_of_instruction(op, i, row.runs);
        cost_add(&row.cost, &cost);
    }
    row.name = g->name.size ? text_string(&g->name) : "(untraced)";
    if (amount_size(runs) > 0)
        ledger_add(&g->totals->ledgers[STATS_RESOURCES], &row);
    g->result = hash_string(g->result, row.name);
    g->name.size = 0;
}

/* A helper's executions are shared out. Those of a choice at run time go to "a or b". */
static void add_resources(struct gatherer *g, const struct spv2mimg_operation *op, size_t instance)
{
    struct amount whole = amount_as_specialized(op), sum = {0};
    for (size_t i = 0; i < op->resource_count; i++)
        amount_add(&sum, amount_on_resource(op, op->resources[i]), 1);
    bool shared_out = op->resource_count > 1 && order_amounts(sum, whole) == 0;
    for (size_t i = 0; i < op->resource_count && (shared_out || i < MOST_NAMED_RESOURCES); i++) {
        const struct spv2mimg_resource *resource = op->resources[i];
        text_put(&g->name, g->name.size ? " or " : "");
        text_put(&g->name, resource->name ? resource->name : "unnamed ");
        if (!resource->name)
            describe_slot(&g->name, resource);
        if (shared_out)
            add_to_resource(g, op, instance, amount_on_resource(op, resource));
    }
    if (!shared_out)
        add_to_resource(g, op, instance, whole);
}

static bool has_something_to_fix(const struct spv2mimg_remark *remark)
{
    const struct spv2mimg_saving *saves = remark->saves;
    if (saves && !saves->instructions && !saves->address_dwords && !saves->data_dwords)
        return false;
    return strcmp(remark->name, "callers-differ") != 0 &&
           strcmp(remark->name, "analysis-limited") != 0;
}

static void add_remark(struct gatherer *g, const struct spv2mimg_operation *op,
                       const struct spv2mimg_operation *instance, size_t index,
                       const struct spv2mimg_remark *remark)
{
    if (!has_something_to_fix(remark))
        return;
    g->place.size = 0;
    if (op->line) {
        describe_place(&g->place, op);
    } else {
        text_plain(&g->place, text_string(&g->shader_name));
        text_put(&g->place, ": ");
        describe_word(&g->place, op->function, op->word);
    }
    struct call_path path = calls_in_source(instance);
    if (path.count > 0) { /* one edit there serves all the outer calls */
        text_char(&g->place, ' ');
        describe_call(&g->place, g->report, path.calls[path.count - 1], false);
    }

    struct ledger_row row = row_for(g, index, amount_as_specialized(instance));
    row.name = remark->name;
    row.place = text_string(&g->place);
    row.fix = remark->fix;
    if (remark->saves && !is_warning(remark)) {
        row.cost.of[INSTRUCTIONS].known = (double)remark->saves->instructions * g->weight;
        row.cost.of[ADDRESS_DWORDS].known = (double)remark->saves->address_dwords * g->weight;
        row.cost.of[DATA_DWORDS].known = (double)remark->saves->data_dwords * g->weight;
    }
    ledger_add(&g->totals->ledgers[is_warning(remark) ? STATS_WARNINGS : STATS_ADVICE], &row);
    g->result = hash_string(g->result, remark->name);
}

static void add_remarks(struct gatherer *g, const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->instance_count; i++)
        for (size_t j = 0; j < op->instances[i]->remark_count; j++)
            add_remark(g, op, op->instances[i], i, op->instances[i]->remarks[j]);
    for (size_t j = 0; j < op->remark_count && op->instance_count == 0; j++)
        add_remark(g, op, op, 0, op->remarks[j]);
}

/* Call sites */

static int order_parts(const void *left, const void *right)
{
    const struct site_part *a = left, *b = right;
    return a->calls != b->calls ? THREE_WAY(a->calls, b->calls)
                                : THREE_WAY(a->instance, b->instance);
}

static const char *mnemonic_of(const struct gatherer *g, const struct spv2mimg_operation *instance)
{
    size_t last = instance->instruction_count - 1;
    return mimg_mnemonic(g->target, instance->instructions[last]->inst->opcode);
}

static void describe_site_resources(struct text *out, const struct spv2mimg_operation *op,
                                    const struct site_part *parts, size_t count)
{
    uint32_t named[MOST_NAMED_RESOURCES];
    size_t named_count = 0;
    for (const struct site_part *part = parts; part < parts + count; part++) {
        const struct spv2mimg_operation *instance = instance_at(op, part->instance);
        for (size_t i = 0; i < instance->resource_count; i++) {
            size_t at = 0;
            while (at < named_count && named[at] != instance->resources[i]->id)
                at++;
            if (at == MOST_NAMED_RESOURCES) {
                text_put(out, ", ...");
                return;
            }
            if (at == named_count) {
                text_put(out, named_count ? ", " : "  ");
                describe_resource(out, instance->resources[i]);
                named[named_count++] = instance->resources[i]->id;
            }
        }
    }
}

static const struct spv2mimg_operation *
largest_instance(const struct spv2mimg_operation *op, const struct site_part *parts, size_t count)
{
    const struct site_part *largest = parts;
    for (size_t i = 1; i < count; i++)
        if (order_costs(&parts[i].cost, &largest->cost) > 0)
            largest = &parts[i];
    return instance_at(op, largest->instance);
}

static bool place_names_module(const struct report *report, const struct spv2mimg_operation *op)
{
    return !report->permutation && op->line && strcmp(op->file, report->path) == 0;
}

/* "util.glsl:4 from blur.frag:31  albedo (set 0, binding 1)" */
static void describe_site(struct text *out, const struct gatherer *g,
                          const struct spv2mimg_operation *op, const struct site_part *parts,
                          size_t count)
{
    const struct spv2mimg_operation *instance = largest_instance(op, parts, count);
    if (place_names_module(g->report, op))
        describe_place(out, op);
    else
        describe_place_in_file(out, op);
    struct call_path path = calls_in_source(instance);
    text_put(out, path.count ? " " : "");
    describe_calls(out, g->report, path.calls, path.count);
    describe_site_resources(out, op, parts, count);
    if (instance->executions == SPV2MIMG_UNKNOWN && instance->count_dependency_count &&
        g->report->expanded) {
        text_put(out, "  ");
        describe_count(out, g->report, instance);
    }
}

static void rank_sites(struct gatherer *g, const struct spv2mimg_operation *op)
{
    array_sort(g->parts, g->part_count, sizeof *g->parts, order_parts);
    for (size_t first = 0, end = 0; first < g->part_count; first = end) {
        const struct site_part *parts = g->parts + first;
        struct cost cost = {0};
        for (; end < g->part_count && g->parts[end].calls == parts->calls; end++)
            cost_add(&cost, &g->parts[end].cost);
        /* Another permutation has the operation on the same line, but at another index. */
        struct ranked site = {cost_weighted(&cost, g->weight),
                              g->report->ordinal,
                              g->shader,
                              op->line,
                              g->report->permutation ? g->index_on_line : g->index,
                              parts->instance,
                              mnemonic_of(g, largest_instance(op, parts, end - first)),
                              .names_module = !place_names_module(g->report, op)};
        enum stats_list list = cost.of[INSTRUCTIONS].open > 0 ? UNKNOWN_COUNTS : KNOWN_COUNTS;
        struct text *description = ranking_add(&g->totals->sites[list], g->stats->top, &site);
        if (description)
            describe_site(description, g, op, parts, end - first);
    }
}

static void gather_operation(struct gatherer *g, const struct spv2mimg_operation *op)
{
    g->part_count = 0;
    for (size_t i = 0; i < instance_count(op); i++) {
        const struct spv2mimg_operation *instance = instance_at(op, i);
        if (instance->merged) {
            g->totals->counts[STATS_MERGED]++;
        } else if (instance->use == SPV2MIMG_USED && instance->instruction_count > 0) {
            struct site_part part = {hash_calls(instance), i, add_instructions(g, instance)};
            g->stats->failed |= !ARRAY_PUSH(g->parts, g->part_count, g->part_capacity, part);
            add_resources(g, instance, i);
        }
    }
    rank_sites(g, op);
}

/* Modules */

/* Entry points, and the modules of a container, are shaders of their own. */
static void name_shader(struct text *out, const struct report *report)
{
    const char *options = report->permutation ? report->permutation : "";
    size_t module = 0;
    while (options[module] && options[0] != '-' && !starts_with(options + module, " -"))
        module++;
    const char *entry = starts_with(options, "-e ") ? options : strstr(options, " -e ");
    text_put(out, report->path);
    if (module > 0 || entry)
        text_format(out, "[%.*s%s]", (int)module, options,
                    entry ? entry + (module == 0 && *entry == ' ') : "");
}

static void add_module(struct gatherer *g, size_t target)
{
    struct report *report = g->report;
    const struct spv2mimg_cost *paths = report_cost(report, target);
    struct cost longest = paths ? cost_of_path(paths->longest) : g->module;
    struct stats_module module = {strdup(report->path),
                                  strdup(report->permutation ? report->permutation : ""),
                                  report->ordinal,
                                  .cost = cost_weighted(&longest, g->weight),
                                  .weight = g->weight,
                                  .limited = report->limited,
                                  .from_archive = report->from_archive,
                                  .pipelines = report->pipelines};
    if (paths)
        amount_add(&module.shortest, cost_of_path(paths->shortest).of[INSTRUCTIONS], g->weight);
    memcpy(module.workgroup_size, report->workgroup_size, sizeof module.workgroup_size);

    module.result = hash_amount(hash_cost(g->result, &module.cost), module.shortest);
    uint64_t numbers[] = {module.workgroup_size[0], module.workgroup_size[1],
                          module.workgroup_size[2], module.limited,
                          module.pipelines,         report->failed};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        module.result = hash_number(module.result, numbers[i]);
    g->stats->failed |= !stats_add_module(g->totals, &module);
}

void gather_stats(struct text *out, struct report *report, size_t target)
{
    struct stats *stats = &report->gathered->stats;
    if (!stats->targets)
        stats->targets = calloc(report->targets.count, sizeof *stats->targets);
    if (!stats->targets) {
        out->failed = stats->failed = true;
        return;
    }
    stats->target_count = report->targets.count;
    stats->top = report->top ? report->top : DEFAULT_TOP;
    stats->expanded = report->expanded;

    struct target_stats *totals = &stats->targets[target];
    struct gatherer g = {report, report->targets.items[target], stats, totals,
                         .weight = report_weight(report)};
    name_shader(&g.shader_name, report);
    g.result = g.shader = hash_string(HASH_START, text_string(&g.shader_name));
    totals->name = g.target->name;
    totals->counts[STATS_MODULES] += !report->error || report->operation_count > 0;
    totals->counts[STATS_OPERATIONS] += report->operation_count;
    for (uint32_t line = 0; g.index < report->operation_count; g.index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, g.index);
        g.index_on_line = op->line == line ? g.index_on_line + 1 : 0;
        line = op->line;
        if (op->status != SPV2MIMG_OK && op->instance_count == 0)
            totals->counts[STATS_REFUSED]++;
        else if (op->use != SPV2MIMG_USED)
            totals->counts[STATS_UNUSED]++;
        else if (op->kind == SPV2MIMG_SIZE_QUERY)
            totals->counts[STATS_SIZE_QUERIES]++;
        else
            gather_operation(&g, op);
        if (op->use == SPV2MIMG_USED)
            add_remarks(&g, op);
    }
    add_module(&g, target);
    for (size_t i = 0; i < STATS_LEDGERS; i++)
        ledger_end_module(&totals->ledgers[i]);
    free(g.parts);
    stats->failed |= !TEXTS_FREE(&g.shader_name, &g.name, &g.place);
}
