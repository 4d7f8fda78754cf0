/* Adds up each block's instances, and walks the roots. */
#include "analysis/paths.h"

#include "analysis/paths/walk.h"
#include "analysis/program.h"

/* Real shaders take about 3 for each edge. */
enum { FUEL_AT_LEAST = 1 << 20, FUEL_PER_EDGE = 16 };

uint32_t paths_site_count(const struct analysis *analysis)
{
    return analysis->graph.sites.count;
}

static const struct path_cost *
weigh_blocks(const struct view *view, const struct site_weight *weights, struct arena *scratch)
{
    const struct graph *graph = view->graph;
    struct path_cost *in_block = ARENA_ZEROED(scratch, struct path_cost, graph->cfg.blocks.count);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct path_cost *cost = &in_block[graph->sites.at[s].block];
        for (unsigned m = 0; m < PATH_MEASURES && view->demand[s].is_used; m++) {
            cost->shortest[m] += weights[s].of[m];
            cost->longest[m].if_once += weights[s].of[m];
        }
    }
    return in_block;
}

/* A wave ends when all its lanes are demoted. */
static const bool *find_demotions(const struct graph *graph, struct arena *scratch)
{
    bool *demotes = ARENA_ZEROED(scratch, bool, graph->cfg.blocks.count);
    for (uint32_t e = 0; e < graph->events.count; e++)
        demotes[graph->events.at[e].block] |= graph->events.at[e].kind == EVENT_DEMOTE;
    return demotes;
}

/* Bounds that hold on every path: nothing, and each block as often as it can run. */
static struct path_cost loose_bounds(const struct path_walk *walk, uint32_t root)
{
    const struct cfg *cfg = &walk->executions->graph->cfg;
    struct path_cost all = {0};
    for (uint32_t rank = cfg->blocks.at[root].rank; rank <= cfg->blocks.at[root].last_rank;
         rank++) {
        uint32_t block = cfg->order[rank];
        struct path_cost cost =
            cost_repeated(&walk->in_block[block], 0, walk->executions->blocks[block].runs.most);
        cost_append(&all, &cost);
    }
    return all;
}

/* An invocation runs one entry point, and the other roots as often as they are called. */
static struct path_cost find_in_view(const struct view *view, const struct graph *values,
                                     const struct site_weight *weights, struct arena *scratch)
{
    const struct graph *graph = view->executions.graph;
    struct path_walk walk = {.executions = &view->executions,
                             .uniformity = uniformity_start(values, MAY_DIFFER_IN_WAVE, scratch),
                             .scratch = scratch,
                             .in_block = weigh_blocks(view, weights, scratch),
                             .demotes = find_demotions(graph, scratch),
                             .fuel =
                                 FUEL_AT_LEAST + FUEL_PER_EDGE * (int64_t)graph->cfg.edges.count};
    struct root_paths *paths = ARENA_ARRAY(scratch, struct root_paths, graph->roots.count);
    bool is_exact = walk_roots(&walk, paths);
    struct path_cost entries = cost_of_no_path(), total = {0};
    for (uint32_t r = 0; r < graph->roots.count; r++) {
        bool is_entry = graph->roots.at[r].kind == ROOT_ENTRY;
        struct path_cost cost =
            is_exact && is_entry ? paths[r].returning : loose_bounds(&walk, graph->cfg.roots.at[r]);
        if (is_exact && is_entry)
            cost_keep_extremes(&cost, &paths[r].discarding);
        if (is_entry)
            cost_keep_extremes(&entries, &cost);
        else
            cost_append(&total, &cost);
    }
    if (cost_has_path(&entries))
        cost_append(&total, &entries);
    return total;
}

struct module_paths paths_find(const struct analysis *analysis, const struct site_weight *weights,
                               struct arena *scratch)
{
    struct module_paths paths;
    paths.chosen = paths.variant =
        find_in_view(&analysis->chosen, analysis->chosen.executions.graph, weights, scratch);
    if (analysis->module.has_specs)
        paths.variant = find_in_view(&analysis->variant, analysis->generic.graph, weights, scratch);
    return paths;
}
