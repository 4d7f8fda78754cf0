/*
 * Which nodes are constant and which gates are reached: Wegman and Zadeck's sparse conditional
 * constant propagation, across functions. A node only ever goes from no value to one to many.
 */
#ifndef ANALYSIS_PROPAGATE_H
#define ANALYSIS_PROPAGATE_H

#include "analysis/ir/graph.h"

/* STATE_NONE, no value so far, is 0, so that a state can be tested as a bool. */
enum { STATE_NONE, STATE_VARIES, STATE_FALSE, STATE_TRUE };

struct solution {
    const struct graph *graph;
    uint32_t *state; /* by node; from STATE_FALSE on, an index into constants */
    VECTOR(uint64_t) constants;
    bool has_foreign_edges; /* see solve_options.edges */
};

struct solve_options {
    bool any_spec;                /* specialization constants may have any value */
    bool every_branch;            /* no constant rules out a branch */
    const struct solution *edges; /* if set, the edges that it reaches are the ones reached */
};

void solve(struct solution *solution, const struct graph *graph, struct arena *scratch,
           struct solve_options options);

static inline bool solution_reaches(const struct solution *solution, uint32_t gate)
{
    return solution->state[gate] != STATE_NONE;
}

static inline bool solution_is_constant(const struct solution *solution, uint32_t node)
{
    return solution->state[node] >= STATE_FALSE;
}

/* 0 unless the node is constant. */
static inline uint64_t solution_value(const struct solution *solution, uint32_t node)
{
    return solution->constants.at[solution->state[node]];
}

static inline bool solution_equals(const struct solution *solution, uint32_t node, uint64_t value)
{
    return solution_is_constant(solution, node) && solution_value(solution, node) == value;
}

/* The inputs that a node's value comes from: none if it is constant. Returns how many. */
static inline unsigned solution_inputs(const struct solution *solution, uint32_t index,
                                       uint32_t inputs[3])
{
    const struct node *node = &solution->graph->nodes.at[index];
    if (solution_is_constant(solution, index))
        return 0;
    inputs[0] = node->in[0], inputs[1] = node->in[1], inputs[2] = node->in[2];
    if (node->kind == NODE_JOIN)
        return solution_reaches(solution, node->in[2]) ? 2 : 1;
    if (node->kind == NODE_SELECT && solution_is_constant(solution, node->in[0])) {
        inputs[0] = node->in[solution_value(solution, node->in[0]) ? 1 : 2];
        return 1;
    }
    return node_input_count(node);
}

/* The node that this one is a mere copy of, looking back a bounded way; else the node itself. */
uint32_t solution_source(const struct solution *solution, uint32_t index);

#endif
