#include "analysis/paths/threading.h"

/* Each edge searches the phi's inputs, and a condition is followed a few steps back. */
enum { MAX_WAYS_IN = 128, MAX_STEPS = 8 };

static uint32_t input_on_edge(const struct graph *graph, const struct node *phi,
                              const struct edge *edge)
{
    FOR_EACH_PHI_INPUT(input, graph, phi) {
        if (input->phi_input.predicate == edge->predicate)
            return input->phi_input.value;
    }
    return NO_NODE;
}

/* False if the edge does not tell the condition's value. */
static bool value_on_edge(const struct solution *solution, uint32_t condition,
                          const struct edge *edge, bool *value)
{
    const struct graph *graph = solution->graph;
    const struct node *last_branch = graph_node(graph, edge->predicate);
    bool negated = false;
    for (unsigned step = 0; condition && step < MAX_STEPS; step++) {
        if (solution_is_constant(solution, condition)) {
            *value = (solution_value(solution, condition) != 0) != negated;
            return true;
        }
        if (last_branch->kind == NODE_EDGE &&
            solution_same_value(solution, condition, last_branch->edge.condition)) {
            *value = last_branch->edge.taken_if != negated;
            return true;
        }
        const struct node *node = graph_node(graph, solution_source(solution, condition));
        if (node_computes(node, SpvOpLogicalNot)) {
            negated = !negated;
            condition = node->operand[0];
        } else if (node->kind == NODE_PHI && node->phi.block == edge->to) {
            condition = input_on_edge(graph, node, edge);
        } else {
            break;
        }
    }
    return false;
}

uint32_t edge_forced_by(const struct solution *solution, uint32_t edge)
{
    const struct graph *graph = solution->graph;
    const struct edge *in = &graph->cfg.edges.at[edge];
    const struct cfg_block *block = &graph->cfg.blocks.at[in->to];
    if (block->end != ENDS_IN_BRANCH || block->loop == in->to || block->in_count > MAX_WAYS_IN)
        return NONE;
    const struct node *first = graph_branch_edge(graph, block->first_out);
    bool value;
    if (!first || solution_is_constant(solution, first->edge.condition) ||
        !value_on_edge(solution, first->edge.condition, in, &value))
        return NONE;
    return block->first_out + (value != first->edge.taken_if);
}
