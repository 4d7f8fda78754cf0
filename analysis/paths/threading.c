#include "analysis/paths/threading.h"

/* Each edge searches the flag's inputs, the phis behind them, and the branches above each. */
enum { MAX_WAYS_IN = 128, MAX_SOURCES = 32, MAX_BRANCHES_ABOVE = 16 };

/* Its phis are left alone, since an optimizer may just as well make selects of them. */
static bool ends_plain_if(const struct cfg *cfg, const struct cfg_block *block)
{
    const struct cfg_block *above = &cfg->blocks.at[block->idom];
    return block->in_count == 2 && above->end == ENDS_IN_BRANCH && above->loop == block->loop;
}

static const struct node *input_on_edge(const struct graph *graph, const struct node *phi,
                                        const struct edge *edge)
{
    FOR_EACH_PHI_INPUT(input, graph, phi) {
        if (input->phi_input.predicate == edge->predicate)
            return input;
    }
    return NULL;
}

enum truth { NEITHER, IS_FALSE = 1, IS_TRUE = 2, EITHER = IS_FALSE | IS_TRUE };

/* Of a phi's input that is constant, or that a branch on the way to it has tested. */
static enum truth truth_of_input(const struct solution *solution, const struct node *input)
{
    const struct graph *graph = solution->graph;
    uint32_t value = input->phi_input.value;
    if (solution_is_constant(solution, value))
        return solution_value(solution, value) ? IS_TRUE : IS_FALSE;
    const struct node *above = graph_node(graph, input->phi_input.predicate);
    for (unsigned i = 0; i < MAX_BRANCHES_ABOVE; i++) {
        if (above->kind == NODE_EDGE && above->edge.condition == value)
            return above->edge.taken_if ? IS_TRUE : IS_FALSE;
        uint32_t idom =
            above->kind == NODE_PHI ? graph->cfg.blocks.at[above->phi.block].idom : NONE;
        if (above->kind != NODE_EDGE && idom == NONE)
            break;
        above = graph_node(graph, idom == NONE ? above->edge.predicate
                                               : graph->cfg.blocks.at[idom].predicate);
    }
    return EITHER;
}

static bool is_listed(const struct node *const *list, unsigned count, const struct node *node)
{
    for (unsigned i = 0; i < count; i++)
        if (list[i] == node)
            return true;
    return false;
}

/* An outer flag is made of inner ones, and of itself in earlier iterations. */
static enum truth truth_of_flag(const struct solution *solution, const struct node *first_input)
{
    const struct node *sources[MAX_SOURCES] = {first_input};
    unsigned count = 1, truth = NEITHER;
    for (unsigned i = 0; i < count && truth != EITHER; i++) {
        const struct node *value = graph_node(solution->graph, sources[i]->phi_input.value);
        bool counts = solution_reaches(solution, sources[i]->phi_input.predicate);
        enum truth own = counts ? truth_of_input(solution, sources[i]) : NEITHER;
        if (own != EITHER || value->kind != NODE_PHI) {
            truth |= own;
            continue;
        }
        FOR_EACH_PHI_INPUT(input, solution->graph, value) {
            if (count == MAX_SOURCES)
                return EITHER;
            if (is_listed(sources, count, input))
                break;
            sources[count++] = input;
        }
    }
    return (enum truth)truth;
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
    bool negated = node_computes(flag, SpvOpLogicalNot);
    if (negated)
        flag = graph_node(graph, flag->operand[0]);
    if (flag->kind != NODE_PHI || flag->phi.block != in->to)
        return NONE;
    const struct node *input = input_on_edge(graph, flag, in);
    enum truth truth = input ? truth_of_flag(solution, input) : EITHER;
    if (truth != IS_TRUE && truth != IS_FALSE)
        return NONE;
    bool value = truth == IS_TRUE;
    return block->first_out + ((value != negated) != first->edge.taken_if);
}
