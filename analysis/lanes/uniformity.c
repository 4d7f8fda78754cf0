/*
 * Divergence starts at inputs, atomics and scans, and spreads to what is computed from them. It
 * also spreads through control: to a phi if a divergent branch chooses its input, and out of a loop
 * that lanes leave at different times. Such a loop's counter is still uniform inside it, so each
 * value has a scope in which it is uniform: everywhere, one loop, or nowhere. Scopes only shrink.
 */
#include "analysis/lanes/uniformity.h"

/* From FIRST_LOOP on, a scope is a loop, by its header. */
enum { UNSEEN, EVERYWHERE, NOWHERE, FIRST_LOOP };

enum question {
    WHICH_WAY_OUT, /* of the block */
    WHICH_WAY_IN,  /* from its dominator */
    WHICH_EXIT,    /* of the loop that it heads, and in which iteration */
    QUESTION_COUNT,
};

/* A block is searched once for each loop around it. */
enum { MAX_LOOP_DEPTH = 16 };

struct user {
    uint32_t vertex, next;
};

static uint32_t vertex_of(const struct uniformity *uniformity, enum question question,
                          uint32_t block)
{
    return uniformity->node_count + block * QUESTION_COUNT + question;
}

/* Scopes */

/*
 * The lanes in `x; break;` all come from one iteration, which is what matters to a remark. But a
 * wave may run that code in several, so for a bound it is past the loop.
 */
static bool scope_holds(const struct uniformity *uniformity, uint32_t scope, uint32_t block)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    if (scope < FIRST_LOOP)
        return scope == EVERYWHERE;
    return uniformity->divergence == MAY_DIFFER_IN_WAVE
               ? cfg_loop_holds(cfg, block, scope - FIRST_LOOP)
               : cfg_construct_holds(cfg, block, scope - FIRST_LOOP);
}

static uint32_t intersect(const struct uniformity *uniformity, uint32_t a, uint32_t b)
{
    if (a == b || b == EVERYWHERE)
        return a;
    if (a >= FIRST_LOOP && scope_holds(uniformity, b, a - FIRST_LOOP))
        return a;
    return b >= FIRST_LOOP && scope_holds(uniformity, a, b - FIRST_LOOP) ? b : NOWHERE;
}

/* What an input's scope means for a vertex. Only pinned nodes and questions know their block. */
static uint32_t scope_at(const struct uniformity *uniformity, uint32_t vertex, uint32_t scope)
{
    if (vertex < uniformity->node_count) {
        const struct node *node = graph_node(uniformity->graph, vertex);
        return !node->pinned || scope_holds(uniformity, scope, node->block) ? scope : NOWHERE;
    }
    uint32_t block = (vertex - uniformity->node_count) / QUESTION_COUNT;
    if (scope_holds(uniformity, scope, block))
        return EVERYWHERE;
    bool has_scope =
        vertex == vertex_of(uniformity, WHICH_EXIT, block) && !uniformity->is_intricate;
    return has_scope ? FIRST_LOOP + block : NOWHERE;
}

static void shrink_one(struct uniformity *uniformity, uint32_t vertex, uint32_t input_scope)
{
    uint32_t *scope = &uniformity->scopes[vertex], old = *scope;
    *scope = intersect(uniformity, old, scope_at(uniformity, vertex, input_scope));
    if (*scope != old)
        VECTOR_PUSH(uniformity->scratch, uniformity->changed, vertex);
}

static void shrink(struct uniformity *uniformity, uint32_t vertex, uint32_t input_scope)
{
    shrink_one(uniformity, vertex, input_scope);
    while (uniformity->changed.count) {
        uint32_t input = uniformity->changed.at[--uniformity->changed.count];
        for (uint32_t u = uniformity->latest_user[input]; u; u = uniformity->users.at[u].next)
            shrink_one(uniformity, uniformity->users.at[u].vertex, uniformity->scopes[input]);
    }
}

/* What each vertex depends on */

static void discover(struct uniformity *uniformity, uint32_t vertex)
{
    if (uniformity->scopes[vertex] != UNSEEN)
        return;
    uniformity->scopes[vertex] = EVERYWHERE;
    VECTOR_PUSH(uniformity->scratch, uniformity->unexplored, vertex);
}

static void depend(struct uniformity *uniformity, uint32_t vertex, uint32_t input)
{
    if (!input)
        return;
    discover(uniformity, input);
    VECTOR_PUSH(uniformity->scratch, uniformity->users,
                (struct user){vertex, uniformity->latest_user[input]});
    uniformity->latest_user[input] = uniformity->users.count - 1;
    if (uniformity->scopes[input] != EVERYWHERE)
        shrink(uniformity, vertex, uniformity->scopes[input]);
}

static void doubt(struct uniformity *uniformity, uint32_t vertex)
{
    if (uniformity->divergence == MAY_DIFFER_IN_WAVE)
        shrink(uniformity, vertex, NOWHERE);
}

/* A value that is new in each iteration. */
static void depend_on_iteration(struct uniformity *uniformity, uint32_t vertex, uint32_t header)
{
    depend(uniformity, vertex, vertex_of(uniformity, WHICH_EXIT, header));
}

/* On the branches that bring lanes from a dominator to the edge. */
static void depend_on_way(struct uniformity *uniformity, uint32_t vertex, uint32_t dominator,
                          uint32_t edge)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    uint32_t block = cfg->edges.at[edge].from;
    depend(uniformity, vertex, vertex_of(uniformity, WHICH_WAY_OUT, block));
    for (; block != dominator && uniformity->noted_by[block] != vertex;
         block = cfg->blocks.at[block].idom) {
        uniformity->noted_by[block] = vertex;
        if (uniformity->skippable[block])
            depend(uniformity, vertex, vertex_of(uniformity, WHICH_WAY_IN, block));
    }
}

static void explore_way_out(struct uniformity *uniformity, uint32_t vertex, uint32_t block)
{
    FOR_EACH_OUT_EDGE(e, &uniformity->graph->cfg, block)
        depend(uniformity, vertex, uniformity->graph->cfg.edges.at[e].condition);
}

static void explore_way_in(struct uniformity *uniformity, uint32_t vertex, uint32_t block)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    const struct cfg_block *facts = &cfg->blocks.at[block];
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (!cfg_is_back_edge(cfg, e))
            depend_on_way(uniformity, vertex, facts->idom, e);
    }
    for (uint32_t loop = cfg->blocks.at[facts->idom].loop;
         loop != NONE && !cfg_loop_holds(cfg, block, loop); loop = cfg->blocks.at[loop].outer_loop)
        depend_on_iteration(uniformity, vertex, loop);
}

/* Structured control flow gives a loop one way in and one back edge. */
static bool is_plain_loop(const struct cfg *cfg, uint32_t header)
{
    return cfg->blocks.at[header].in_count == 2;
}

static void explore_exits(struct uniformity *uniformity, uint32_t vertex, uint32_t header)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    const struct cfg_block *facts = &cfg->blocks.at[header];
    if (!is_plain_loop(cfg, header))
        doubt(uniformity, vertex);
    for (uint32_t rank = facts->rank; rank <= facts->last_rank; rank++) {
        uint32_t block = cfg->order[rank];
        if (!cfg_loop_holds(cfg, block, header)) {
            rank = cfg->blocks.at[block].last_rank;
            continue;
        }
        FOR_EACH_OUT_EDGE(e, cfg, block) {
            uint32_t to = cfg->edges.at[e].to; /* a discarded lane reads nothing afterwards */
            if (!cfg_loop_holds(cfg, to, header) && (cfg->blocks.at[to].end != ENDS_INVOCATION ||
                                                     uniformity->divergence == MAY_DIFFER_IN_WAVE))
                depend_on_way(uniformity, vertex, header, e);
        }
    }
}

static void explore_phi(struct uniformity *uniformity, uint32_t index, const struct node *phi)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    if (!cfg_heads_loop(cfg, phi->block))
        depend(uniformity, index, vertex_of(uniformity, WHICH_WAY_IN, phi->block));
    else if (is_plain_loop(cfg, phi->block))
        depend_on_iteration(uniformity, index, phi->block);
    else
        doubt(uniformity, index);
    FOR_EACH_PHI_INPUT(input, uniformity->graph->nodes, phi)
        depend(uniformity, index, input->value);
}

static void explore_node(struct uniformity *uniformity, uint32_t index)
{
    const struct graph *graph = uniformity->graph;
    const struct node *node = graph_node(graph, index);
    enum lane_source source =
        lane_source_of(graph, index, uniformity->divergence == DIFFERS_IN_QUAD);
    if (source == LANES_DIFFER) {
        shrink(uniformity, index, NOWHERE);
        return;
    }
    if (source == LANES_MAY_DIFFER || (node->pinned && !cfg_reaches(&graph->cfg, node->block))) {
        doubt(uniformity, index);
        return;
    }
    if (node->kind == NODE_PHI) {
        explore_phi(uniformity, index, node);
        return;
    }
    const struct site *site = node->kind == NODE_TEXEL ? &graph->sites.at[node->texel.site] : NULL;
    bool is_new_each_time = node->pinned && (!site || site->signature->access.storage);
    for (uint32_t loop = is_new_each_time ? graph->cfg.blocks.at[node->block].loop : NONE;
         loop != NONE;
         loop = uniformity->is_intricate ? NONE : graph->cfg.blocks.at[loop].outer_loop)
        depend_on_iteration(uniformity, index, loop);
    for (unsigned i = site ? site->signature->operand_count : 0; i-- > 0;)
        depend(uniformity, index, site_operands(graph, site)[i]);
    for (unsigned i = node_input_count(node); i-- > 0;)
        if (source == LANES_FOLLOW_INPUTS || (source == LANES_FOLLOW_INDEX && i == 1))
            depend(uniformity, index, node->operand[i]);
}

static void explore(struct uniformity *uniformity, uint32_t vertex)
{
    if (vertex < uniformity->node_count) {
        explore_node(uniformity, vertex);
        return;
    }
    uint32_t block = (vertex - uniformity->node_count) / QUESTION_COUNT;
    if (vertex == vertex_of(uniformity, WHICH_WAY_OUT, block))
        explore_way_out(uniformity, vertex, block);
    else if (uniformity->is_intricate)
        doubt(uniformity, vertex);
    else if (vertex == vertex_of(uniformity, WHICH_WAY_IN, block))
        explore_way_in(uniformity, vertex, block);
    else
        explore_exits(uniformity, vertex, block);
}

/* Setting up */

static bool nests_too_deep(const struct cfg *cfg)
{
    for (uint32_t rank = 0; cfg->has_loops && rank < cfg->reached; rank++) {
        uint32_t loop = cfg_heads_loop(cfg, cfg->order[rank]) ? cfg->order[rank] : NONE;
        for (unsigned depth = 0; loop != NONE && depth < MAX_LOOP_DEPTH; depth++)
            loop = cfg->blocks.at[loop].outer_loop;
        if (loop != NONE)
            return true;
    }
    return false;
}

static void set_up(struct uniformity *uniformity)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    struct arena *scratch = uniformity->scratch;
    if (uniformity->scopes)
        return;
    uniformity->node_count = uniformity->graph->nodes->all.count;
    uint32_t vertices = vertex_of(uniformity, 0, cfg->blocks.count);
    uniformity->scopes = ARENA_ZEROED(scratch, uint32_t, vertices);
    uniformity->latest_user = ARENA_ZEROED(scratch, uint32_t, vertices);
    VECTOR_PUSH(scratch, uniformity->users, (struct user){0});
    uniformity->skippable = find_skippable_blocks(cfg, scratch);
    uniformity->noted_by = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count);
    uniformity->starts = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count);
    uniformity->is_intricate = cfg->irreducible || nests_too_deep(cfg);
}

/* What is left unexplored when the answer is known waits for the next question. */
static uint32_t scope_of(struct uniformity *uniformity, uint32_t vertex)
{
    discover(uniformity, vertex);
    while (uniformity->unexplored.count && uniformity->scopes[vertex] != NOWHERE)
        explore(uniformity, uniformity->unexplored.at[--uniformity->unexplored.count]);
    return uniformity->scopes[vertex];
}

bool value_is_divergent(struct uniformity *uniformity, uint32_t node, uint32_t block)
{
    set_up(uniformity);
    return !scope_holds(uniformity, scope_of(uniformity, node), block);
}

bool branch_is_divergent(struct uniformity *uniformity, uint32_t block)
{
    set_up(uniformity);
    return scope_of(uniformity, vertex_of(uniformity, WHICH_WAY_OUT, block)) != EVERYWHERE;
}

bool loop_is_divergent(struct uniformity *uniformity, uint32_t header)
{
    set_up(uniformity);
    return scope_of(uniformity, vertex_of(uniformity, WHICH_EXIT, header)) != EVERYWHERE;
}

/* The block that all lanes here have come from. After a loop, they are together again. */
static uint32_t block_above(const struct uniformity *uniformity, uint32_t block)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    uint32_t idom = cfg->blocks.at[block].idom;
    uint32_t loop = idom == NONE ? NONE : cfg->blocks.at[idom].loop;
    bool ends_loop =
        loop != NONE && !uniformity->skippable[block] && !cfg_loop_holds(cfg, block, loop);
    return ends_loop ? loop : idom;
}

/* Of branches alone. A block's start is kept plus 2, so that NONE is 1 and 0 is not yet known. */
static uint32_t start_of_branching(struct uniformity *uniformity, uint32_t block)
{
    for (; block != NONE && !uniformity->starts[block]; block = block_above(uniformity, block))
        VECTOR_PUSH(uniformity->scratch, uniformity->dominators, block);
    uint32_t start = block == NONE ? NONE : uniformity->starts[block] - 2;
    while (uniformity->dominators.count) {
        block = uniformity->dominators.at[--uniformity->dominators.count];
        if (start == NONE && uniformity->skippable[block] &&
            scope_of(uniformity, vertex_of(uniformity, WHICH_WAY_IN, block)) != EVERYWHERE)
            start = block;
        uniformity->starts[block] = start + 2;
    }
    return start;
}

uint32_t start_of_divergence(struct uniformity *uniformity, uint32_t block)
{
    const struct cfg *cfg = &uniformity->graph->cfg;
    set_up(uniformity);
    if (uniformity->is_intricate)
        return uniformity->divergence == MAY_DIFFER_IN_WAVE ? block : NONE;
    uint32_t start = start_of_branching(uniformity, block);
    for (uint32_t loop = cfg->blocks.at[block].loop; loop != NONE;
         loop = cfg->blocks.at[loop].outer_loop)
        if ((start == NONE || cfg_dominates(cfg, loop, start)) &&
            loop_is_divergent(uniformity, loop))
            start = loop;
    return start;
}
