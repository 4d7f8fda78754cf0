/* Orders, dominators and loops. */
#include "analysis/ir/cfg.h"

struct finder {
    struct cfg *cfg;
    struct budget *budget;
    struct cfg_function *function;
    /* Indexed by block, except for the first two, which are lists of blocks. */
    uint32_t *postorder, *stack, *number, *cursor;
    uint32_t *passed_in, search; /* the latest search for a dominator that went through it */
};

static void number_in_postorder(struct finder *finder)
{
    const struct cfg *cfg = finder->cfg;
    uint32_t depth = 0, count = 0;
    finder->stack[depth++] = finder->function->first_block;
    while (depth) {
        uint32_t block = finder->stack[depth - 1];
        const struct cfg_block *facts = &cfg->blocks.at[block];
        if (finder->cursor[block] == facts->out_count) {
            finder->number[block] = count;
            finder->postorder[count++] = block;
            depth--;
            continue;
        }
        /* The last edge first, so that the order has a loop's body before what follows it. */
        uint32_t to =
            cfg->edges.at[facts->first_out + facts->out_count - ++finder->cursor[block]].to;
        if (finder->number[to] == NONE && finder->cursor[to] == 0)
            finder->stack[depth++] = to;
    }
    finder->function->reached_blocks = count;
}

/* Each list starts with its latest predecessor, so that find_dominators only ever walks up. */
static void link_predecessors(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    for (uint32_t i = finder->function->reached_blocks; i-- > 0;) {
        const struct cfg_block *from = &cfg->blocks.at[finder->postorder[i]];
        for (uint32_t e = from->first_out; e < from->first_out + from->out_count; e++) {
            struct edge *edge = &cfg->edges.at[e];
            edge->next_in = cfg->blocks.at[edge->to].first_in;
            cfg->blocks.at[edge->to].first_in = e;
            cfg->blocks.at[edge->to].in_count++;
            finder->function->has_loops |= finder->number[edge->to] >= i;
        }
    }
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
    for (uint32_t i = finder->function->reached_blocks - 1; i-- > 0;) {
        struct cfg_block *block = &cfg->blocks.at[finder->postorder[i]];
        uint32_t idom = NONE;
        finder->search++;
        budget_spend(finder->budget, block->in_count);
        for (uint32_t e = block->first_in; e != NONE; e = cfg->edges.at[e].next_in) {
            uint32_t from = cfg->edges.at[e].from;
            if (cfg->blocks.at[from].idom != NONE || from == finder->function->first_block)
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
    uint32_t reached = finder->function->reached_blocks, first = finder->function->first_block;
    uint32_t *size = finder->cursor;
    for (uint32_t i = 0; i < reached; i++)
        size[finder->postorder[i]] = 1;
    for (uint32_t i = 0; i + 1 < reached; i++)
        size[cfg->blocks.at[finder->postorder[i]].idom] += size[finder->postorder[i]];

    for (uint32_t i = reached; i-- > 0;) {
        uint32_t b = finder->postorder[i];
        struct cfg_block *block = &cfg->blocks.at[b];
        block->rank = b == first ? first : cfg->blocks.at[block->idom].last_rank + 1;
        block->last_rank = block->rank; /* it grows as the children take their places */
        if (b != first)
            cfg->blocks.at[block->idom].last_rank += size[b];
        cfg->order[block->rank] = b;
    }
    for (uint32_t b = first, rank = first + reached; b < first + finder->function->block_count; b++)
        if (finder->number[b] == NONE) {
            cfg->blocks.at[b].rank = cfg->blocks.at[b].last_rank = rank;
            cfg->order[rank++] = b;
        }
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
            if (block == header && !cfg_is_back_edge(cfg, edge)) {
                finder->function->irreducible |=
                    finder->number[edge->from] < finder->number[header];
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

static void analyse_function(struct finder *finder)
{
    uint32_t first = finder->function->first_block;
    for (uint32_t block = first; block < first + finder->function->block_count; block++) {
        struct cfg_block *facts = &finder->cfg->blocks.at[block];
        facts->first_in = facts->idom = facts->loop = facts->outer_loop = NONE;
        facts->in_count = finder->cursor[block] = finder->passed_in[block] = 0;
        finder->number[block] = NONE;
    }
    number_in_postorder(finder);
    link_predecessors(finder);
    while (refine_dominators(finder) && finder->function->has_loops)
        continue;
    rank_blocks(finder);
    if (finder->function->has_loops) {
        for (uint32_t i = 0; i < finder->function->reached_blocks; i++)
            finder->cursor[finder->postorder[i]] = finder->postorder[i];
        for (uint32_t i = 0; i < finder->function->reached_blocks; i++)
            find_loop(finder, finder->postorder[i]);
    }
}

/* Takes the functions that nothing calls, then those whose callers are all taken. */
static uint32_t order_functions(struct cfg *cfg, struct arena *scratch)
{
    uint32_t count = cfg->functions.count, next = count;
    uint32_t *waiting = ARENA_ARRAY(scratch, uint32_t, count);
    for (uint32_t i = 0; i < cfg->calls.count; i++)
        cfg->functions.at[cfg->calls.at[i].callee].caller_count++;
    for (uint32_t f = 0; f < count; f++) {
        waiting[f] = cfg->functions.at[f].caller_count;
        if (!waiting[f])
            cfg->callees_first[--next] = f;
    }
    for (uint32_t i = count; i > next; i--) {
        const struct cfg_function *caller = &cfg->functions.at[cfg->callees_first[i - 1]];
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++)
            if (--waiting[cfg->calls.at[c].callee] == 0)
                cfg->callees_first[--next] = cfg->calls.at[c].callee;
    }
    for (uint32_t c = 0; next && c < cfg->calls.count; c++)
        if (waiting[cfg->calls.at[c].caller])
            return c;
    return NONE;
}

uint32_t cfg_analyse(struct cfg *cfg, struct arena *arena, struct arena *scratch,
                     struct budget *budget)
{
    size_t blocks = cfg->blocks.count;
    cfg->order = ARENA_ARRAY(arena, uint32_t, blocks);
    cfg->callees_first = ARENA_ARRAY(arena, uint32_t, cfg->functions.count);
    uint32_t *lists = ARENA_ARRAY(scratch, uint32_t, 5 * blocks);
    struct finder finder = {.cfg = cfg,
                            .budget = budget,
                            .postorder = lists,
                            .stack = lists + blocks,
                            .number = lists + 2 * blocks,
                            .cursor = lists + 3 * blocks,
                            .passed_in = lists + 4 * blocks};
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        finder.function = &cfg->functions.at[f];
        if (finder.function->block_count)
            analyse_function(&finder);
    }
    return order_functions(cfg, scratch);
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

/* A block reconverges if nothing from its dominator up to it, in the order, leads past it. */
const bool *cfg_find_reconvergence(const struct cfg *cfg, struct arena *scratch)
{
    bool *reconverges = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    uint32_t *furthest =
        ARENA_ARRAY(scratch, uint32_t, cfg->blocks.count); /* by rank, of a subtree */
    for (uint32_t rank = cfg->blocks.count; rank-- > 0;) {
        const struct cfg_block *block = &cfg->blocks.at[cfg->order[rank]];
        furthest[rank] = furthest_target(cfg, cfg->order[rank]);
        for (uint32_t child = rank + 1; child <= block->last_rank;
             child = cfg->blocks.at[cfg->order[child]].last_rank + 1) {
            reconverges[cfg->order[child]] =
                furthest[rank] <= child &&
                cfg->blocks.at[cfg->order[child]].loop != cfg->order[child];
            furthest[rank] = furthest[child] > furthest[rank] ? furthest[child] : furthest[rank];
        }
    }
    return reconverges;
}
