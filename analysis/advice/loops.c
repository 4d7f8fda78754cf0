/* Reads that are the same in every iteration of a loop, and samples under a branch in one. */
#include "analysis/advice/advice.h"
#include "analysis/counts/invariance.h"
#include "analysis/lanes/uniformity.h"

static bool reads_texels(const struct site *site)
{
    const struct access *access = &site->signature->access;
    return access_filters(access) || access->action == ACCESS_LOAD;
}

/* Takes an operation's copies for one call path. They are in the order of their iterations. */
static bool merge_in_each_loop(const struct adviser *adviser, const uint32_t *copies,
                               uint32_t count)
{
    const struct site *sites = adviser->graph->sites.at;
    uint32_t previous = NONE;
    bool any = false;
    for (const uint32_t *copy = copies; copy < copies + count; copy++) {
        if (!adviser->analysis->chosen.demand[*copy].is_used)
            continue;
        if (previous != NONE && sites[previous].iteration < sites[*copy].iteration) {
            if (original_of(adviser->analysis, previous) != original_of(adviser->analysis, *copy) ||
                adviser->analysis->repeats[*copy].rests_on_spec)
                return false;
            any = true;
        }
        previous = *copy;
    }
    return any;
}

void find_merged_invariants(const struct adviser *adviser)
{
    const struct site *sites = adviser->graph->sites.at;
    const uint32_t *copies = adviser->analysis->copies;
    uint32_t count = adviser->analysis->first_copy[adviser->graph->module->sites.count];
    for (uint32_t first = 0, end; adviser->analysis->repeats && first < count; first = end) {
        const struct site *site = &sites[copies[first]];
        for (end = first + 1; end < count; end++)
            if (sites[copies[end]].source != site->source || sites[copies[end]].path != site->path)
                break;
        if (!graph_visit(adviser->graph, site->visit).unrolled || !reads_texels(site) ||
            !merge_in_each_loop(adviser, copies + first, end - first))
            continue;
        for (uint32_t i = first; i < end; i++)
            adviser->advice[copies[i]] |= ADVICE_MERGED_INVARIANT;
    }
}

static bool is_invariant(const struct graph *graph, const struct site *site, uint32_t header)
{
    for (unsigned i = site->signature->operand_count; i-- > 0;)
        if (!is_loop_invariant(graph, site_operands(graph, site)[i], header))
            return false;
    return true;
}

void find_loop_invariants(const struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    const struct executions *executions = &adviser->analysis->chosen.executions;
    bool texels_change = graph->module->has_coherent;
    for (uint32_t s = 0; executions->loops && s < graph->sites.count; s++)
        texels_change |= graph->sites.at[s].is_effect;
    for (uint32_t s = 0; executions->loops && s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        const struct cfg_block *block = &executions->graph->cfg.blocks.at[site->block];
        if (block->loop != NONE && executions->loops[block->loop].most >= 2 &&
            (block->on_every_path || block->loop == site->block) && reads_texels(site) &&
            !(site->signature->access.storage && texels_change) && adviser_is_issued(adviser, s) &&
            is_invariant(adviser->analysis->generic.graph, site, block->loop))
            adviser->advice[s] |= ADVICE_LOOP_INVARIANT;
    }
}

/* Whether a divergent `if` inside a loop of the source dominates the block. */
static bool is_branched_in_loop(struct uniformity *lanes, uint8_t *known, uint32_t block)
{
    enum { UNKNOWN, NO, YES };
    const struct graph *graph = lanes->graph;
    const struct cfg_block *blocks = graph->cfg.blocks.at;
    uint32_t top = block;
    for (; top != NONE && !known[top]; top = blocks[top].idom)
        if (graph_visit(graph, blocks[top].side_in).depth &&
            branch_is_divergent(lanes, blocks[top].idom)) {
            known[top] = YES;
            break;
        }
    uint8_t answer = top == NONE ? NO : known[top];
    for (; block != top; block = blocks[block].idom)
        known[block] = answer;
    return answer == YES;
}

void find_branches_in_loops(const struct adviser *adviser)
{
    const struct graph *graph = adviser->analysis->variant.graph;
    struct uniformity lanes = uniformity_start(graph, DIFFERS_IN_WAVE, adviser->scratch);
    uint32_t blocks = graph->visits.count ? graph->cfg.blocks.count : 0;
    uint8_t *known = ARENA_ZEROED(adviser->scratch, uint8_t, blocks);
    for (uint32_t s = 0; graph->visits.count && s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        if (site->under_branch && access_filters(&site->signature->access) &&
            adviser->analysis->chosen.demand[s].is_used &&
            adviser->graph->cfg.blocks.at[site->block].under_branch &&
            is_branched_in_loop(&lanes, known, site->block))
            adviser->advice[s] |= ADVICE_BRANCHED_IN_LOOP;
    }
}
