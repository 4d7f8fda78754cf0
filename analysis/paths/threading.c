#include "analysis/paths/threading.h"

#include "analysis/counts/conditions.h"

/* Each edge searches the flag's inputs, and the phis and selects behind them. */
enum { MAX_WAYS_IN = 128, MAX_SOURCES = 32 };

/* Its phis are left alone, since an optimizer may just as well make selects of them. */
static bool ends_plain_if(const struct cfg *cfg, const struct cfg_block *block)
{
    const struct cfg_block *above = &cfg->blocks.at[block->idom];
    return block->in_count == 2 && above->end == ENDS_IN_BRANCH && above->loop == block->loop;
}

enum truth { NEITHER, IS_FALSE = 1, IS_TRUE = 2, EITHER = IS_FALSE | IS_TRUE };

/* Of a value that is constant, or that a branch on the way to an edge has tested. */
static enum truth truth_of_input(const struct graph *graph, struct phi_input input)
{
    if (graph_is_constant(graph, input.value))
        return input.value == ZERO_NODE ? IS_FALSE : IS_TRUE;
    struct guards guards = {0};
    guards_add_path(&guards, graph, input.edge, NONE, NONE);
    for (unsigned i = 0; i < guards.count; i++)
        if (guards.at[i].node == input.value)
            return guards.at[i].value ? IS_TRUE : IS_FALSE;
    return EITHER;
}

struct sources {
    struct phi_input at[MAX_SOURCES];
    unsigned count;
};

/* False if there is no room. */
static bool add_source(struct sources *sources, struct phi_input input)
{
    for (unsigned i = 0; i < sources->count; i++)
        if (sources->at[i].value == input.value && sources->at[i].edge == input.edge)
            return true;
    if (sources->count < MAX_SOURCES)
        sources->at[sources->count++] = input;
    return sources->count < MAX_SOURCES;
}

/* An outer flag is made of inner ones, and of itself in earlier iterations. */
static enum truth truth_of_flag(const struct graph *graph, struct phi_input first)
{
    struct sources sources = {{first}, 1};
    unsigned truth = NEITHER;
    for (unsigned i = 0; i < sources.count && truth != EITHER; i++) {
        const struct node *value = graph_node(graph, sources.at[i].value);
        enum truth own = truth_of_input(graph, sources.at[i]);
        if (own != EITHER || (value->kind != NODE_PHI && value->kind != NODE_SELECT)) {
            truth |= own;
        } else if (value->kind == NODE_SELECT) {
            for (unsigned arm = 1; arm < 3; arm++)
                if (!add_source(&sources,
                                (struct phi_input){value->operand[arm], sources.at[i].edge}))
                    return EITHER;
        } else {
            FOR_EACH_PHI_INPUT(input, graph->nodes, value)
                if (!add_source(&sources, *input))
                    return EITHER;
        }
    }
    return (enum truth)truth;
}

uint32_t edge_forced_by(const struct graph *graph, uint32_t edge)
{
    uint32_t to = graph->cfg.edges.at[edge].to;
    const struct cfg_block *block = &graph->cfg.blocks.at[to];
    if (block->end != ENDS_IN_BRANCH || block->loop == to || block->in_count > MAX_WAYS_IN ||
        ends_plain_if(&graph->cfg, block))
        return NONE;
    const struct edge *first = &graph->cfg.edges.at[block->first_out];
    const struct node *flag = graph_node(graph, first->condition);
    if (flag->kind != NODE_PHI || flag->block != to)
        return NONE;
    FOR_EACH_PHI_INPUT(input, graph->nodes, flag) {
        enum truth truth = input->edge == edge ? truth_of_flag(graph, *input) : EITHER;
        if (truth == IS_TRUE || truth == IS_FALSE)
            return block->first_out + ((truth == IS_TRUE) != first->taken_if);
    }
    return NONE;
}
