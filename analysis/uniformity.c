/*
 * Divergence starts at inputs, atomics and scans, and spreads to what is computed from them. It
 * also spreads through control: to a phi if a divergent branch chooses its input, and out of a loop
 * that lanes leave at different times. Such a loop's counter is still uniform inside it, so each
 * value has a scope in which it is uniform: everywhere, one loop, or nowhere. Scopes only shrink.
 */
#include "analysis/uniformity.h"

#include "analysis/lane_sources.h"
#include "analysis/skippable.h"

/* From FIRST_LOOP on, a scope is a loop, by its header. */
enum { UNSEEN, EVERYWHERE, NOWHERE, FIRST_LOOP };

enum question {
    WHICH_WAY_OUT, /* of the block */
    WHICH_WAY_IN,  /* from its dominator; of a function's first block, which way to a return */
    WHICH_EXIT,    /* of the loop that it heads, and in which iteration */
    QUESTION_COUNT,
};

/* With more loops than this, we do not look for those around a subgroup operation. */
enum { MAX_LOOPS_SEARCHED = 64 };
/* A block is searched once for each loop around it. */
enum { MAX_LOOP_DEPTH = 16 };

static const struct graph *graph_of(const struct uniformity *uniformity)
{
    return uniformity->solution->graph;
}

static uint32_t vertex_of(const struct uniformity *uniformity, enum question question,
                          uint32_t block)
{
    return graph_of(uniformity)->nodes.count + block * QUESTION_COUNT + question;
}

static bool is_taken(const struct uniformity *uniformity, uint32_t edge)
{
    return solution_reaches(uniformity->solution,
                            graph_of(uniformity)->cfg.edges.at[edge].predicate);
}

/* Scopes */

static bool scope_holds(const struct cfg *cfg, uint32_t scope, uint32_t block)
{
    return scope < FIRST_LOOP ? scope == EVERYWHERE
                              : cfg_loop_holds(cfg, block, scope - FIRST_LOOP);
}

static uint32_t intersect(const struct cfg *cfg, uint32_t a, uint32_t b)
{
    if (a == b || b == EVERYWHERE)
        return a;
    if (a >= FIRST_LOOP && scope_holds(cfg, b, a - FIRST_LOOP))
        return a;
    return b >= FIRST_LOOP && scope_holds(cfg, a, b - FIRST_LOOP) ? b : NOWHERE;
}

/* What an input's scope means for a vertex. Only phis and questions know their block. */
static uint32_t scope_at(const struct uniformity *uniformity, uint32_t vertex, uint32_t scope)
{
    const struct graph *graph = graph_of(uniformity);
    if (vertex < graph->nodes.count) {
        const struct node *node = graph_node(graph, vertex);
        bool holds = !node_is_phi(node) ||
                     (node->kind == NODE_PHI && scope_holds(&graph->cfg, scope, node->phi.block));
        return holds ? scope : NOWHERE;
    }
    uint32_t block = (vertex - graph->nodes.count) / QUESTION_COUNT;
    if (scope_holds(&graph->cfg, scope, block))
        return EVERYWHERE;
    bool has_scope = vertex == vertex_of(uniformity, WHICH_EXIT, block) &&
                     !uniformity->intricate[graph->cfg.blocks.at[block].function];
    return has_scope ? FIRST_LOOP + block : NOWHERE;
}

static void shrink_one(struct uniformity *uniformity, uint32_t vertex, uint32_t input_scope)
{
    uint32_t *scope = &uniformity->scopes[vertex], old = *scope;
    *scope = intersect(&graph_of(uniformity)->cfg, old, scope_at(uniformity, vertex, input_scope));
    if (*scope != old)
        VECTOR_PUSH(uniformity->scratch, uniformity->changed, vertex);
}

static void shrink(struct uniformity *uniformity, uint32_t vertex, uint32_t input_scope)
{
    const struct users *users = &uniformity->users;
    shrink_one(uniformity, vertex, input_scope);
    while (uniformity->changed.count) {
        uint32_t input = uniformity->changed.at[--uniformity->changed.count];
        for (uint32_t u = users->latest[input]; u; u = users->all.at[u].next)
            shrink_one(uniformity, users->all.at[u].node, uniformity->scopes[input]);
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
    discover(uniformity, input);
    users_add(&uniformity->users, input, vertex);
    if (uniformity->scopes[input] != EVERYWHERE)
        shrink(uniformity, vertex, uniformity->scopes[input]);
}

static void doubt(struct uniformity *uniformity, uint32_t vertex)
{
    if (uniformity->divergence == MAY_DIFFER_IN_WAVE)
        shrink(uniformity, vertex, NOWHERE);
}

/* A value that is new in each iteration. A break's own code looks as if it were past the loop. */
static void depend_on_iteration(struct uniformity *uniformity, uint32_t vertex, uint32_t header)
{
    if (uniformity->divergence == MAY_DIFFER_IN_WAVE)
        depend(uniformity, vertex, vertex_of(uniformity, WHICH_EXIT, header));
}

/* On the branches that bring lanes from a dominator to the edge. */
static void depend_on_way(struct uniformity *uniformity, uint32_t vertex, uint32_t dominator,
                          uint32_t edge)
{
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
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
    const struct graph *graph = graph_of(uniformity);
    FOR_EACH_OUT_EDGE(e, &graph->cfg, block) {
        const struct node *way = graph_branch_edge(graph, e);
        if (way && is_taken(uniformity, e))
            depend(uniformity, vertex, way->edge.condition);
    }
}

static void explore_way_in(struct uniformity *uniformity, uint32_t vertex, uint32_t block)
{
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
    const struct cfg_block *facts = &cfg->blocks.at[block];
    if (facts->idom == NONE) {
        for (uint32_t rank = facts->rank; rank <= facts->last_rank; rank++)
            depend(uniformity, vertex, vertex_of(uniformity, WHICH_WAY_OUT, cfg->order[rank]));
        return;
    }
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (is_taken(uniformity, e) && !cfg_is_back_edge(cfg, &cfg->edges.at[e]))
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
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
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
            if (is_taken(uniformity, e) && !cfg_loop_holds(cfg, cfg->edges.at[e].to, header))
                depend_on_way(uniformity, vertex, header, e);
        }
    }
}

static void depend_on_choice(struct uniformity *uniformity, uint32_t phi)
{
    const struct graph *graph = graph_of(uniformity);
    const struct cfg *cfg = &graph->cfg;
    const struct node *node = graph_node(graph, phi);
    uint32_t block = node->kind == NODE_OUTPUT ? cfg->functions.at[node->phi.function].first_block
                                               : node->phi.block;
    if (cfg->blocks.at[block].loop != block)
        depend(uniformity, phi, vertex_of(uniformity, WHICH_WAY_IN, block));
    else if (is_plain_loop(cfg, block))
        depend_on_iteration(uniformity, phi, block);
    else
        doubt(uniformity, phi);
}

/* A node does not know its block, but a loop's nodes are made between its header and back edge. */
static void depend_on_loops_around(struct uniformity *uniformity, uint32_t index)
{
    const struct graph *graph = graph_of(uniformity);
    if (uniformity->headers.count > MAX_LOOPS_SEARCHED) {
        doubt(uniformity, index);
        return;
    }
    for (uint32_t i = 0; i < uniformity->headers.count; i++) {
        uint32_t header = uniformity->headers.at[i], first = graph->cfg.blocks.at[header].predicate;
        if (first < index && index < graph_node(graph, first)->phi.last_input)
            depend_on_iteration(uniformity, index, header);
    }
}

static void explore_node(struct uniformity *uniformity, uint32_t index)
{
    const struct solution *solution = uniformity->solution;
    const struct node *node = graph_node(solution->graph, index);
    if (solution_is_constant(solution, index) ||
        (node_comes_from(node, FROM_FORMULA) &&
         is_id_on_unit_axis(&uniformity->workgroup, solution, index)))
        return;
    switch (lane_source_of(solution->graph, node)) {
    case PRIMITIVES_DIFFER:
        if (uniformity->divergence != DIFFERS_IN_QUAD)
            shrink(uniformity, index, NOWHERE);
        return;
    case LANES_DIFFER:
        shrink(uniformity, index, NOWHERE);
        return;
    case LANES_MAY_DIFFER:
        doubt(uniformity, index);
        return;
    case LANES_AGREE:
        depend_on_loops_around(uniformity, index);
        return;
    case LANES_FOLLOW_INPUTS:
        break;
    }
    if (node->kind == NODE_PHI || node->kind == NODE_OUTPUT) {
        uint32_t source = solution_source(solution, index);
        if (source != index) {
            depend(uniformity, index, source);
            return;
        }
        depend_on_choice(uniformity, index);
    }
    uint32_t inputs[3];
    for (unsigned i = solution_inputs(solution, index, inputs); i-- > 0;)
        depend(uniformity, index, inputs[i]);
}

static void explore(struct uniformity *uniformity, uint32_t vertex)
{
    const struct graph *graph = graph_of(uniformity);
    if (vertex < graph->nodes.count) {
        explore_node(uniformity, vertex);
        return;
    }
    uint32_t block = (vertex - graph->nodes.count) / QUESTION_COUNT;
    if (vertex == vertex_of(uniformity, WHICH_WAY_OUT, block))
        explore_way_out(uniformity, vertex, block);
    else if (uniformity->intricate[graph->cfg.blocks.at[block].function])
        doubt(uniformity, vertex);
    else if (vertex == vertex_of(uniformity, WHICH_WAY_IN, block))
        explore_way_in(uniformity, vertex, block);
    else
        explore_exits(uniformity, vertex, block);
}

/* Setting up */

static void survey_loops(struct uniformity *uniformity)
{
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
    uniformity->intricate = ARENA_ARRAY(uniformity->scratch, bool, cfg->functions.count);
    for (uint32_t f = 0; f < cfg->functions.count; f++)
        uniformity->intricate[f] = cfg->functions.at[f].irreducible;
    for (uint32_t b = 0; b < cfg->blocks.count; b++) {
        if (cfg->blocks.at[b].loop != b)
            continue;
        VECTOR_PUSH(uniformity->scratch, uniformity->headers, b);
        uint32_t loop = b;
        for (unsigned depth = 0; loop != NONE && depth < MAX_LOOP_DEPTH; depth++)
            loop = cfg->blocks.at[loop].outer_loop;
        uniformity->intricate[cfg->blocks.at[b].function] |= loop != NONE;
    }
}

static void set_up(struct uniformity *uniformity)
{
    const struct graph *graph = graph_of(uniformity);
    struct arena *scratch = uniformity->scratch;
    uint32_t vertices = vertex_of(uniformity, 0, graph->cfg.blocks.count);
    uniformity->scopes = ARENA_ZEROED(scratch, uint32_t, vertices);
    uniformity->users = (struct users){scratch, ARENA_ZEROED(scratch, uint32_t, vertices), {0}};
    VECTOR_PUSH(scratch, uniformity->users.all, (struct user){0});
    uniformity->skippable = find_skippable_blocks(uniformity->solution, scratch);
    uniformity->noted_by = ARENA_ZEROED(scratch, uint32_t, graph->cfg.blocks.count);
    uniformity->starts = ARENA_ZEROED(scratch, uint32_t, graph->cfg.blocks.count);
    survey_loops(uniformity);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (site_differs_by_lane(&graph->sites.at[s]))
            uniformity->scopes[graph->sites.at[s].inputs] = NOWHERE;
}

/* What is left unexplored when the answer is known waits for the next question. */
static uint32_t scope_of(struct uniformity *uniformity, uint32_t vertex)
{
    if (!uniformity->scopes)
        set_up(uniformity);
    discover(uniformity, vertex);
    while (uniformity->unexplored.count && uniformity->scopes[vertex] != NOWHERE)
        explore(uniformity, uniformity->unexplored.at[--uniformity->unexplored.count]);
    return uniformity->scopes[vertex];
}

bool value_is_divergent(struct uniformity *uniformity, uint32_t node, uint32_t block)
{
    return !scope_holds(&graph_of(uniformity)->cfg, scope_of(uniformity, node), block);
}

bool branch_is_divergent(struct uniformity *uniformity, uint32_t block)
{
    return scope_of(uniformity, vertex_of(uniformity, WHICH_WAY_OUT, block)) != EVERYWHERE;
}

bool loop_is_divergent(struct uniformity *uniformity, uint32_t header)
{
    return scope_of(uniformity, vertex_of(uniformity, WHICH_EXIT, header)) != EVERYWHERE;
}

/* The block that all lanes here have come from. After a loop, they are together again. */
static uint32_t block_above(const struct uniformity *uniformity, uint32_t block)
{
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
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
    const struct cfg *cfg = &graph_of(uniformity)->cfg;
    if (!uniformity->scopes)
        set_up(uniformity);
    if (uniformity->intricate[cfg->blocks.at[block].function])
        return uniformity->divergence == MAY_DIFFER_IN_WAVE ? block : NONE;
    uint32_t start = start_of_branching(uniformity, block);
    for (uint32_t loop = cfg->blocks.at[block].loop; loop != NONE;
         loop = cfg->blocks.at[loop].outer_loop)
        if ((start == NONE || cfg_dominates(cfg, loop, start)) &&
            loop_is_divergent(uniformity, loop))
            start = loop;
    return start;
}
