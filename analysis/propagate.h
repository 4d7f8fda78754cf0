/*
 * Which nodes are constant and which predicates are reached: Wegman and Zadeck's sparse conditional
 * constant propagation, across functions. A node only ever goes from no value to one to many.
 */
#ifndef ANALYSIS_PROPAGATE_H
#define ANALYSIS_PROPAGATE_H

#include <string.h>

#include "analysis/ir/graph.h"
#include "analysis/ir/identities.h"

/*
 * STATE_NONE, no value so far, is 0, so that a state can be tested as a bool. A predicate that is
 * reached has STATE_VARIES: that is final, so nothing needs to watch it.
 */
enum { STATE_NONE, STATE_VARIES, STATE_FALSE, STATE_TRUE };

struct solution {
    const struct graph *graph;
    uint32_t *state; /* by node; from STATE_FALSE on, an index into constants */
    VECTOR(uint64_t) constants;
    /* For `narrower`, if the graph has specialization constants: the nodes that had no value or
     * one, before undefined values were settled. */
    index_vector undecided;
    bool has_foreign_edges; /* see propagation_options.edges */
};

struct propagation_options {
    bool any_spec;                /* specialization constants may have any value */
    bool every_branch;            /* no constant rules out a branch */
    const struct solution *edges; /* if set, the edges that it reaches are the ones reached */
    /* If set, a solution that allowed fewer values and edges. What varies there varies here. */
    const struct solution *narrower;
    const uint64_t *const *assumed; /* if set, by node: the value that a load gives, or NULL */
};

void propagate_constants(struct solution *solution, const struct graph *graph,
                         struct arena *scratch, struct propagation_options options);

static inline bool solution_reaches(const struct solution *solution, uint32_t predicate)
{
    return solution->state[predicate] != STATE_NONE;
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

/* The input whose value a select or an identity has, given the constants; otherwise NO_NODE. */
uint32_t solution_shortcut(const struct solution *solution, const struct node *node);

/* The inputs that a node's value comes from: none if it is constant. Returns how many. */
static inline unsigned solution_inputs(const struct solution *solution, uint32_t index,
                                       uint32_t inputs[3])
{
    const struct node *node = graph_node(solution->graph, index);
    if (solution_is_constant(solution, index))
        return 0;
    if (node->kind == NODE_SELECT || node->simplifies) {
        inputs[0] = solution_shortcut(solution, node);
        if (inputs[0])
            return 1;
    }
    memcpy(inputs, node->inputs, sizeof node->inputs);
    if (node->kind == NODE_PHI_INPUT) /* the inputs before it, and its own value if that counts */
        return solution_reaches(solution, node->phi_input.predicate) ? 2 : 1;
    return node_input_count(node);
}

/* The node that this one is a mere copy of, looking back a bounded way; else the node itself. */
uint32_t solution_source(const struct solution *solution, uint32_t index);

/* Whether they are equal constants, or copies of one value. */
bool solution_same_value(const struct solution *solution, uint32_t a, uint32_t b);

#endif
