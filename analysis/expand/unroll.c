/*
 * Loops. One is unrolled by copying its body until constants rule out the back edge, whatever its
 * counters look like. If that does not happen in time, the copies are taken back.
 */
#include "analysis/expand/reductions.h"

/* When failed attempts have cost this many allowances, only small loops get theirs. */
enum { MOST_WASTE = 2, SMALL_LOOP_STEPS = 1 << 14 };

/* The size of all that an attempt can add to. It never reaches back before the open block. */
struct checkpoint {
    struct position position;
    uint32_t lists, texel_pointers, blocks, edges, calls;
    uint32_t arrivals, returns, values, charges;
    uint64_t spent;
};

static struct checkpoint checkpoint_of(const struct expander *expander)
{
    const struct graph *graph = expander->graph;
    return (struct checkpoint){.position = graph_position(graph),
                               .lists = graph->lists.count,
                               .texel_pointers = graph->texel_pointers.count,
                               .blocks = graph->cfg.blocks.count,
                               .edges = graph->cfg.edges.count,
                               .calls = graph->calls.count,
                               .arrivals = expander->arrivals.count,
                               .returns = expander->frame->returns,
                               .values = expander->values.count,
                               .charges = expander->charges.count,
                               .spent = expander->spent};
}

static void roll_back(struct expander *expander, const struct checkpoint *to)
{
    struct graph *graph = expander->graph;
    graph->nodes.count = to->position.node;
    graph->effects.count = to->position.effect;
    graph->sites.count = to->position.site;
    graph->lists.count = to->lists;
    graph->texel_pointers.count = to->texel_pointers;
    graph->cfg.blocks.count = to->blocks;
    graph->cfg.edges.count = to->edges;
    graph->calls.count = graph->cfg.calls.count = expander->kept_calls.count = to->calls;
    expander->block = to->blocks - 1;
    graph->cfg.blocks.at[expander->block].out_count = 0;

    expander->arrivals.count = to->arrivals;
    expander->frame->returns = to->returns;
    expander->values.count = to->values;
    while (expander->charges.count > to->charges) {
        struct charge charge = expander->charges.at[--expander->charges.count];
        expander->spent_on_function[charge.function] -= charge.steps;
    }
    expander->wasted += expander->spent - to->spent;
    expander->spent = to->spent;
}

static bool is_wasteful(const struct expander *expander)
{
    return expander->wasted > MOST_WASTE * expander->allowance;
}

static bool has_decided_a_test(const struct expander *expander,
                               const struct unroll_candidate *candidate)
{
    for (unsigned i = 0; i < candidate->test_count; i++)
        if (has_known_value(graph_node(expander->graph, copy_of(expander, candidate->tests[i]))))
            return true;
    return false;
}

/* Returns whether the loop came to its end. */
static bool copy_iterations(struct expander *expander, uint32_t header,
                            const struct unroll_candidate *candidate)
{
    const struct cfg_block *ranks = &expander->source->cfg.blocks.at[header];
    const struct block_outline *outline = &expander->outline.blocks[header];
    struct block_state *state = &expander->blocks[header];
    uint64_t before = expander->spent;
    for (struct unrolling *unrolling = state->unrolling;; unrolling->iteration++) {
        expander->iteration = unrolling->iteration;
        copy_blocks(expander, copy_block(expander, header), ranks->last_rank, outline->merge);
        if (!state->arrivals || unrolling->abandoned)
            return !unrolling->abandoned;
        if (unrolling->iteration == MAX_TRIPS || !has_decided_a_test(expander, candidate))
            return false;
        uint64_t steps = expander->spent - before;
        state->too_large =
            !has_room(expander, steps, 0) || (is_wasteful(expander) && steps > SMALL_LOOP_STEPS);
        if (state->too_large)
            return false;
        take_arrivals(expander, &state->arrivals, outline->phis, (struct node_list){0});
        if (unrolling->iteration == 0)
            skip_to_end_of_reduction(expander, header, candidate);
    }
}

/* Other variants have other iterations, so these counters must rule out none of their branches. */
static void specialize_starts(struct expander *expander, struct node_list phis)
{
    for (uint32_t i = 0; i < phis.count; i++) {
        const struct node *start = graph_node(expander->graph, copy_of(expander, phis.at[i]));
        if (start->kind == NODE_CONSTANT)
            expander->copy_of[phis.at[i]] =
                graph_constant(expander->graph, NODE_SPEC, node_constant(start));
    }
}

static bool attempt(struct expander *expander, uint32_t header,
                    const struct unroll_candidate *candidate)
{
    struct block_state *state = &expander->blocks[header],
                       *merge = &expander->blocks[expander->outline.blocks[header].merge];
    struct node_list phis = expander->outline.blocks[header].phis;
    uint32_t first_start = expander->values.count;
    for (uint32_t i = 0; i < phis.count; i++)
        VECTOR_PUSH(expander->scratch, expander->values, copy_of(expander, phis.at[i]));
    struct checkpoint checkpoint = checkpoint_of(expander);

    if (candidate->rests_on_spec)
        specialize_starts(expander, phis);
    struct unrolling unrolling = {0};
    state->unrolling = &unrolling;
    merge->live_outs = candidate->live_outs;
    expander->depth++;
    expander->unrolled_loops++;
    uint32_t outer_iteration = expander->iteration;
    bool ended = copy_iterations(expander, header, candidate);
    expander->iteration = outer_iteration;
    expander->unrolled_loops--;
    expander->depth--;
    state->unrolling = NULL;
    if (!ended || !merge->arrivals)
        merge->live_outs.count = 0;
    if (ended)
        return true;

    roll_back(expander, &checkpoint);
    state->too_large |= is_wasteful(expander);
    state->arrivals = merge->arrivals = 0;
    for (uint32_t i = 0; i < phis.count; i++)
        expander->copy_of[phis.at[i]] = expander->values.at[first_start + i];
    return false;
}

bool try_unrolling(struct expander *expander, uint32_t header)
{
    struct block_state *state = &expander->blocks[header];
    state->too_large |= !has_room(expander, 0, 0) || expander->depth >= MAX_EXPANSION_DEPTH;
    if (state->too_large)
        return false;
    struct unroll_candidate candidate = find_unroll_candidate(expander, header);
    return candidate.test_count && attempt(expander, header, &candidate);
}

void open_rolled_loop(struct expander *expander, uint32_t header)
{
    struct graph *graph = expander->graph;
    struct node_list phis = expander->outline.blocks[header].phis;
    uint32_t entered = open_predicate(expander), edge = add_jump(expander);
    uint32_t predicate = graph_phis(graph, NODE_PHI, graph->cfg.blocks.count, 1 + phis.count);
    uint32_t block = graph->cfg.edges.at[edge].to = open_block(expander, predicate);
    graph->cfg.blocks.at[block].kept_rolled = expander->blocks[header].too_large;
    expander->blocks[header].rolled_copy = block;
    graph_add_way_in(graph, predicate, entered);
    for (uint32_t i = 0; i < phis.count; i++) {
        graph->nodes.at[predicate + 1 + i].varies =
            graph_node(graph, copy_of(expander, phis.at[i]))->varies;
        graph_add_phi_input(graph, predicate + 1 + i, copy_of(expander, phis.at[i]), entered,
                            false);
        expander->copy_of[phis.at[i]] = predicate + 1 + i;
    }
}
