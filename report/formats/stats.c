/* Gathers the statistics. stats_write.c prints them. */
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
    struct cost module;
    struct site_part *parts;
    size_t part_count, part_capacity;
};

/* Totals */

static bool add_variant(struct target_stats *totals, const struct variant *more)
{
    for (size_t i = 0; i < totals->variant_count; i++) {
        if (strcmp(totals->variants[i].mnemonic, more->mnemonic) == 0) {
            variant_add(&totals->variants[i], more);
            return true;
        }
    }
    struct variant *variants = array_grow(totals->variants, totals->variant_count,
                                          &totals->variant_capacity, sizeof *variants);
    if (!variants)
        return false;
    totals->variants = variants;
    variants[totals->variant_count++] = *more;
    return true;
}

static struct cost add_instructions(struct gatherer *g, const struct spv2mimg_operation *instance)
{
    struct cost whole = {0};
    struct amount weight = amount_as_specialized(instance);
    for (size_t i = 0; i < instance->instruction_count; i++) {
        const struct spv2mimg_instruction *instruction = instance->instructions[i];
        const struct mimg_inst *inst = instruction->inst;
        struct variant one = {mimg_mnemonic(g->target, inst->opcode), .places = 1};
        cost_add_instruction(&one.cost, weight, instruction->address_dwords,
                             instruction->data_dwords, instance->waterfall && i == 0);
        cost_add(&whole, &one.cost);
        g->stats->failed |= !add_variant(g->totals, &one);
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

/* Call sites */

static void add_part(struct gatherer *g, struct site_part part)
{
    struct site_part *parts = array_grow(g->parts, g->part_count, &g->part_capacity, sizeof *parts);
    if (!parts) {
        g->stats->failed = true;
        return;
    }
    g->parts = parts;
    parts[g->part_count++] = part;
}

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

/* "image_sample  util.glsl:4 from blur.frag:31  albedo (set 0, binding 1)" */
static void describe_site(struct text *out, const struct gatherer *g,
                          const struct spv2mimg_operation *op, const struct site_part *parts,
                          size_t count)
{
    const struct site_part *largest = parts;
    for (size_t i = 1; i < count; i++)
        if (order_costs(&parts[i].cost, &largest->cost) > 0)
            largest = &parts[i];
    const struct spv2mimg_operation *instance = instance_at(op, largest->instance);

    text_format(out, "  %s  ", mnemonic_of(g, instance));
    if (g->report->permutation || !op->line || strcmp(op->file, g->report->path) != 0) {
        describe_module(out, g->report);
        text_put(out, ": ");
        describe_place_in_file(out, op);
    } else {
        describe_place(out, op);
    }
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

static void rank_sites(struct gatherer *g, size_t index, const struct spv2mimg_operation *op)
{
    array_sort(g->parts, g->part_count, sizeof *g->parts, order_parts);
    for (size_t first = 0, end = 0; first < g->part_count; first = end) {
        struct ranked site = {
            .ordinal = g->report->ordinal, .index = index, .instance = g->parts[first].instance};
        for (; end < g->part_count && g->parts[end].calls == g->parts[first].calls; end++)
            cost_add(&site.cost, &g->parts[end].cost);
        enum stats_list list = site.cost.of[INSTRUCTIONS].open ? UNKNOWN_SITES : KNOWN_SITES;
        struct text *description = ranking_add(&g->totals->lists[list], g->stats->top, &site);
        if (description)
            describe_site(description, g, op, g->parts + first, end - first);
    }
}

static void gather_operation(struct gatherer *g, size_t index, const struct spv2mimg_operation *op)
{
    g->part_count = 0;
    for (size_t i = 0; i < instance_count(op); i++) {
        const struct spv2mimg_operation *instance = instance_at(op, i);
        if (instance->merged)
            g->totals->counts[STATS_MERGED]++;
        else if (instance->use == SPV2MIMG_USED && instance->instruction_count > 0)
            add_part(g, (struct site_part){hash_calls(instance), i, add_instructions(g, instance)});
    }
    rank_sites(g, index, op);
}

/* Modules */

static void rank_shader(struct gatherer *g, size_t target)
{
    const struct spv2mimg_cost *paths = report_cost(g->report, target);
    struct ranked shader = {paths ? cost_of_path(paths->longest) : g->module,
                            .ordinal = g->report->ordinal};
    struct amount longest = shader.cost.of[INSTRUCTIONS];
    if (amount_size(longest) == 0)
        return;
    enum stats_list list = longest.open ? UNKNOWN_SHADERS : KNOWN_SHADERS;
    struct text *description = ranking_add(&g->totals->lists[list], g->stats->top, &shader);
    if (!description)
        return;
    if (g->report->expanded)
        write_amount_column(description, paths ? cost_of_path(paths->shortest).of[INSTRUCTIONS]
                                               : (struct amount){0});
    text_put(description, "  ");
    describe_module(description, g->report);
    text_put(description, g->report->limited ? "  (analysis was limited)" : "");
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
    struct gatherer g = {report, report->targets.items[target], stats, .totals = totals};
    totals->name = g.target->name;
    totals->counts[STATS_MODULES] += !report->error || report->operation_count > 0;
    totals->counts[STATS_OPERATIONS] += report->operation_count;
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        if (op->status != SPV2MIMG_OK && op->instance_count == 0)
            totals->counts[STATS_REFUSED]++;
        else if (op->use != SPV2MIMG_USED)
            totals->counts[STATS_UNUSED]++;
        else if (op->kind == SPV2MIMG_SIZE_QUERY)
            totals->counts[STATS_SIZE_QUERIES]++;
        else
            gather_operation(&g, index, op);
    }
    free(g.parts);
    rank_shader(&g, target);
}

static bool merge_target(struct target_stats *into, struct target_stats *from, size_t top)
{
    bool whole = true;
    for (size_t i = 0; i < STATS_COUNTS; i++)
        into->counts[i] += from->counts[i];
    for (size_t i = 0; i < from->variant_count; i++)
        whole &= add_variant(into, &from->variants[i]);
    for (size_t i = 0; i < STATS_MODES; i++)
        variant_add(&into->modes[i], &from->modes[i]);
    for (size_t i = 0; i < STATS_LISTS; i++)
        ranking_merge(&into->lists[i], &from->lists[i], top);
    return whole;
}

void stats_merge(struct stats *into, struct stats *from)
{
    into->failed |= from->failed;
    if (!into->targets) {
        from->failed = into->failed;
        *into = *from;
        *from = (struct stats){0};
    }
    for (size_t i = 0; i < from->target_count; i++)
        into->failed |= !merge_target(&into->targets[i], &from->targets[i], into->top);
    stats_free(from);
}

void stats_free(struct stats *stats)
{
    for (size_t i = 0; i < stats->target_count; i++) {
        free(stats->targets[i].variants);
        for (size_t j = 0; j < STATS_LISTS; j++)
            ranking_free(&stats->targets[i].lists[j]);
    }
    free(stats->targets);
    *stats = (struct stats){0};
}
