/* How often an operation runs in all, where that is less than the sum of its instances. */
#include <stdlib.h>

#include "analysis/facts.h"
#include "analysis/program.h"

struct counted_instance {
    uint32_t root; /* or NONE, if it adds to every entry point's count */
    uint32_t exclusive_key;
    struct runs runs;
};

static int compare_instances(const void *left, const void *right)
{
    const struct counted_instance *a = left, *b = right;
    if (a->root != b->root)
        return a->root < b->root ? -1 : 1;
    return a->exclusive_key < b->exclusive_key ? -1 : a->exclusive_key > b->exclusive_key;
}

/* The instances of one entry point add up, but for those with one key. Entry points do not. */
static struct runs runs_of_operation(const struct analysis *analysis, const struct view *view,
                                     uint32_t operation, struct arena *arena)
{
    const struct graph *graph = &analysis->graph;
    const uint32_t *copies = analysis->copies + analysis->first_copy[operation];
    uint32_t count = facts_instance_count(analysis, operation);
    struct counted_instance *all = ARENA_ARRAY(arena, struct counted_instance, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct site *site = &graph->sites.at[copies[i]];
        uint32_t root = graph->cfg.blocks.at[site->block].root;
        bool is_entry = root != NONE && graph->roots.at[root].kind == ROOT_ENTRY;
        const struct frequency *frequency = &view->executions.blocks[site->block];
        all[i] = (struct counted_instance){is_entry ? root : NONE, site->exclusive_key,
                                           frequency->is_past_bound ? runs_of(0) : frequency->runs};
    }
    qsort(all, count, sizeof *all, compare_instances);

    struct runs most = {0}, in_root = {0}, with_key = {0};
    for (const struct counted_instance *one = all; one < all + count; one++) {
        const struct counted_instance *next = one + 1 < all + count ? one + 1 : NULL;
        with_key = runs_combine(count_max, with_key, one->runs);
        if (next && one->exclusive_key && !compare_instances(one, next))
            continue;
        in_root = runs_combine(count_add, in_root, with_key);
        with_key = runs_of(0);
        if (next && next->root == one->root)
            continue;
        most = runs_combine(one->root == NONE ? count_add : count_max, most, in_root);
        in_root = runs_of(0);
    }
    return most;
}

static void bound_resources(struct resource_list list, const struct facts *facts)
{
    for (uint32_t i = 0; i < list.count; i++) {
        list.at[i].runs = runs_combine(count_min, list.at[i].runs, facts->runs);
        list.at[i].variant_runs =
            runs_combine(count_min, list.at[i].variant_runs, facts->variant_runs);
    }
}

void facts_count_operation(struct facts *facts, const struct analysis *analysis, uint32_t operation,
                           struct arena *arena)
{
    bool is_sum = analysis->graph.roots.count == 1;
    for (uint32_t i = analysis->first_copy[operation]; i < analysis->first_copy[operation + 1];
         i++) {
        const struct site *site = &analysis->graph.sites.at[analysis->copies[i]];
        is_sum &=
            !site->exclusive_key && !analysis->chosen.executions.blocks[site->block].is_past_bound;
    }
    if (is_sum)
        return;
    facts->runs = runs_of_operation(analysis, &analysis->chosen, operation, arena);
    facts->variant_runs = runs_of_operation(analysis, &analysis->variant, operation, arena);
    bound_resources(facts->images, facts);
    bound_resources(facts->samplers, facts);
}
