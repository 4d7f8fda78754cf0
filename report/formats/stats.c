/* The statistics as a container. stats_gather.c fills it, and stats_write.c prints it. */
#include "report/formats/stats.h"

#include "report/array.h"

bool stats_add_variant(struct target_stats *totals, const struct variant *more)
{
    for (size_t i = 0; i < totals->variant_count; i++) {
        if (strcmp(totals->variants[i].mnemonic, more->mnemonic) == 0) {
            variant_add(&totals->variants[i], more);
            return true;
        }
    }
    return ARRAY_PUSH(totals->variants, totals->variant_count, totals->variant_capacity, *more);
}

bool stats_add_module(struct target_stats *totals, const struct stats_module *module)
{
    if (module->path && module->permutation &&
        ARRAY_PUSH(totals->modules, totals->module_count, totals->module_capacity, *module))
        return true;
    free(module->path);
    free(module->permutation);
    return false;
}

static bool merge_target(struct target_stats *into, struct target_stats *from, size_t top)
{
    bool whole = true;
    for (size_t i = 0; i < STATS_COUNTS; i++)
        into->counts[i] += from->counts[i];
    for (size_t i = 0; i < from->variant_count; i++)
        whole &= stats_add_variant(into, &from->variants[i]);
    for (size_t i = 0; i < STATS_MODES; i++)
        variant_add(&into->modes[i], &from->modes[i]);
    for (size_t i = 0; i < STATS_LISTS; i++)
        ranking_merge(&into->sites[i], &from->sites[i], top);
    for (size_t i = 0; i < STATS_LEDGERS; i++)
        ledger_merge(&into->ledgers[i], &from->ledgers[i]);
    for (size_t i = 0; i < from->module_count; i++)
        whole &= stats_add_module(into, &from->modules[i]);
    from->module_count = 0;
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

static int order_modules(const void *left, const void *right)
{
    const struct stats_module *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : THREE_WAY(a->ordinal, b->ordinal);
}

static int order_variants(const void *left, const void *right)
{
    const struct variant *a = left, *b = right;
    int order = order_costs(&b->cost, &a->cost);
    return order ? order : strcmp(a->mnemonic, b->mnemonic);
}

struct permutation *stats_permutations(const struct target_stats *totals)
{
    struct permutation *all = calloc(totals->module_count + 1, sizeof *all);
    for (size_t i = 0; all && i < totals->module_count; i++) {
        const struct stats_module *module = &totals->modules[i];
        all[i] = (struct permutation){module->path, strlen(module->path), module->permutation,
                                      .options_size = strlen(module->permutation)};
    }
    return all;
}

/* Names the permutation that a row's figures are from, by the options that matter. */
static void name_permutation(struct ledger_row *row, const struct target_stats *totals)
{
    size_t at = 0;
    while (at < totals->module_count && totals->modules[at].ordinal != row->ordinal)
        at++;
    const char *label =
        at < totals->module_count ? totals->groups[totals->groups[at].first].label : NULL;
    if (label && strstr(label, "[-"))
        row->path = label;
}

static bool finish_target(struct target_stats *totals, size_t top)
{
    array_sort(totals->variants, totals->variant_count, sizeof *totals->variants, order_variants);
    array_sort(totals->modules, totals->module_count, sizeof *totals->modules, order_modules);
    totals->groups = stats_permutations(totals);
    for (size_t i = 0; totals->groups && i < totals->module_count; i++)
        totals->groups[i].result = totals->modules[i].result;
    bool whole = totals->groups && permutations_fold(totals->groups, totals->module_count);
    for (size_t i = 0; i < STATS_LEDGERS; i++) {
        ledger_finish(&totals->ledgers[i]);
        whole &= !totals->ledgers[i].failed;
        for (size_t row = 0; whole && row < totals->ledgers[i].count && row < top; row++)
            name_permutation(totals->ledgers[i].rows[row], totals);
    }
    for (size_t i = 0; i < STATS_LISTS; i++) {
        ranking_sort(&totals->sites[i], top);
        whole &= !totals->sites[i].failed;
    }
    return whole;
}

void stats_finish(struct stats *stats)
{
    for (size_t i = 0; i < stats->target_count; i++)
        stats->failed |= !finish_target(&stats->targets[i], stats->top);
}

static void free_target(struct target_stats *totals)
{
    free(totals->variants);
    for (size_t i = 0; i < totals->module_count; i++) {
        free(totals->modules[i].path);
        free(totals->modules[i].permutation);
    }
    free(totals->modules);
    permutations_free(totals->groups, totals->module_count);
    for (size_t i = 0; i < STATS_LEDGERS; i++)
        ledger_free(&totals->ledgers[i]);
    for (size_t i = 0; i < STATS_LISTS; i++)
        ranking_free(&totals->sites[i]);
}

void stats_free(struct stats *stats)
{
    for (size_t i = 0; i < stats->target_count; i++)
        free_target(&stats->targets[i]);
    free(stats->targets);
    *stats = (struct stats){0};
}
