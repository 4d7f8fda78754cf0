#include "analysis/ir/cfg.h"

struct finder {
    struct cfg *cfg;
    struct module *module;
    struct budget *budget;
    const struct function *function;
    struct cfg_function *facts;
    /* Indexed by block, except for the first two, which are lists of blocks. */
    uint32_t *postorder, *stack, *number, *cursor;
};

static bool add_edge(struct finder *finder, uint32_t from, const uint32_t *inst, uint32_t label)
{
    uint32_t to = module_link(finder->module, label, SpvOpLabel);
    if (to - finder->function->first_block - 1 >= finder->function->block_count - 1)
        return module_fail(finder->module, PROBLEM_MALFORMED, inst,
                           "%%%u is not a block that this function can branch to", label);
    VECTOR_PUSH(finder->module->arena, finder->cfg->edges, (struct edge){from, to, NONE});
    finder->cfg->blocks[from].out_count++;
    return true;
}

static bool add_edges(struct finder *finder, uint32_t block)
{
    const struct module *module = finder->module;
    const uint32_t *inst = module->words + module->blocks.at[block].terminator;
    finder->cfg->blocks[block] = (struct cfg_block){.first_out = finder->cfg->edges.count,
                                                    .first_in = NONE,
                                                    .idom = NONE,
                                                    .loop = NONE,
                                                    .outer_loop = NONE};
    finder->number[block] = NONE;
    finder->cursor[block] = 0;
    if (inst_op(inst) == SpvOpBranch)
        return add_edge(finder, block, inst, inst[1]);
    if (inst_op(inst) == SpvOpBranchConditional)
        return add_edge(finder, block, inst, inst[2]) && add_edge(finder, block, inst, inst[3]);
    if (inst_op(inst) != SpvOpSwitch)
        return true;
    uint32_t stride = switch_literal_words(module, inst) + 1;
    for (uint32_t i = 2; i < inst_length(inst); i += stride)
        if (!add_edge(finder, block, inst, inst[i]))
            return false;
    return true;
}

static void number_in_postorder(struct finder *finder)
{
    const struct cfg *cfg = finder->cfg;
    uint32_t depth = 0, count = 0;
    finder->stack[depth++] = finder->function->first_block;
    while (depth) {
        uint32_t block = finder->stack[depth - 1];
        const struct cfg_block *facts = &cfg->blocks[block];
        if (finder->cursor[block] == facts->out_count) {
            finder->number[block] = count;
            finder->postorder[count++] = block;
            depth--;
            continue;
        }
        uint32_t to = cfg->edges.at[facts->first_out + finder->cursor[block]++].to;
        if (finder->number[to] == NONE && finder->cursor[to] == 0)
            finder->stack[depth++] = to;
    }
    finder->facts->reached_blocks = count;
}

/* Each list starts with its latest predecessor, so that find_dominators only ever walks up. */
static void link_predecessors(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    for (uint32_t i = finder->facts->reached_blocks; i-- > 0;) {
        const struct cfg_block *from = &cfg->blocks[finder->postorder[i]];
        for (uint32_t e = from->first_out; e < from->first_out + from->out_count; e++) {
            struct edge *edge = &cfg->edges.at[e];
            edge->next_in = cfg->blocks[edge->to].first_in;
            cfg->blocks[edge->to].first_in = e;
            cfg->blocks[edge->to].in_count++;
            finder->facts->has_loops |= finder->number[edge->to] >= i;
        }
    }
}

static uint32_t common_dominator(const struct finder *finder, uint32_t a, uint32_t b)
{
    while (a != b) {
        budget_spend(finder->budget, 1);
        if (finder->number[a] < finder->number[b])
            a = finder->cfg->blocks[a].idom;
        else
            b = finder->cfg->blocks[b].idom;
    }
    return a;
}

/* One round of Cooper, Harvey and Kennedy's algorithm. Returns whether anything changed. */
static bool refine_dominators(struct finder *finder)
{
    struct cfg *cfg = finder->cfg;
    bool changed = false;
    for (uint32_t i = finder->facts->reached_blocks - 1; i-- > 0;) {
        struct cfg_block *block = &cfg->blocks[finder->postorder[i]];
        uint32_t idom = NONE;
        budget_spend(finder->budget, block->in_count);
        for (uint32_t e = block->first_in; e != NONE; e = cfg->edges.at[e].next_in) {
            uint32_t from = cfg->edges.at[e].from;
            if (cfg->blocks[from].idom != NONE || from == finder->function->first_block)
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
    uint32_t reached = finder->facts->reached_blocks, first = finder->function->first_block;
    uint32_t *size = finder->cursor;
    for (uint32_t i = 0; i < reached; i++)
        size[finder->postorder[i]] = 1;
    for (uint32_t i = 0; i + 1 < reached; i++)
        size[cfg->blocks[finder->postorder[i]].idom] += size[finder->postorder[i]];

    for (uint32_t i = reached; i-- > 0;) {
        uint32_t b = finder->postorder[i];
        struct cfg_block *block = &cfg->blocks[b];
        block->rank = b == first ? first : cfg->blocks[block->idom].last_rank + 1;
        block->last_rank = block->rank; /* it grows as the children take their places */
        if (b != first)
            cfg->blocks[block->idom].last_rank += size[b];
        cfg->order[block->rank] = b;
    }
    for (uint32_t b = first, rank = first + reached; b < first + finder->function->block_count; b++)
        if (finder->number[b] == NONE) {
            cfg->blocks[b].rank = cfg->blocks[b].last_rank = rank;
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
        for (uint32_t e = cfg->blocks[block].first_in; e != NONE; e = cfg->edges.at[e].next_in) {
            const struct edge *edge = &cfg->edges.at[e];
            if (block == header && !cfg_is_back_edge(cfg, edge)) {
                finder->facts->irreducible |= finder->number[edge->from] < finder->number[header];
                continue;
            }
            cfg->blocks[header].loop = header;
            uint32_t from = outermost(parent, edge->from);
            if (from == header)
                continue;
            struct cfg_block *inner = &cfg->blocks[from];
            *(inner->loop == from ? &inner->outer_loop : &inner->loop) = header;
            parent[from] = header;
            finder->stack[depth++] = from;
        }
    }
}

static bool build_function(struct finder *finder)
{
    uint32_t first = finder->function->first_block;
    for (uint32_t block = first; block < first + finder->function->block_count; block++)
        if (!add_edges(finder, block))
            return false;
    number_in_postorder(finder);
    link_predecessors(finder);
    while (refine_dominators(finder) && finder->facts->has_loops)
        continue;
    rank_blocks(finder);
    if (finder->facts->has_loops) {
        for (uint32_t i = 0; i < finder->facts->reached_blocks; i++)
            finder->cursor[finder->postorder[i]] = finder->postorder[i];
        for (uint32_t i = 0; i < finder->facts->reached_blocks; i++)
            find_loop(finder, finder->postorder[i]);
    }
    return true;
}

/* Takes the functions that nothing calls, then those whose callers are all taken. */
static bool order_functions(struct cfg *cfg, struct module *module, struct arena *scratch)
{
    uint32_t count = module->functions.count, next = count;
    uint32_t *waiting = ARENA_ARRAY(scratch, uint32_t, count);
    for (uint32_t i = 0; i < module->calls.count; i++)
        cfg->functions[module->calls.at[i].callee].caller_count++;
    for (uint32_t f = 0; f < count; f++) {
        waiting[f] = cfg->functions[f].caller_count;
        if (!waiting[f])
            cfg->callees_first[--next] = f;
    }
    for (uint32_t i = count; i > next; i--) {
        const struct function *caller = &module->functions.at[cfg->callees_first[i - 1]];
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++)
            if (--waiting[module->calls.at[c].callee] == 0)
                cfg->callees_first[--next] = module->calls.at[c].callee;
    }
    for (uint32_t c = 0; next && c < module->calls.count; c++)
        if (waiting[module->calls.at[c].caller])
            return module_fail(module, PROBLEM_MALFORMED, module->words + module->calls.at[c].word,
                               "it is in or under a cycle of calls, and a shader cannot recurse");
    return true;
}

bool cfg_build(struct cfg *cfg, struct module *module, struct arena *scratch, struct budget *budget)
{
    struct arena *arena = module->arena;
    size_t blocks = module->blocks.count;
    *cfg = (struct cfg){
        .blocks = ARENA_ARRAY(arena, struct cfg_block, blocks),
        .order = ARENA_ARRAY(arena, uint32_t, blocks),
        .functions = ARENA_ZEROED(arena, struct cfg_function, module->functions.count),
        .callees_first = ARENA_ARRAY(arena, uint32_t, module->functions.count),
    };
    uint32_t *lists = ARENA_ARRAY(scratch, uint32_t, 4 * blocks);
    struct finder finder = {.cfg = cfg,
                            .module = module,
                            .budget = budget,
                            .postorder = lists,
                            .stack = lists + blocks,
                            .number = lists + 2 * blocks,
                            .cursor = lists + 3 * blocks};
    for (uint32_t f = 0; f < module->functions.count; f++) {
        finder.function = &module->functions.at[f];
        finder.facts = &cfg->functions[f];
        if (finder.function->block_count && !build_function(&finder))
            return false;
    }
    return order_functions(cfg, module, scratch);
}
