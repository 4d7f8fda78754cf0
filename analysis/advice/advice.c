#include "analysis/advice/advice.h"

struct value_numbers *adviser_numbers(const struct adviser *adviser)
{
    if (!adviser->numbers->graph)
        *adviser->numbers = value_numbers_start(adviser->graph, &adviser->program->chosen.solution,
                                                adviser->scratch);
    return adviser->numbers;
}

bool adviser_is_issued(const struct adviser *adviser, uint32_t index)
{
    const struct graph_site *site = &adviser->graph->sites.at[index];
    return site_is_sound(site) && view_uses_site(&adviser->program->chosen, site) &&
           original_of(adviser->program, index) == index;
}

const uint8_t *advice_find(const struct program *program, struct value_numbers *numbers,
                           struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    struct adviser adviser = {program, graph, numbers, scratch,
                              ARENA_ZEROED(graph->module->arena, uint8_t, graph->sites.count)};
    find_missing_nonuniform(&adviser);
    find_divergent_derivatives(&adviser);
    find_needless_gradients(&adviser);
    find_possible_gathers(&adviser);
    find_loop_invariants(&adviser);
    return adviser.advice;
}
