/* Lists the instances of each image operation. */
#include "analysis/passes.h"

#include <assert.h>

/* A stable counting sort of sites. Returns by key where its sites start. */
static uint32_t *sort_by_key(index_vector *sites, const uint32_t *keys, uint32_t range,
                             struct arena *arena)
{
    uint32_t *sorted = ARENA_ARRAY(arena, uint32_t, sites->count),
             *first = ARENA_ZEROED(arena, uint32_t, range + 1);
    for (uint32_t i = 0; i < sites->count; i++)
        first[keys[sites->at[i]]]++;
    for (uint32_t k = 0; k < range; k++)
        first[k + 1] += first[k];
    for (uint32_t i = sites->count; i-- > 0;)
        sorted[--first[keys[sites->at[i]]]] = sites->at[i];
    sites->at = sorted;
    return first;
}

/*
 * An operation's instances are in the order in which the walk first took their calls. One that
 * cannot run has a single instance. The walk may have left several in the attempts that it took
 * back, of which the last is the most general.
 */
void list_copies(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = &analysis->graph;
    const struct site *sites = graph->sites.at;
    uint32_t operations = graph->module->sites.count,
             *keys = ARENA_ARRAY(scratch, uint32_t, graph->sites.count);
    uint32_t *stand_in = ARENA_ZEROED(scratch, uint32_t, operations); /* a site plus 1, or NONE */
    index_vector instances = {.at = ARENA_ARRAY(scratch, uint32_t, graph->sites.count)};
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        uint32_t *other = &stand_in[sites[s].source];
        *other = site_is_reached(graph, &sites[s]) || *other == NONE ? NONE : s + 1;
        keys[s] = sites[s].context.path + 1;
    }
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (site_is_reached(graph, &sites[s]) || stand_in[sites[s].source] == s + 1)
            instances.at[instances.count++] = s;
    sort_by_key(&instances, keys, graph->paths.count + 1, scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        keys[s] = sites[s].source;
    analysis->first_copy = sort_by_key(&instances, keys, operations, graph->module->arena);
    analysis->copies = instances.at;
    for (uint32_t i = 0; i < operations; i++)
        assert(stand_in[i]);
}
