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

static uint32_t vertex_of(const struct uniformity *lanes, enum question question, uint32_t block)
{
    return lanes->node_count + block * QUESTION_COUNT + question;
}

/* Scopes */

/*
 * The lanes in `x; break;` all come from one iteration, which is what matters to a remark. But a
 * wave may run that code in several, so for a bound it is past the loop.
 */
static bool scope_holds(const struct uniformity *lanes, uint32_t scope, uint32_t block)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    if (scope < FIRST_LOOP)
        return scope == EVERYWHERE;
    return lanes->divergence == MAY_DIFFER_IN_WAVE
               ? cfg_loop_holds(cfg, block, scope - FIRST_LOOP)
               : cfg_construct_holds(cfg, block, scope - FIRST_LOOP);
}

static uint32_t intersect(const struct uniformity *lanes, uint32_t a, uint32_t b)
{
    if (a == b || b == EVERYWHERE)
        return a;
    if (a >= FIRST_LOOP && scope_holds(lanes, b, a - FIRST_LOOP))
        return a;
    return b >= FIRST_LOOP && scope_holds(lanes, a, b - FIRST_LOOP) ? b : NOWHERE;
}

/* What an input's scope means for a vertex. Only pinned nodes and questions know their block. */
static uint32_t scope_at(const struct uniformity *lanes, uint32_t vertex, uint32_t scope)
{
    if (vertex < lanes->node_count) {
        const struct node *node = graph_node(lanes->graph, vertex);
        return !node->pinned || scope_holds(lanes, scope, node->block) ? scope : NOWHERE;
    }
    uint32_t block = (vertex - lanes->node_count) / QUESTION_COUNT;
    if (scope_holds(lanes, scope, block))
        return EVERYWHERE;
    bool has_scope = vertex == vertex_of(lanes, WHICH_EXIT, block) && !lanes->is_intricate;
    return has_scope ? FIRST_LOOP + block : NOWHERE;
}

static void shrink_one(struct uniformity *lanes, uint32_t vertex, uint32_t input_scope)
{
    uint32_t *scope = &lanes->scopes[vertex], old = *scope;
    *scope = intersect(lanes, old, scope_at(lanes, vertex, input_scope));
    if (*scope != old)
        VECTOR_PUSH(lanes->scratch, lanes->changed, vertex);
}

static void shrink(struct uniformity *lanes, uint32_t vertex, uint32_t input_scope)
{
    shrink_one(lanes, vertex, input_scope);
    while (lanes->changed.count) {
        uint32_t input = lanes->changed.at[--lanes->changed.count];
        for (uint32_t u = lanes->latest_user[input]; u; u = lanes->users.at[u].next)
            shrink_one(lanes, lanes->users.at[u].vertex, lanes->scopes[input]);
    }
}

/* What each vertex depends on */

static void discover(struct uniformity *lanes, uint32_t vertex)
{
    if (lanes->scopes[vertex] != UNSEEN)
        return;
    lanes->scopes[vertex] = EVERYWHERE;
    VECTOR_PUSH(lanes->scratch, lanes->unexplored, vertex);
}

static void depend(struct uniformity *lanes, uint32_t vertex, uint32_t input)
{
    if (!input)
        return;
    discover(lanes, input);
    VECTOR_PUSH(lanes->scratch, lanes->users, (struct user){vertex, lanes->latest_user[input]});
    lanes->latest_user[input] = lanes->users.count - 1;
    if (lanes->scopes[input] != EVERYWHERE)
        shrink(lanes, vertex, lanes->scopes[input]);
}

static void doubt(struct uniformity *lanes, uint32_t vertex)
{
    if (lanes->divergence == MAY_DIFFER_IN_WAVE)
        shrink(lanes, vertex, NOWHERE);
}

/* A value that is new in each iteration. */
static void depend_on_iteration(struct uniformity *lanes, uint32_t vertex, uint32_t header)
{
    depend(lanes, vertex, vertex_of(lanes, WHICH_EXIT, header));
}

/* On the branches that bring lanes from a top to the edge. */
static void depend_on_way(struct uniformity *lanes, uint32_t vertex, uint32_t top, uint32_t edge)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    uint32_t block = cfg->edges.at[edge].from;
    depend(lanes, vertex, vertex_of(lanes, WHICH_WAY_OUT, block));
    for (; block != top && lanes->noted_by[block] != vertex; block = cfg->blocks.at[block].idom) {
        lanes->noted_by[block] = vertex;
        if (!lanes->reconverges[block])
            depend(lanes, vertex, vertex_of(lanes, WHICH_WAY_IN, block));
    }
}

static void explore_way_in(struct uniformity *lanes, uint32_t vertex, uint32_t block)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    uint32_t idom = cfg->blocks.at[block].idom;
    FOR_EACH_IN_EDGE(e, cfg, block)
        if (!cfg_is_back_edge(cfg, e))
            depend_on_way(lanes, vertex, idom, e);
    for (uint32_t loop = cfg->blocks.at[idom == NONE ? block : idom].loop;
         loop != NONE && !cfg_loop_holds(cfg, block, loop); loop = cfg->blocks.at[loop].outer_loop)
        depend_on_iteration(lanes, vertex, loop);
}

/* Structured control flow gives a loop one way in and one back edge. */
static bool is_plain_loop(const struct cfg *cfg, uint32_t header)
{
    return cfg->blocks.at[header].in_count == 2;
}

static void explore_exits(struct uniformity *lanes, uint32_t vertex, uint32_t header)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    const struct cfg_block *facts = &cfg->blocks.at[header];
    if (!is_plain_loop(cfg, header))
        doubt(lanes, vertex);
    for (uint32_t rank = facts->rank; rank <= facts->last_rank; rank++) {
        uint32_t block = cfg->order[rank];
        if (!cfg_loop_holds(cfg, block, header)) {
            rank = cfg->blocks.at[block].last_rank;
            continue;
        }
        FOR_EACH_OUT_EDGE(e, cfg, block) {
            uint32_t to = cfg->edges.at[e].to; /* a discarded lane reads nothing afterwards */
            if (!cfg_loop_holds(cfg, to, header) && (cfg->blocks.at[to].end != ENDS_INVOCATION ||
                                                     lanes->divergence == MAY_DIFFER_IN_WAVE))
                depend_on_way(lanes, vertex, header, e);
        }
    }
}

static void explore_phi(struct uniformity *lanes, uint32_t index, const struct node *phi)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    if (!cfg_heads_loop(cfg, phi->block))
        depend(lanes, index, vertex_of(lanes, WHICH_WAY_IN, phi->block));
    else if (is_plain_loop(cfg, phi->block))
        depend_on_iteration(lanes, index, phi->block);
    else
        doubt(lanes, index);
}

static void explore_node(struct uniformity *lanes, uint32_t index)
{
    const struct graph *graph = lanes->graph;
    const struct node *node = graph_node(graph, index);
    enum lane_source source = lane_source_of(graph, index, lanes->divergence == DIFFERS_IN_QUAD);
    bool is_unseen =
        source == LANES_MAY_DIFFER || (node->pinned && !cfg_reaches(&graph->cfg, node->block));
    if (source == LANES_DIFFER || is_unseen) {
        if (source == LANES_DIFFER || lanes->divergence == MAY_DIFFER_IN_WAVE)
            shrink(lanes, index, NOWHERE);
        return;
    }
    if (node->kind == NODE_PHI)
        explore_phi(lanes, index, node);
    else if (node->kind == NODE_TEXEL ? graph->sites.at[node->texel.site].signature->access.storage
                                      : node->pinned)
        for (uint32_t loop = graph->cfg.blocks.at[node->block].loop; loop != NONE;
             loop = lanes->is_intricate ? NONE : graph->cfg.blocks.at[loop].outer_loop)
            depend_on_iteration(lanes, index, loop);
    if (source == LANES_FOLLOW_INDEX)
        depend(lanes, index, node->operand[1]);
    for (struct inputs inputs = graph_inputs(graph, node);
         source == LANES_FOLLOW_INPUTS && inputs.end > inputs.at;)
        depend(lanes, index, *--inputs.end);
}

static void explore(struct uniformity *lanes, uint32_t vertex)
{
    if (vertex < lanes->node_count) {
        explore_node(lanes, vertex);
        return;
    }
    uint32_t block = (vertex - lanes->node_count) / QUESTION_COUNT;
    if (vertex == vertex_of(lanes, WHICH_WAY_OUT, block)) {
        FOR_EACH_OUT_EDGE(e, &lanes->graph->cfg, block)
            depend(lanes, vertex, lanes->graph->cfg.edges.at[e].condition);
    } else if (lanes->is_intricate) {
        doubt(lanes, vertex);
    } else if (vertex == vertex_of(lanes, WHICH_WAY_IN, block)) {
        explore_way_in(lanes, vertex, block);
    } else {
        explore_exits(lanes, vertex, block);
    }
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

static void set_up(struct uniformity *lanes)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    struct arena *scratch = lanes->scratch;
    if (lanes->scopes)
        return;
    lanes->node_count = lanes->graph->nodes->all.count;
    uint32_t vertices = vertex_of(lanes, 0, cfg->blocks.count);
    lanes->scopes = ARENA_ZEROED(scratch, uint32_t, vertices);
    lanes->latest_user = ARENA_ZEROED(scratch, uint32_t, vertices);
    VECTOR_PUSH(scratch, lanes->users, (struct user){0});
    lanes->reconverges = cfg_find_reconvergence(cfg, LASTING_LANES, scratch);
    lanes->noted_by = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count);
    lanes->starts = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count);
    lanes->is_intricate = cfg->irreducible || nests_too_deep(cfg);
}

/* What is left unexplored when the answer is known waits for the next question. */
static uint32_t scope_of(struct uniformity *lanes, uint32_t vertex)
{
    discover(lanes, vertex);
    while (lanes->unexplored.count && lanes->scopes[vertex] != NOWHERE)
        explore(lanes, lanes->unexplored.at[--lanes->unexplored.count]);
    return lanes->scopes[vertex];
}

bool value_is_divergent(struct uniformity *lanes, uint32_t node, uint32_t block)
{
    set_up(lanes);
    return !scope_holds(lanes, scope_of(lanes, node), block);
}

bool branch_is_divergent(struct uniformity *lanes, uint32_t block)
{
    set_up(lanes);
    return scope_of(lanes, vertex_of(lanes, WHICH_WAY_OUT, block)) != EVERYWHERE;
}

bool loop_is_divergent(struct uniformity *lanes, uint32_t header)
{
    set_up(lanes);
    return scope_of(lanes, vertex_of(lanes, WHICH_EXIT, header)) != EVERYWHERE;
}

/* The block that all lanes here have come from. After a loop, they are together again. */
static uint32_t block_above(const struct uniformity *lanes, uint32_t block)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    uint32_t idom = cfg->blocks.at[block].idom;
    uint32_t loop = idom == NONE ? NONE : cfg->blocks.at[idom].loop;
    bool ends_loop = loop != NONE && lanes->reconverges[block] && !cfg_loop_holds(cfg, block, loop);
    return ends_loop ? loop : idom;
}

/* Of branches alone. A block's start is kept plus 2, so that NONE is 1 and 0 is not yet known. */
static uint32_t start_of_branching(struct uniformity *lanes, uint32_t block)
{
    for (; block != NONE && !lanes->starts[block]; block = block_above(lanes, block))
        VECTOR_PUSH(lanes->scratch, lanes->dominators, block);
    uint32_t start = block == NONE ? NONE : lanes->starts[block] - 2;
    while (lanes->dominators.count) {
        block = lanes->dominators.at[--lanes->dominators.count];
        if (start == NONE && !lanes->reconverges[block] &&
            scope_of(lanes, vertex_of(lanes, WHICH_WAY_IN, block)) != EVERYWHERE)
            start = block;
        lanes->starts[block] = start + 2;
    }
    return start;
}

uint32_t start_of_divergence(struct uniformity *lanes, uint32_t block)
{
    const struct cfg *cfg = &lanes->graph->cfg;
    set_up(lanes);
    if (lanes->is_intricate)
        return lanes->divergence == MAY_DIFFER_IN_WAVE ? block : NONE;
    uint32_t start = start_of_branching(lanes, block);
    for (uint32_t loop = cfg->blocks.at[block].loop; loop != NONE;
         loop = cfg->blocks.at[loop].outer_loop)
        if ((start == NONE || cfg_dominates(cfg, loop, start)) && loop_is_divergent(lanes, loop))
            start = loop;
    return start;
}
