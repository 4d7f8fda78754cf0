#include "analysis/divergence.h"

#include "analysis/resources.h"
#include "analysis/taint.h"

static const struct nonuniform_handles *find_nonuniform(const struct solution *solution,
                                                        struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct module *module = graph->module;
    struct taint_search search = taint_start(solution, TAINT_NONUNIFORM, scratch);
    struct nonuniform_handles *sites =
        ARENA_ARRAY(module->arena, struct nonuniform_handles, module->sites.count);
    for (uint32_t s = 0; s < module->sites.count; s++) {
        uint32_t id = image_id_of(solution, module->words + module->sites.at[s].word);
        sites[s].image = is_tainted(&search, graph_lane(graph, id, 0));
        sites[s].sampler = is_tainted(&search, graph_lane(graph, id, 1));
    }
    return sites;
}

static struct frequency total(const struct executions *executions, uint32_t function,
                              uint32_t block)
{
    return frequency_within(executions->functions[function], executions->blocks[block]);
}

static bool has_site_under_branch_in_loop(const struct module *module,
                                          const struct executions *executions)
{
    for (uint32_t s = 0; s < module->sites.count; s++) {
        struct frequency site =
            total(executions, module->sites.at[s].function, module->sites.at[s].block);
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
    const struct cfg *cfg = graph->cfg;
    const struct node *gate = &graph->nodes.at[graph->block_gates[block]];
    uint32_t above = cfg->blocks[block].idom;
    return gate->kind == NODE_EDGE && cfg->edges.at[node_detail(gate)].to == block &&
           !executions->blocks[block].on_every_path &&
           executions->blocks[block].loop_depth >= executions->blocks[above].loop_depth &&
           is_tainted(search, gate->in[1]);
}

static void find_branches(bool *branched, struct taint_search *search,
                          const struct executions *executions, uint32_t function)
{
    const struct graph *graph = search->solution->graph;
    const struct module *module = graph->module;
    uint32_t first = module->functions.at[function].first_block;
    for (uint32_t c = graph->functions[function].last_call; c != NONE; c = graph->calls[c].previous)
        branched[first] |= branched[module->calls.at[c].block];
    for (uint32_t i = 1; i < graph->cfg->functions[function].reached_blocks; i++) {
        uint32_t block = graph->cfg->order[first + i], above = graph->cfg->blocks[block].idom;
        branched[block] = executions->blocks[block].runs.most &&
                          (branched[above] || (total(executions, function, above).loop_depth &&
                                               follows_pixel_branch(search, executions, block)));
    }
}

void divergence_find(struct divergence *divergence, const struct solution *solution,
                     const struct executions *executions, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct module *module = graph->module;
    *divergence = (struct divergence){0};
    if (module->has_nonuniform)
        divergence->nonuniform = find_nonuniform(solution, scratch);
    if (!has_site_under_branch_in_loop(module, executions))
        return;
    arena_reset(scratch);
    struct taint_search search = taint_start(solution, TAINT_PER_PIXEL, scratch);
    divergence->branched_in_loop = ARENA_ZEROED(module->arena, bool, module->blocks.count);
    for (uint32_t i = module->functions.count; i-- > 0;)
        find_branches(divergence->branched_in_loop, &search, executions,
                      graph->cfg->callees_first[i]);
}
