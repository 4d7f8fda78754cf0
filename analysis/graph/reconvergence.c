/*
 * Whether control that runs a block's immediate dominator comes to the block. Ranks follow the
 * forward edges. So a block is missed by an edge that starts between its dominator and itself, and
 * ends after it; or, at one exit of a loop, by another exit.
 */
#include "analysis/graph/cfg.h"

#include "support/count.h"

/* The rank that an edge reaches. `reaches` has, by rank, the last that a later subtree's do. */
static uint32_t reach_of(const struct cfg *cfg, enum flow who, const uint32_t *reaches,
                         const struct edge *edge)
{
    const struct cfg_block *to = &cfg->blocks.at[edge->to];
    if (to->rank <= cfg->blocks.at[edge->from].rank)
        return who == ANY_CONTROL ? NONE : 0;
    bool is_dead_end = to->in_count == 1 && to->loop == NONE && reaches[to->rank] <= to->last_rank;
    return is_dead_end && who == LASTING_LANES ? 0 : to->rank;
}

/* Lanes come to a loop's exit in the end, if it has no other. */
static void mend_exits(const struct cfg *cfg, bool *reconverges, struct arena *scratch)
{
    uint32_t *exits = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count); /* by header */
    for (int is_counted = 0; is_counted < 2; is_counted++)
        FOR_EACH_ITEM(const struct edge *, way, cfg->edges) {
            uint32_t loop = cfg->blocks.at[way->from].loop;
            if (loop == NONE || way->to == NONE || cfg_loop_holds(cfg, way->to, loop))
                continue;
            exits[loop] += !is_counted;
            if (is_counted && cfg->blocks.at[way->to].in_count == 1)
                reconverges[way->to] = exits[loop] == 1;
        }
}

const bool *cfg_find_reconvergence(const struct cfg *cfg, enum flow who, struct arena *scratch)
{
    bool *reconverges = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    uint32_t *reaches = ARENA_ARRAY(scratch, uint32_t, cfg->reached);
    for (uint32_t rank = cfg->reached; rank-- > 0;) {
        const struct cfg_block *blocks = cfg->blocks.at, *block = &blocks[cfg->order[rank]];
        uint64_t reach = block->out_count || who == LASTING_LANES ? 0 : NONE;
        FOR_EACH_OUT_EDGE(e, cfg, cfg->order[rank])
            reach = count_max(reach, reach_of(cfg, who, reaches, &cfg->edges.at[e]));
        for (uint32_t child = rank + 1; child <= block->last_rank;
             child = blocks[cfg->order[child]].last_rank + 1) {
            reconverges[cfg->order[child]] = reach <= child;
            reach = count_max(reach, reaches[child]);
        }
        reaches[rank] = (uint32_t)reach;
    }
    if (who == LASTING_LANES && cfg->has_loops)
        mend_exits(cfg, reconverges, scratch);
    return reconverges;
}
