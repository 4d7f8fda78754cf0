/* Reads that are the same in every iteration of a loop, and samples under a branch in one. */
#include "analysis/lanes/uniformity.h"

static bool reads_texels(const struct site *site)
{
    const struct access *access = &site->signature->access;
    return access_filters(access) || access->action == ACCESS_LOAD;
}

/* An operation's copies for one call path come in a row, in the order of their iterations. */
void find_merged_invariants(struct analysis *analysis, struct arena *scratch)
{
    const struct site *sites = analysis->graph.sites.at;
    struct findings *found = analysis->sites;
    const uint32_t *copies = analysis->copies;
    uint32_t count = analysis->first_copy[analysis->module.sites.count];
    (void)scratch;
    for (uint32_t first = 0, end = 0; analysis->graph.visits.count && first < count; first = end) {
        const struct site *site = &sites[copies[first]];
        uint32_t last = NONE, repeats = 0, same = 0;
        for (; end < count && sites[copies[end]].source == site->source &&
               sites[copies[end]].context.path == site->context.path;
             end++) {
            uint32_t s = copies[end];
            if (!analysis->chosen.demand[s].is_used)
                continue;
            if (last != NONE && sites[last].context.iteration < sites[s].context.iteration) {
                repeats++;
                same += found[last].original == found[s].original && !found[s].merge_rests_on_spec;
            }
            last = s;
        }
        if (repeats && same == repeats && reads_texels(site) &&
            graph_visit(&analysis->graph, site->context.visit).unrolled)
            while (first < end)
                found[copies[first++]].advice |= ADVICE_MERGED_INVARIANT;
    }
}

/* The texel of a storage image is the only thing that can change while its operands do not. */
void find_loop_invariants(struct analysis *analysis, struct arena *scratch)
{
    const struct view *view = &analysis->chosen;
    const struct graph *graph = &analysis->graph;
    struct search search = {graph, .scratch = scratch};
    bool texels_change = graph->module->has_coherent;
    for (uint32_t s = 0; view->loops && s < graph->sites.count; s++)
        texels_change |= graph->sites.at[s].is_effect;
    for (uint32_t s = 0; view->loops && s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        const struct cfg_block *block = &view->counted->cfg.blocks.at[site->block];
        bool is_invariant =
            block->loop != NONE && view->loops[block->loop].most >= 2 &&
            (block->on_every_path || block->loop == site->block) && reads_texels(site) &&
            !(site->signature->access.storage && texels_change) && site_is_issued(analysis, s);
        for (unsigned i = site->signature->operand_count; is_invariant && i-- > 0;)
            is_invariant = is_loop_invariant(&search, site_operands(graph, site)[i], block->loop);
        analysis->sites[s].advice |= is_invariant ? ADVICE_LOOP_INVARIANT : 0;
    }
}

void find_branches_in_loops(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->variant.graph;
    struct uniformity lanes = {graph, DIFFERS_IN_WAVE, .scratch = scratch};
    const struct cfg_block *blocks = graph->cfg.blocks.at;
    /* By block: no divergent `if` inside a loop of the source dominates it, or some does. */
    enum { UNKNOWN, NONE_DOES, SOME_DOES };
    uint8_t *known = ARENA_ZEROED(scratch, uint8_t, graph->cfg.blocks.count);
    for (uint32_t s = 0; graph->visits.count && s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        if (!site->context.under_branch || !access_filters(&site->signature->access) ||
            !analysis->chosen.demand[s].is_used ||
            !analysis->chosen.graph->cfg.blocks.at[site->block].under_branch)
            continue;
        uint32_t top = site->block;
        while (top != NONE && !known[top] &&
               !(graph_visit(graph, blocks[top].side_in).depth &&
                 branch_is_divergent(&lanes, blocks[top].idom)))
            top = blocks[top].idom;
        bool is_branched = top != NONE && known[top] != NONE_DOES;
        for (uint32_t block = site->block; block != top; block = blocks[block].idom)
            known[block] = is_branched ? SOME_DOES : NONE_DOES;
        analysis->sites[s].advice |= is_branched ? ADVICE_BRANCHED_IN_LOOP : 0;
    }
}
