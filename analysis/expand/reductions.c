#include "analysis/expand/reductions.h"

/* By node, whether an image operation or a branch takes its value, or one that is made from it. */
static const bool *find_steering_nodes(const struct graph *graph, struct arena *scratch)
{
    bool *steers = ARENA_ZEROED(scratch, bool, graph->nodes.count);
    index_vector work = {0};
    for (uint32_t s = 0; s < graph->sites.count; s++)
        VECTOR_PUSH(scratch, work, graph->sites.at[s].inputs);
    for (uint32_t e = 0; e < graph->cfg.edges.count; e++)
        VECTOR_PUSH(scratch, work, graph->cfg.edges.at[e].predicate);
    while (work.count) {
        uint32_t index = work.at[--work.count];
        const struct node *node = graph_node(graph, index);
        for (unsigned i = 0; !steers[index] && i < node_input_count(node); i++)
            VECTOR_PUSH(scratch, work, node->inputs[i]);
        steers[index] = true;
    }
    return steers;
}

struct reduction {
    const struct graph *source;
    uint32_t header, counter, step, test;
};

static bool is_header_phi(const struct reduction *loop, uint32_t index)
{
    const struct node *node = graph_node(loop->source, index);
    return node->kind == NODE_PHI && node->phi.block == loop->header;
}

/* A sum may only be added to. The counter may also be tested, and pick what is loaded. */
static bool may_take(const struct reduction *loop, uint32_t user, uint32_t input)
{
    const struct node *node = graph_node(loop->source, user);
    if (input == loop->counter)
        return user == loop->step || user == loop->test || node->kind == NODE_ACCESS_CHAIN;
    if (is_header_phi(loop, input))
        return node->kind == NODE_EDGE ||
               (node_computes(node, SpvOpFAdd) && user == next_value_of(loop->source, input));
    return input != loop->step;
}

static bool only_adds_up(const struct reduction *loop, uint32_t block)
{
    const struct graph *source = loop->source;
    struct span span = source->spans[block];
    uint32_t call = source->module->blocks.at[block].first_call;
    if (span.begin.site < span.end.site ||
        (call < source->cfg.calls.count && source->cfg.calls.at[call].block == block))
        return false;
    for (uint32_t n = span.begin.node; n < span.end.node; n++)
        for (unsigned i = node_input_count(graph_node(source, n)); i-- > 0;)
            if (!may_take(loop, n, graph_node(source, n)->inputs[i]))
                return false;
    return true;
}

/* NONE if the block branches on anything but the loop's test. */
static uint32_t block_after(const struct reduction *loop, uint32_t block)
{
    const struct cfg *cfg = &loop->source->cfg;
    uint32_t edge = cfg->blocks.at[block].first_out;
    if (cfg->blocks.at[block].end == ENDS_IN_JUMP)
        return cfg->edges.at[edge].to;
    if (cfg->blocks.at[block].end != ENDS_IN_BRANCH ||
        graph_branch_edge(loop->source, edge)->edge.condition != loop->test)
        return NONE;
    return cfg->edges.at[edge + cfg_leaves_loop(cfg, edge, loop->header)].to;
}

static bool has_shape_of_reduction(const struct reduction *loop)
{
    uint32_t block = loop->header;
    do {
        if (loop->source->cfg.blocks.at[block].loop != loop->header || !only_adds_up(loop, block))
            return false;
        block = block_after(loop, block);
    } while (block != loop->header && block != NONE);
    return block == loop->header;
}

/* What each iteration adds to a phi; UNDEFINED_NODE if it is no sum. */
static uint32_t addend_of(const struct graph *source, uint32_t phi)
{
    const struct node *next = graph_node(source, next_value_of(source, phi));
    for (unsigned i = 0; i < 2 && node_computes(next, SpvOpFAdd); i++)
        if (next->operand[i] == phi)
            return next->operand[!i];
    return UNDEFINED_NODE;
}

static bool is_reduction(struct expander *expander, uint32_t header,
                         const struct unroll_candidate *candidate)
{
    const struct graph *source = expander->source;
    struct reduction loop = {source, header, candidate->counter,
                             .test = candidate->tests[candidate->test_count - 1]};
    struct node_list phis = expander->outline.blocks[header].phis;
    for (uint32_t i = 0; i < phis.count; i++)
        if (phis.at[i] != loop.counter &&
            !graph_node(expander->graph, copy_of(expander, addend_of(source, phis.at[i])))->varies)
            return false;
    loop.step = next_value_of(source, loop.counter);
    if (expander->blocks[header].reduction_test != loop.test && !has_shape_of_reduction(&loop))
        return false;
    expander->blocks[header].reduction_test = loop.test;
    if (!expander->steers)
        expander->steers = find_steering_nodes(source, expander->scratch);
    for (uint32_t i = 0; i < phis.count; i++)
        if (phis.at[i] != loop.counter && expander->steers[phis.at[i]])
            return false;
    return true;
}

void skip_to_end_of_reduction(struct expander *expander, uint32_t header,
                              const struct unroll_candidate *candidate)
{
    if (candidate->trips < 2 || candidate->rests_on_spec ||
        !is_reduction(expander, header, candidate))
        return;
    /* A sum of several terms is a value of its own, though 0 + x was folded to x. */
    struct node_list phis = expander->outline.blocks[header].phis;
    for (uint32_t i = 0; i < phis.count; i++) {
        uint32_t *copy = &expander->copy_of[phis.at[i]];
        *copy = phis.at[i] == candidate->counter
                    ? graph_constant(expander->graph, NODE_CONSTANT, candidate->last_value)
                    : dependence_node(expander->graph, &(struct dependence){{*copy}, 1}, SpvOpNop);
    }
}
