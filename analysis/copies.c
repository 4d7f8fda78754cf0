#include "analysis/copies.h"

struct sorted {
    uint32_t *items;
    uint32_t *first; /* by key, where its items start */
};

/* A stable counting sort of `items`, or of 0 to count - 1 if that is NULL. Keys are under `range`.
 */
static struct sorted sort_by_key(const uint32_t *items, uint32_t count, const uint32_t *keys,
                                 uint32_t range, struct arena *arena)
{
    struct sorted sorted = {ARENA_ARRAY(arena, uint32_t, count),
                            ARENA_ZEROED(arena, uint32_t, range + 1)};
    for (uint32_t i = 0; i < count; i++)
        sorted.first[keys[i]]++;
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

void list_copies(struct program *program, struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    uint32_t count = graph->sites.count, *keys = ARENA_ARRAY(scratch, uint32_t, count);
    struct sorted sorted = {0};
    if (graph->paths.count) {
        const uint32_t *rank = rank_paths(graph, scratch);
        for (uint32_t s = 0; s < count; s++)
            keys[s] = rank[graph->sites.at[s].path + 1];
        sorted = sort_by_key(NULL, count, keys, graph->paths.count + 1, scratch);
    }
    for (uint32_t s = 0; s < count; s++)
        keys[s] = graph->sites.at[s].source;
    sorted =
        sort_by_key(sorted.items, count, keys, graph->module->sites.count, graph->module->arena);
    program->copies = sorted.items;
    program->first_copy = sorted.first;
}
