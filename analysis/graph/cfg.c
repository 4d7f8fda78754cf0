#include "analysis/graph/cfg.h"

/* The blocks that one root leads to. */
struct finder {
    struct cfg *cfg;
    struct budget *budget;
    uint32_t root, count;
    /* Indexed by block, except for the first two, which are lists of blocks. */
    uint32_t *postorder, *stack, *number, *cursor;
    uint32_t *passed_in, search; /* the latest search for a dominator that went through it */
};

static void number_in_postorder(struct finder *finder, uint32_t root_index)
{
    struct cfg *cfg = finder->cfg;
    uint32_t depth = 0;
    finder->count = 0;
    finder->stack[depth++] = finder->root;
    while (depth) {
        uint32_t block = finder->stack[depth - 1];
        struct cfg_block *facts = &cfg->blocks.at[block];
        facts->root = root_index;
        if (finder->cursor[block] == facts->out_count) {
            finder->number[block] = finder->count;
            finder->postorder[finder->count++] = block;
            depth--;
            continue;
        }
        /* The last edge first, so that the order has a loop's body before what follows it. */
        uint32_t to =
            cfg->edges.at[facts->first_out + facts->out_count - ++finder->cursor[block]].to;
        if (to != NONE && !cfg_reaches(cfg, to))
            finder->stack[depth++] = to;
    }
}

/*
 * Each list starts with its latest predecessor, so that refine_dominators only ever walks up.
 * Returns whether there is a cycle.
 */
static bool link_predecessors(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    bool has_cycle = false;
    for (uint32_t i = finder->count; i-- > 0;) {
        FOR_EACH_OUT_EDGE(e, cfg, finder->postorder[i]) {
            struct edge *edge = &cfg->edges.at[e];
            edge->next_in = cfg->blocks.at[edge->to].first_in;
            cfg->blocks.at[edge->to].first_in = e;
            cfg->blocks.at[edge->to].in_count++;
            has_cycle |= finder->number[edge->to] >= i;
        }
    }
    return has_cycle;
}

/* What an earlier call of the same search passed lies under `common`, so it is not walked twice. */
static uint32_t common_dominator(const struct finder *finder, uint32_t common, uint32_t block)
{
    while (common != block) {
        budget_spend(finder->budget, 1);
        if (finder->number[common] < finder->number[block]) {
            finder->passed_in[common] = finder->search;
            common = finder->cfg->blocks.at[common].idom;
        } else if (finder->passed_in[block] == finder->search) {
            break;
        } else {
            finder->passed_in[block] = finder->search;
            block = finder->cfg->blocks.at[block].idom;
        }
    }
    return common;
}

/* One round of Cooper, Harvey and Kennedy's algorithm. Returns whether anything changed. */
static bool refine_dominators(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    bool changed = false;
    for (uint32_t i = finder->count - 1; i-- > 0;) {
        struct cfg_block *block = &cfg->blocks.at[finder->postorder[i]];
        uint32_t idom = NONE;
        finder->search++;
        budget_spend(finder->budget, block->in_count);
        for (uint32_t e = block->first_in; e != NONE; e = cfg->edges.at[e].next_in) {
            uint32_t from = cfg->edges.at[e].from;
            if (cfg->blocks.at[from].idom != NONE || from == finder->root)
                idom = idom == NONE ? from : common_dominator(finder, idom, from);
        }
        changed |= block->idom != idom;
        block->idom = idom;
    }
    return changed;
}

/* Gives each block the ranks of its subtree, with siblings in reverse postorder. */
static void rank_blocks(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    uint32_t *size = finder->cursor;
    for (uint32_t i = 0; i < finder->count; i++)
        size[finder->postorder[i]] = 1;
    for (uint32_t i = 0; i + 1 < finder->count; i++)
        size[cfg->blocks.at[finder->postorder[i]].idom] += size[finder->postorder[i]];

    for (uint32_t i = finder->count; i-- > 0;) {
        uint32_t b = finder->postorder[i];
        struct cfg_block *block = &cfg->blocks.at[b];
        block->rank = b == finder->root ? cfg->reached : cfg->blocks.at[block->idom].last_rank + 1;
        block->last_rank = block->rank; /* it grows as the children take their places */
        if (b != finder->root)
            cfg->blocks.at[block->idom].last_rank += size[b];
        cfg->order[block->rank] = b;
    }
    cfg->reached += finder->count;
}

/* The header of the outermost loop found so far around a block, or else the block. */
static uint32_t outermost(uint32_t *parent, uint32_t block)
{
    while (parent[block] != block) {
        parent[block] = parent[parent[block]];
        block = parent[block];
    }
    return block;
}

/* Walks back from the latches. An inner loop is already known, and counts as its header. */
static void find_loop(struct finder *finder, uint32_t header)
{
    struct cfg *cfg = finder->cfg;
    uint32_t *parent = finder->cursor, depth = 0;
    finder->stack[depth++] = header;
    while (depth) {
        uint32_t block = finder->stack[--depth];
        FOR_EACH_IN_EDGE(e, cfg, block) {
            const struct edge *edge = &cfg->edges.at[e];
            if (block == header && !cfg_is_back_edge(cfg, e)) {
                cfg->irreducible |= finder->number[edge->from] < finder->number[header];
                continue;
            }
            cfg->blocks.at[header].loop = header;
            uint32_t from = outermost(parent, edge->from);
            if (from == header)
                continue;
            struct cfg_block *inner = &cfg->blocks.at[from];
            if (inner->loop == from)
                inner->outer_loop = header;
            else
                inner->loop = header;
            parent[from] = header;
            finder->stack[depth++] = from;
        }
    }
}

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
static uint32_t end_of_root(const struct finder *finder)
{
    const struct cfg *cfg = finder->cfg;
    uint32_t ends[ENDS_IN_RETURN + 1] = {NONE, NONE};
    for (uint32_t i = 0; i < finder->count; i++) {
        uint32_t block = finder->postorder[i], end = cfg->blocks.at[block].end;
        if (end <= ENDS_IN_RETURN)
            ends[end] = widen_to(cfg, ends[end], block);
    }
    uint32_t end = ends[ENDS_IN_RETURN] != NONE ? ends[ENDS_IN_RETURN] : ends[ENDS_INVOCATION];
    return end == NONE ? finder->root : end;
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

static void find_main_paths(const struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    mark_main_path(cfg, NONE, end_of_root(finder));
    for (uint32_t rank = cfg->reached - finder->count; rank < cfg->reached; rank++) {
        uint32_t b = cfg->order[rank], around = cfg_loop_around(cfg, b);
        if (cfg_heads_loop(cfg, b))
            mark_main_path(cfg, b, cfg_end_of_iteration(cfg, b));
        cfg->blocks.at[b].under_branch = !cfg->blocks.at[b].on_every_path ||
                                         (around != NONE && cfg->blocks.at[around].under_branch);
    }
}

static void analyse_root(struct finder *finder, uint32_t index)
{
    finder->root = finder->cfg->roots.at[index];
    number_in_postorder(finder, index);
    bool has_cycle = link_predecessors(finder);
    while (refine_dominators(finder) && has_cycle)
        continue;
    rank_blocks(finder);
    for (uint32_t i = 0; has_cycle && i < finder->count; i++)
        finder->cursor[finder->postorder[i]] = finder->postorder[i];
    for (uint32_t i = 0; has_cycle && i < finder->count; i++)
        find_loop(finder, finder->postorder[i]);
    finder->cfg->has_loops |= has_cycle;
    find_main_paths(finder);
}

void cfg_analyse(struct cfg *cfg, struct arena *arena, struct arena *scratch, struct budget *budget)
{
    size_t blocks = cfg->blocks.count;
    uint32_t *lists = ARENA_ZEROED(scratch, uint32_t, 5 * blocks);
    struct finder finder = {.cfg = cfg,
                            .budget = budget,
                            .postorder = lists,
                            .stack = lists + blocks,
                            .number = lists + 2 * blocks,
                            .cursor = lists + 3 * blocks,
                            .passed_in = lists + 4 * blocks};
    cfg->order = ARENA_ARRAY(arena, uint32_t, blocks);
    cfg->reached = 0;
    cfg->has_loops = cfg->irreducible = false;
    for (struct cfg_block *block = cfg->blocks.at; block < cfg->blocks.at + blocks; block++) {
        block->root = block->first_in = block->idom = block->loop = block->outer_loop = NONE;
        block->rank = NONE; /* with this, it dominates nothing, and nothing dominates it */
        block->in_count = block->last_rank = 0;
        block->on_every_path = block->under_branch = false;
    }
    for (uint32_t i = 0; i < cfg->roots.count; i++)
        analyse_root(&finder, i);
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

/* The last rank that the block's own edges lead to. NONE if one leads back, or it has none. */
static uint32_t furthest_target(const struct cfg *cfg, uint32_t block)
{
    uint32_t furthest = cfg->blocks.at[block].out_count ? 0 : NONE;
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        uint32_t rank = cfg->blocks.at[cfg->edges.at[e].to].rank;
        rank = rank <= cfg->blocks.at[block].rank ? NONE : rank;
        furthest = rank > furthest ? rank : furthest;
    }
    return furthest;
}

/* Nothing from its dominator up to it, in the order, may lead past it. */
const bool *cfg_find_reconvergence(const struct cfg *cfg, struct arena *scratch)
{
    bool *reconverges = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    uint32_t *furthest = ARENA_ARRAY(scratch, uint32_t, cfg->reached); /* by rank, of a subtree */
    for (uint32_t rank = cfg->reached; rank-- > 0;) {
        furthest[rank] = furthest_target(cfg, cfg->order[rank]);
        for (uint32_t child = rank + 1; child <= cfg->blocks.at[cfg->order[rank]].last_rank;
             child = cfg->blocks.at[cfg->order[child]].last_rank + 1) {
            reconverges[cfg->order[child]] =
                furthest[rank] <= child && !cfg_heads_loop(cfg, cfg->order[child]);
            furthest[rank] = furthest[child] > furthest[rank] ? furthest[child] : furthest[rank];
        }
    }
    return reconverges;
}
