#include "analysis/program.h"

static unsigned own_components_with(const struct view *view, const struct graph_site *site,
                                    enum demand demand)
{
    unsigned components = 0;
    for (uint32_t i = 0; view->demand && i < site->result_count && i < 8; i++)
        components |= view->demand[site_result(site, i)] & demand ? 1U << i : 0;
    return components;
}

unsigned components_with(const struct program *program, const struct view *view, uint32_t site,
                         enum demand demand)
{
    const struct repeat *repeats = program->repeats;
    const struct graph_site *sites = program->graph.sites.at;
    unsigned components = own_components_with(view, &sites[site], demand);
    for (uint32_t r = repeats ? repeats[site].first_repeat : NONE; r != NONE;
         r = repeats[r].next_repeat)
        components |= own_components_with(view, &sites[r], demand);
    return components;
}
