#include "analysis/paths/threading.h"

/* Each edge searches the flag's inputs. */
enum { MAX_WAYS_IN = 128 };

/* Its phis are left alone, since an optimizer may just as well make selects of them. */
static bool ends_plain_if(const struct cfg *cfg, const struct cfg_block *block)
{
    const struct cfg_block *above = &cfg->blocks.at[block->idom];
    return block->in_count == 2 && above->end == ENDS_IN_BRANCH && above->loop == block->loop;
}

static uint32_t input_on_edge(const struct graph *graph, const struct node *phi,
                              const struct edge *edge)
{
    FOR_EACH_PHI_INPUT(input, graph, phi) {
        if (input->phi_input.predicate == edge->predicate)
            return input->phi_input.value;
    }
    return UNKNOWN_NODE;
}

/* False unless the edge brings a constant, or an inner flag that it has just tested. */
static bool flag_on_edge(const struct solution *solution, const struct node *flag,
                         const struct edge *edge, bool *value)
{
    const struct node *last_branch = graph_node(solution->graph, edge->predicate);
    uint32_t input = input_on_edge(solution->graph, flag, edge);
    if (solution_is_constant(solution, input)) {
        *value = solution_value(solution, input);
        return true;
    }
    if (last_branch->kind != NODE_EDGE)
        return false;
    *value = last_branch->edge.taken_if;
    return solution_same_value(solution, input, last_branch->edge.condition);
}

uint32_t edge_forced_by(const struct solution *solution, uint32_t edge)
{
    const struct graph *graph = solution->graph;
    const struct edge *in = &graph->cfg.edges.at[edge];
    const struct cfg_block *block = &graph->cfg.blocks.at[in->to];
    if (block->end != ENDS_IN_BRANCH || block->loop == in->to || block->in_count > MAX_WAYS_IN ||
        ends_plain_if(&graph->cfg, block))
        return NONE;
    const struct node *first = graph_branch_edge(graph, block->first_out);
    const struct node *flag = graph_node(graph, first->edge.condition);
    bool negated = node_computes(flag, SpvOpLogicalNot), value;
    if (negated)
        flag = graph_node(graph, flag->operand[0]);
    if (flag->kind != NODE_PHI || flag->phi.block != in->to ||
        !flag_on_edge(solution, flag, in, &value))
        return NONE;
    return block->first_out + ((value != negated) != first->edge.taken_if);
}
