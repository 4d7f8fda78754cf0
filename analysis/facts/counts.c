/* How often an operation runs in all, where that is less than the sum of its instances. */
#include <stdlib.h>

#include "analysis/passes.h"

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
    uint32_t count;
    const uint32_t *copies = facts_instances(analysis, operation, &count);
    struct counted_instance *all = ARENA_ARRAY(arena, struct counted_instance, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct site *site = &graph->sites.at[copies[i]];
        uint32_t root = graph->cfg.blocks.at[site->block].root;
        bool is_entry = root != NONE && graph->roots.at[root].kind == ROOT_ENTRY;
        const struct frequency *frequency = &view->blocks[site->block];
        all[i] = (struct counted_instance){is_entry ? root : NONE, site->context.exclusive_key,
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
    FOR_EACH_ITEM(struct resource_use *, use, list) {
        use->runs = runs_combine(count_min, use->runs, facts->runs);
        use->variant_runs = runs_combine(count_min, use->variant_runs, facts->variant_runs);
    }
}

bool facts_count_operation(struct facts *facts, const struct analysis *analysis, uint32_t operation,
                           struct arena *arena)
{
    bool is_sum = analysis->graph.roots.count == 1;
    uint32_t count;
    for (const uint32_t *copies = facts_instances(analysis, operation, &count); count-- > 0;) {
        const struct site *site = &analysis->graph.sites.at[copies[count]];
        if (site->context.exclusive_key || analysis->chosen.blocks[site->block].is_past_bound)
            is_sum = false;
    }
    if (is_sum)
        return false;
    facts->runs = runs_of_operation(analysis, &analysis->chosen, operation, arena);
    facts->variant_runs = runs_of_operation(analysis, &analysis->variant, operation, arena);
    bound_resources(facts->images, facts);
    bound_resources(facts->samplers, facts);
    return true;
}
