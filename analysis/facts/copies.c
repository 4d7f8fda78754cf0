/* Lists the instances of each image operation. */
#include "analysis/facts/parts.h"

#include <assert.h>

struct sorted {
    uint32_t *items;
    uint32_t *first; /* by key, where its items start */
};

/* A stable counting sort of `items`, or if that is NULL of 0 to count - 1. */
static struct sorted sort_by_key(const uint32_t *items, uint32_t count, const uint32_t *keys,
                                 uint32_t range, struct arena *arena)
{
    struct sorted sorted = {ARENA_ARRAY(arena, uint32_t, count),
                            ARENA_ZEROED(arena, uint32_t, range + 1)};
    for (uint32_t i = 0; i < count; i++)
        sorted.first[keys[items ? items[i] : i]]++;
    for (uint32_t k = 0; k < range; k++)
        sorted.first[k + 1] += sorted.first[k];
    for (uint32_t i = count; i-- > 0;) {
        uint32_t item = items ? items[i] : i;
        sorted.items[--sorted.first[keys[item]]] = item;
    }
    return sorted;
}

/*
 * The paths form a tree, in which node p + 1 is path p and the root, 0, is NONE. Numbers its nodes
 * in preorder, taking each function's calls as the module has them.
 */
static const uint32_t *rank_paths(const struct graph *graph, struct arena *scratch)
{
    const struct call_path *paths = graph->paths.at;
    uint32_t count = graph->paths.count;
    uint32_t *calls = ARENA_ARRAY(scratch, uint32_t, count);
    uint32_t *below = ARENA_ZEROED(scratch, uint32_t, count + 1);
    for (uint32_t p = count; p-- > 0;) {
        calls[p] = paths[p].call;
        below[paths[p].outer + 1] += below[p + 1] + 1;
    }

    /* Each rank is first relative to the parent's, which comes earlier in `paths`. */
    struct sorted by_call = sort_by_key(NULL, count, calls, graph->module->calls.count, scratch);
    uint32_t *rank = ARENA_ZEROED(scratch, uint32_t, count + 1);
    uint32_t *taken = ARENA_ZEROED(scratch, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t p = by_call.items[i], parent = paths[p].outer + 1;
        rank[p + 1] = taken[parent] + 1;
        taken[parent] += below[p + 1] + 1;
    }
    for (uint32_t p = 0; p < count; p++)
        rank[p + 1] += rank[paths[p].outer + 1];
    return rank;
}

/* The walk leaves sites behind in the attempts that it takes back. The last is the most general. */
static index_vector list_instances(const struct graph *graph, struct arena *scratch)
{
    uint32_t operations = graph->module->sites.count;
    uint32_t *stand_in = ARENA_ZEROED(scratch, uint32_t, operations); /* a site plus 1, or NONE */
    index_vector instances = {ARENA_ARRAY(scratch, uint32_t, graph->sites.count), 0, 0};
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        uint32_t *other = &stand_in[graph->sites.at[s].source];
        if (site_is_reached(graph, &graph->sites.at[s])) {
            instances.at[instances.count++] = s;
            *other = NONE;
        } else if (*other != NONE) {
            *other = s + 1;
        }
    }
    for (uint32_t i = 0; i < operations; i++) {
        assert(stand_in[i]);
        if (stand_in[i] != NONE)
            instances.at[instances.count++] = stand_in[i] - 1;
    }
    return instances;
}

void list_copies(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = &analysis->graph;
    index_vector instances = list_instances(graph, scratch);
    uint32_t *keys = ARENA_ARRAY(scratch, uint32_t, graph->sites.count);
    if (graph->paths.count) {
        const uint32_t *rank = rank_paths(graph, scratch);
        for (uint32_t s = 0; s < graph->sites.count; s++)
            keys[s] = rank[graph->sites.at[s].path + 1];
        instances.at =
            sort_by_key(instances.at, instances.count, keys, graph->paths.count + 1, scratch).items;
    }
    for (uint32_t s = 0; s < graph->sites.count; s++)
        keys[s] = graph->sites.at[s].source;
    struct sorted sorted = sort_by_key(instances.at, instances.count, keys,
                                       graph->module->sites.count, graph->module->arena);
    analysis->copies = sorted.items;
    analysis->first_copy = sorted.first;
}
