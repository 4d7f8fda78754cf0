#include "analysis/divergence.h"

#include "analysis/ir/site.h"
#include "analysis/taint.h"

const struct nonuniform_handles *find_nonuniform_handles(const struct solution *solution,
                                                         struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    if (!graph->module->has_nonuniform)
        return NULL;
    struct taint_search search = taint_start(solution, TAINT_NONUNIFORM, scratch);
    struct nonuniform_handles *sites =
        ARENA_ARRAY(graph->module->arena, struct nonuniform_handles, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        sites[s].image = is_tainted(&search, site_image(graph, &graph->sites.at[s]));
        sites[s].sampler = is_tainted(&search, site_sampler(graph, &graph->sites.at[s]));
    }
    return sites;
}

static bool has_site_under_branch_in_loop(const struct graph *graph,
                                          const struct executions *executions)
{
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct frequency site =
            frequency_of_block(executions, &graph->cfg, graph->sites.at[s].block);
        if (site.under_branch && site.loop_depth)
            return true;
    }
    return false;
}

/* Whether the block is one side of a per-pixel branch that stays in its loop. */
static bool follows_pixel_branch(struct taint_search *search, const struct executions *executions,
                                 uint32_t block)
{
    const struct graph *graph = search->solution->graph;
    const struct cfg *cfg = &graph->cfg;
    const struct node *predicate = &graph->nodes.at[graph->cfg.blocks.at[block].predicate];
    uint32_t above = cfg->blocks.at[block].idom;
    return predicate->kind == NODE_EDGE && cfg->edges.at[predicate->edge.index].to == block &&
           !executions->blocks[block].on_every_path &&
           executions->blocks[block].loop_depth >= executions->blocks[above].loop_depth &&
           is_tainted(search, predicate->edge.condition);
}

static void find_branches(bool *branched, struct taint_search *search,
                          const struct executions *executions, uint32_t function)
{
    const struct graph *graph = search->solution->graph;
    uint32_t first = graph->cfg.functions.at[function].first_block;
    for (uint32_t c = graph->functions.at[function].last_call; c != NONE;
         c = graph->calls.at[c].previous)
        branched[first] |= branched[graph->cfg.calls.at[c].block];
    for (uint32_t i = 1; i < graph->cfg.functions.at[function].reached_blocks; i++) {
        uint32_t block = graph->cfg.order[first + i], above = graph->cfg.blocks.at[block].idom;
        branched[block] =
            executions->blocks[block].runs.most &&
            (branched[above] || (frequency_of_block(executions, &graph->cfg, above).loop_depth &&
                                 follows_pixel_branch(search, executions, block)));
    }
}

const bool *find_branches_in_loops(const struct solution *solution,
                                   const struct executions *executions, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    if (!has_site_under_branch_in_loop(graph, executions))
        return NULL;
    struct taint_search search = taint_start(solution, TAINT_PER_PIXEL, scratch);
    bool *branched = ARENA_ZEROED(graph->module->arena, bool, graph->cfg.blocks.count);
    for (uint32_t i = graph->functions.count; i-- > 0;)
        find_branches(branched, &search, executions, graph->cfg.callees_first[i]);
    return branched;
}
