#include "analysis/advice/advice.h"

bool adviser_is_issued(const struct adviser *adviser, uint32_t index)
{
    return site_is_sound(&adviser->graph->sites.at[index]) &&
           adviser->analysis->chosen.demand[index].is_used &&
           original_of(adviser->analysis, index) == index;
}

void advice_find(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->chosen.graph;
    struct adviser adviser = {analysis, graph, scratch,
                              ARENA_ZEROED(graph->module->arena, uint16_t, graph->sites.count)};
    find_undefined_derivatives(&adviser);
    find_needless_gradients(&adviser);
    find_wide_constants(&adviser);
    analysis->footprints = find_footprints(&adviser);
    find_merged_invariants(&adviser);
    find_loop_invariants(&adviser);
    find_branches_in_loops(&adviser);
    analysis->advice = adviser.advice;
}
