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
    struct uniformity wave = uniformity_start(graph, MAY_DIFFER_IN_WAVE, scratch);
    uint16_t *advice = ARENA_ZEROED(graph->module->arena, uint16_t, graph->sites.count);
    struct adviser adviser = {analysis, graph, scratch, advice, NULL, &wave};
    find_undefined_derivatives(&adviser);
    find_needless_gradients(&adviser);
    find_wide_constants(&adviser);
    find_possible_gathers(&adviser);
    find_loop_invariants(&adviser);
    find_branches_in_loops(&adviser);
    analysis->advice = advice;
    analysis->footprints = adviser.footprints;
}
