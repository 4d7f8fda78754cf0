#include "analysis/graph/cfg.h"

/* Dominators */

/*
 * From the block's edges so far. Predecessors come in the order of their numbers, so going from
 * each to the next passes the blocks between them only a few times. Returns whether it is news.
 */
static bool find_dominator(struct cfg *cfg, uint32_t block, struct budget *budget)
{
    uint32_t old = cfg->blocks.at[block].idom, idom = old, last = NONE;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        uint32_t from = cfg->edges.at[e].from;
        uint32_t common = last == NONE ? from : cfg_common_dominator(cfg, last, from, budget);
        idom = common < idom ? common : idom;
        last = from;
    }
    cfg->blocks.at[block].idom = idom;
    return idom != old;
}

static void link_edges(struct cfg *cfg, uint32_t block)
{
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        struct edge *edge = &cfg->edges.at[e];
        struct cfg_block *to = &cfg->blocks.at[edge->to];
        cfg->has_loops |= edge->to <= block;
        if (edge->to < block && to->root == NONE) { /* the numbers are not as they must be */
            cfg->irreducible = true;
            continue;
        }
        edge->next_in = to->first_in;
        to->first_in = e;
        to->in_count++;
        to->root = cfg->blocks.at[block].root;
    }
}

/* Gives each block the ranks of its subtree, with siblings in the order of their numbers. */
static void rank_blocks(struct cfg *cfg)
{
    struct cfg_block *blocks = cfg->blocks.at;
    for (uint32_t b = cfg->blocks.count; b-- > 0;) /* last_rank counts the descendants at first */
        if (blocks[b].idom != NONE)
            blocks[blocks[b].idom].last_rank += blocks[b].last_rank + 1;
    cfg->reached = 0;
    for (uint32_t b = 0, last = NONE; b < cfg->blocks.count; b++, cfg->reached = last + 1) {
        if (!cfg_reaches(cfg, b))
            continue;
        uint32_t *taken = blocks[b].idom == NONE ? &last : &blocks[blocks[b].idom].last_rank;
        blocks[b].rank = *taken + 1;
        *taken += blocks[b].last_rank + 1;
        blocks[b].last_rank = blocks[b].rank; /* it grows as the children take their places */
        cfg->order[blocks[b].rank] = b;
    }
}

/* An edge that leads back changes a dominator only if its cycle has several entries. */
static void mend_dominators(struct cfg *cfg, struct budget *budget)
{
    for (uint32_t e = 0; e < cfg->edges.count; e++)
        cfg->irreducible |= cfg->edges.at[e].to < cfg->edges.at[e].from && cfg_takes(cfg, e) &&
                            !cfg_is_back_edge(cfg, e);
    for (bool has_news = cfg->irreducible; has_news;) {
        has_news = false;
        budget_spend(budget, cfg->blocks.count);
        for (uint32_t b = 0; b < cfg->blocks.count; b++) {
            has_news |= find_dominator(cfg, b, budget);
            cfg->blocks.at[b].last_rank = 0;
        }
        rank_blocks(cfg);
    }
}

/* Loops */

/* Merges a loop and those around it into a list of loops, innermost first. Whether it is news. */
static bool add_loop(struct cfg *cfg, uint32_t *list, uint32_t header, struct budget *budget)
{
    bool is_news = false;
    for (; header != NONE && *list != header; list = &cfg->blocks.at[*list].outer_loop) {
        budget_spend(budget, 1);
        if (*list == NONE || *list < header) {
            uint32_t outer = *list;
            *list = header;
            header = outer;
            is_news = true;
        }
    }
    return is_news;
}

/* A block is in the loops that it leads back to, and in those around its other targets. */
static bool sweep_loops(struct cfg *cfg, struct budget *budget)
{
    bool has_news = false;
    budget_spend(budget, cfg->blocks.count);
    for (uint32_t rank = cfg->reached; rank-- > 0;)
        FOR_EACH_OUT_EDGE(e, cfg, cfg->order[rank]) {
            uint32_t to = cfg->edges.at[e].to;
            bool is_back = cfg_is_back_edge(cfg, e);
            has_news |= is_back && add_loop(cfg, &cfg->blocks.at[to].loop, to, budget);
            has_news |= add_loop(cfg, &cfg->blocks.at[cfg->order[rank]].loop,
                                 is_back ? to : cfg_loop_around(cfg, to), budget);
        }
    return has_news;
}

/* Main paths */

/* The nearest block that dominates both. `dominator` may be NONE. */
static uint32_t widen_to(const struct cfg *cfg, uint32_t dominator, uint32_t block)
{
    if (dominator == NONE)
        return block;
    while (!cfg_dominates(cfg, dominator, block))
        dominator = cfg->blocks.at[dominator].idom;
    return dominator;
}

uint32_t cfg_end_of_iteration(const struct cfg *cfg, uint32_t header)
{
    uint32_t end = NONE;
    FOR_EACH_IN_EDGE(e, cfg, header)
        if (cfg_is_back_edge(cfg, e))
            end = widen_to(cfg, end, cfg->edges.at[e].from);
    return end;
}

/* A discard is no way out here, unless it is the only one: the others go on without that pixel. */
static uint32_t end_of_root(const struct cfg *cfg, uint32_t root)
{
    uint32_t ends[ENDS_IN_RETURN + 1] = {NONE, NONE};
    FOR_EACH_DOMINATED(block, cfg, cfg->blocks.at[root]) {
        enum block_end end = cfg->blocks.at[block].end;
        if (end <= ENDS_IN_RETURN)
            ends[end] = widen_to(cfg, ends[end], block);
    }
    uint32_t end = ends[ENDS_IN_RETURN] != NONE ? ends[ENDS_IN_RETURN] : ends[ENDS_INVOCATION];
    return end == NONE ? root : end;
}

/* Walks up from the end of a loop, or of the root if that is NONE. */
static void mark_main_path(struct cfg *cfg, uint32_t loop, uint32_t block)
{
    for (; block != NONE && block != loop; block = cfg->blocks.at[block].idom) {
        if (cfg->blocks.at[block].loop != loop && cfg->blocks.at[block].loop != NONE)
            block = cfg->blocks.at[block].loop;
        cfg->blocks.at[block].on_every_path |= cfg_loop_around(cfg, block) == loop;
    }
}

static void find_main_paths(struct cfg *cfg)
{
    FOR_EACH_BLOCK(b, cfg) {
        uint32_t around = cfg_loop_around(cfg, b);
        if (cfg->blocks.at[b].idom == NONE)
            mark_main_path(cfg, NONE, end_of_root(cfg, b));
        if (cfg_heads_loop(cfg, b))
            mark_main_path(cfg, b, cfg_end_of_iteration(cfg, b));
        cfg->blocks.at[b].under_branch = !cfg->blocks.at[b].on_every_path ||
                                         (around != NONE && cfg->blocks.at[around].under_branch);
    }
}

void cfg_analyse(struct cfg *cfg, struct arena *arena, struct budget *budget)
{
    uint32_t count = cfg->blocks.count;
    cfg->order = ARENA_ARRAY(arena, uint32_t, count);
    cfg->has_loops = cfg->irreducible = false;
    for (struct cfg_block *block = cfg->blocks.at; block < cfg->blocks.at + count; block++) {
        block->root = block->first_in = block->idom = block->loop = block->outer_loop = NONE;
        block->rank = NONE; /* with this, it dominates nothing, and nothing dominates it */
        block->in_count = block->last_rank = 0;
        block->on_every_path = block->under_branch = false;
    }
    for (uint32_t i = 0; i < cfg->roots.count; i++)
        cfg->blocks.at[cfg->roots.at[i]].root = i;
    for (uint32_t b = 0; b < count; b++)
        if (cfg_reaches(cfg, b)) {
            find_dominator(cfg, b, budget);
            link_edges(cfg, b);
        }
    rank_blocks(cfg);
    if (cfg->has_loops)
        mend_dominators(cfg, budget);
    while (cfg->has_loops && sweep_loops(cfg, budget) && cfg->irreducible)
        continue;
    find_main_paths(cfg);
}

const struct edge *cfg_only_way_in(const struct cfg *cfg, uint32_t block)
{
    const struct edge *only = NULL;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (cfg_is_back_edge(cfg, e))
            continue;
        if (only)
            return NULL;
        only = &cfg->edges.at[e];
    }
    return only;
}
