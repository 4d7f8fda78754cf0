/*
 * Which blocks some of the lanes that run their immediate dominator can miss.
 * Ranks follow the forward edges. So a block is skipped by an edge that starts between its
 * dominator and itself, and ends after it; or, at one exit of a loop, by another exit.
 */
#include "analysis/lanes/uniformity.h"

#include "support/count.h"

struct reach {
    uint32_t of_subtree; /* the highest rank that an edge from what the block dominates leads to */
    uint32_t so_far;     /* the same, from the block and from its children that have been seen */
    uint32_t exits;      /* of a header */
};

static void extend(uint32_t *reach, uint32_t rank)
{
    *reach = (uint32_t)count_max(*reach, rank);
}

static bool leads_out(const struct cfg *cfg, const struct reach *reaches, uint32_t block)
{
    return reaches[block].of_subtree > cfg->blocks.at[block].last_rank;
}

static bool is_dead_end(const struct cfg *cfg, const struct reach *reaches, uint32_t block)
{
    const struct cfg_block *facts = &cfg->blocks.at[block];
    return facts->in_count == 1 && facts->loop == NONE && !leads_out(cfg, reaches, block);
}

/* Those that the block dominates have been measured. */
static void measure(const struct cfg *cfg, struct reach *reaches, uint32_t block)
{
    const struct cfg_block *facts = &cfg->blocks.at[block];
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        uint32_t to = cfg->edges.at[e].to;
        if (!is_dead_end(cfg, reaches, to))
            extend(&reaches[block].so_far, cfg->blocks.at[to].rank);
        if (facts->loop != NONE && !cfg_loop_holds(cfg, to, facts->loop))
            reaches[facts->loop].exits++;
    }
    extend(&reaches[block].of_subtree, reaches[block].so_far);
    if (facts->idom != NONE)
        extend(&reaches[facts->idom].of_subtree, reaches[block].of_subtree);
}

static bool is_skipped(const struct cfg *cfg, const struct reach *reaches, uint32_t block)
{
    const struct cfg_block *facts = &cfg->blocks.at[block];
    uint32_t loop = cfg->blocks.at[facts->idom].loop;
    if (loop != NONE && facts->in_count == 1 && !cfg_loop_holds(cfg, block, loop))
        return reaches[loop].exits > 1;
    return reaches[facts->idom].so_far > facts->rank;
}

const bool *find_skippable_blocks(const struct cfg *cfg, struct arena *scratch)
{
    bool *skippable = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    struct reach *reaches = ARENA_ZEROED(scratch, struct reach, cfg->blocks.count);
    for (uint32_t rank = cfg->reached; rank-- > 0;)
        measure(cfg, reaches, cfg->order[rank]);
    for (uint32_t rank = 0; rank < cfg->reached; rank++) {
        uint32_t block = cfg->order[rank], idom = cfg->blocks.at[block].idom;
        if (idom == NONE)
            continue;
        skippable[block] = is_skipped(cfg, reaches, block);
        if (leads_out(cfg, reaches, block))
            extend(&reaches[idom].so_far, reaches[block].of_subtree);
    }
    return skippable;
}
