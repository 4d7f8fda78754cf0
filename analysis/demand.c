#include "analysis/demand.h"

#include "analysis/ir/site.h"

enum { MAX_COMPARED_CALLS = 16 };

struct slicer {
    const struct solution *solution;
    const struct graph *graph;
    struct arena *scratch;
    uint8_t *demand;
    /* By node, the outputs of its shared function that it feeds: bit n is output n modulo 32. */
    uint32_t *feeds;
    const bool *reconverges; /* by block; NULL if every branch condition is an effect */
    index_vector work;
    uint32_t swept; /* the nodes before this one are still to come, so they need no queueing */
};

typedef void spread(struct slicer *, uint32_t node, uint32_t bits);

static inline void add_demand(struct slicer *slicer, uint32_t node, uint32_t use)
{
    uint32_t old = slicer->demand[node];
    slicer->demand[node] = (uint8_t)(old | use);
    if (node >= slicer->swept && use & ~old)
        VECTOR_PUSH(slicer->scratch, slicer->work, node);
}

static inline void add_feed(struct slicer *slicer, uint32_t node, uint32_t outputs)
{
    if (outputs & ~slicer->feeds[node]) {
        slicer->feeds[node] |= outputs;
        VECTOR_PUSH(slicer->scratch, slicer->work, node);
    }
}

static inline void to_inputs(struct slicer *slicer, uint32_t node, spread *add, uint32_t bits)
{
    uint32_t inputs[3];
    for (unsigned i = solution_inputs(slicer->solution, node, inputs); i-- > 0;)
        add(slicer, inputs[i], bits);
}

/* Steps over a call, from one of its results to the arguments that feed it. */
static void to_arguments(struct slicer *slicer, uint32_t result, spread *add, uint32_t bits)
{
    const struct graph *graph = slicer->graph;
    uint32_t index = graph_node(graph, result)->result.call;
    const struct graph_call *call = &graph->calls.at[index];
    const struct graph_function *callee = &graph->functions.at[graph->cfg.calls.at[index].callee];
    uint32_t output = 1U << (result - call->first_result) % 32;
    budget_spend(graph->budget, callee->parameter_count / 8);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        if (slicer->feeds[callee->first_parameter + i] & output &&
            !solution_is_constant(slicer->solution, callee->first_parameter + i))
            add(slicer, graph->nodes.at[call->first_argument + i].phi_input.value, bits);
}

static bool is_shared_parameter(const struct graph *graph, const struct node *node)
{
    return node->kind == NODE_PARAMETER && graph->functions.at[node->phi.function].shared;
}

static void summarise(struct slicer *slicer, const struct graph_function *function)
{
    const struct graph *graph = slicer->graph;
    if (!slicer->feeds)
        slicer->feeds = ARENA_ZEROED(slicer->scratch, uint32_t, graph->nodes.count);
    for (uint32_t i = 0; i < function->output_count; i++)
        add_feed(slicer, function->first_output + i, 1U << i % 32);
    while (slicer->work.count) {
        uint32_t index = slicer->work.at[--slicer->work.count];
        const struct node *node = &graph->nodes.at[index];
        if (node->kind == NODE_RESULT)
            to_arguments(slicer, index, add_feed, slicer->feeds[index]);
        else if (node->kind != NODE_GLOBAL && !is_shared_parameter(graph, node))
            to_inputs(slicer, index, add_feed, slicer->feeds[index]);
    }
}

static inline void demand_control(struct slicer *slicer, uint32_t predicate)
{
    if (slicer->reconverges)
        add_demand(slicer, predicate, DEMAND_CONTROL);
}

/* A branch matters only until its ways have come together again. */
static void pass_control_on(struct slicer *slicer, const struct node *predicate)
{
    const struct cfg *cfg = &slicer->graph->cfg;
    if (predicate->kind == NODE_EDGE) {
        add_demand(slicer, predicate->edge.condition, DEMAND_ANY | DEMAND_BY_EVERY_CALLER);
        demand_control(slicer, predicate->edge.predicate);
    } else if (predicate->kind == NODE_PHI && slicer->reconverges[predicate->phi.block]) {
        demand_control(slicer, cfg->blocks.at[cfg->blocks.at[predicate->phi.block].idom].predicate);
    } else if (predicate->kind == NODE_PHI) {
        FOR_EACH_PHI_INPUT(input, slicer->graph, predicate) {
            if (solution_reaches(slicer->solution, input->phi_input.predicate))
                demand_control(slicer, input->phi_input.predicate);
        }
    }
}

static inline void pass_demand_on(struct slicer *slicer, uint32_t index)
{
    const struct graph *graph = slicer->graph;
    const struct node *node = &graph->nodes.at[index];
    uint32_t use = slicer->demand[index];
    if (use & DEMAND_CONTROL) {
        pass_control_on(slicer, node);
        return;
    }
    if (node->kind == NODE_RESULT) {
        to_arguments(slicer, index, add_demand, use);
        use = DEMAND_ANY;
    }
    if (node->kind == NODE_GLOBAL)
        use |= DEMAND_BY_EVERY_CALLER;
    /* A global's inputs lie all over the graph, so they are left to the sweep, one by one. */
    if (!node_is_phi(node) || node->kind == NODE_GLOBAL) {
        to_inputs(slicer, index, add_demand, use);
        return;
    }
    if (solution_is_constant(slicer->solution, index) ||
        (!(use & DEMAND_BY_EVERY_CALLER) && is_shared_parameter(graph, node)))
        return;
    FOR_EACH_PHI_INPUT(input, graph, node) {
        if (!solution_reaches(slicer->solution, input->phi_input.predicate))
            continue;
        add_demand(slicer, input->phi_input.value, use);
        demand_control(slicer, input->phi_input.predicate);
    }
}

/* With two operands, an identity drops only a constant, or makes the result one. */
static inline bool may_ignore_operand(const uint32_t *state, const struct node *node)
{
    const uint32_t *operand = node->operand;
    return operand[2] && node->kind != NODE_OPAQUE &&
           (state[operand[0]] | state[operand[1]] | state[operand[2]]) >= STATE_FALSE;
}

/* One sweep from the end, as only phis lead forward. A work list alone would miss the cache. */
static void slice(struct slicer *slicer)
{
    enum {
        PLAIN_KINDS =
            1 << NODE_ACCESS_CHAIN | 1 << NODE_COMPUTE | 1 << NODE_OPAQUE | 1 << NODE_SELECT
    };
    const struct node *nodes = slicer->graph->nodes.at;
    const uint32_t *state = slicer->solution->state;
    uint8_t *demand = slicer->demand;
    for (uint32_t n = slicer->graph->nodes.count; n-- > 0;) {
        const struct node *node = &nodes[n];
        uint8_t use = demand[n];
        if (!use || state[n] >= STATE_FALSE)
            continue;
        /* Most nodes. Their inputs are all still to come, and marking NO_NODE does no harm. */
        if (node->kind == NODE_COMPONENT) {
            demand[node->component.source] |= use;
            continue;
        }
        if (1U << node->kind & PLAIN_KINDS && !may_ignore_operand(state, node)) {
            for (unsigned i = 0; i < 3; i++)
                demand[node->inputs[i]] |= use;
            continue;
        }
        slicer->swept = n;
        for (uint32_t next = n;; next = slicer->work.at[--slicer->work.count]) {
            pass_demand_on(slicer, next);
            if (!slicer->work.count)
                break;
        }
    }
    slicer->swept = 0;
}

/* Whether a use of the node as f16 is as good as such a use of its inputs. */
static bool passes_width(const struct solution *solution, uint32_t index)
{
    const struct node *node = &solution->graph->nodes.at[index];
    if (node->kind == NODE_PHI || node->kind == NODE_SELECT || node->simplifies)
        return solution_source(solution, index) != index;
    return node_is_phi(node) || node->kind == NODE_PHI_INPUT || node->kind == NODE_RESULT ||
           node->kind == NODE_NONUNIFORM;
}

static void find_widths(struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    for (uint32_t i = 0; i < graph->effects.count; i++)
        if (solution_reaches(slicer->solution, graph->effects.at[i].predicate))
            add_demand(slicer, graph->effects.at[i].value, DEMAND_AS_IS);
    for (uint32_t n = 0; n < graph->nodes.count; n++)
        if (slicer->demand[n] & DEMAND_ANY && !passes_width(slicer->solution, n))
            to_inputs(slicer, n, add_demand,
                      node_narrows_to_half(&graph->nodes.at[n]) ? DEMAND_AS_HALF : DEMAND_AS_IS);
    while (slicer->work.count) {
        uint32_t index = slicer->work.at[--slicer->work.count];
        if (passes_width(slicer->solution, index))
            to_inputs(slicer, index, add_demand,
                      slicer->demand[index] & (DEMAND_AS_HALF | DEMAND_AS_IS));
    }
}

/* By function, the shared one that it is part of: itself, or that of its only caller. Or NONE. */
static uint32_t *find_owners(const struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    uint32_t *owners = ARENA_ARRAY(slicer->scratch, uint32_t, graph->functions.count);
    for (uint32_t i = graph->functions.count; i-- > 0;) {
        uint32_t f = graph->cfg.callees_first[i], call = graph->functions.at[f].last_call;
        owners[f] = graph->functions.at[f].shared ? f
                    : call == NONE                ? NONE
                                                  : owners[graph->cfg.calls.at[call].caller];
    }
    return owners;
}

static uint32_t *find_read_outputs(const struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    uint32_t *read = ARENA_ZEROED(slicer->scratch, uint32_t, graph->cfg.calls.count);
    for (uint32_t c = 0; c < graph->cfg.calls.count; c++)
        for (uint32_t i = 0; i < graph->functions.at[graph->cfg.calls.at[c].callee].output_count;
             i++)
            if (slicer->demand[graph->calls.at[c].first_result + i] & DEMAND_ANY)
                read[c] |= 1U << i % 32;
    return read;
}

static bool reads_only_part(const struct slicer *slicer, uint32_t site, uint32_t outputs)
{
    uint32_t first = site_result(&slicer->graph->sites.at[site], 0);
    bool reads_some = false, skips_some = false;
    for (uint32_t n = first; n < first + slicer->graph->sites.at[site].result_count; n++) {
        bool read = slicer->demand[n] & DEMAND_BY_EVERY_CALLER || slicer->feeds[n] & outputs;
        reads_some |= read;
        skips_some |= !read && slicer->demand[n] & DEMAND_ANY;
    }
    return reads_some && skips_some;
}

static void compare_callers(struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    const uint32_t *owners = find_owners(slicer), *read = find_read_outputs(slicer);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        uint32_t owner = owners[site_function(graph, &graph->sites.at[s])];
        uint32_t call = owner == NONE ? NONE : graph->functions.at[owner].last_call;
        for (unsigned i = 0; call != NONE && i < MAX_COMPARED_CALLS; i++) {
            if (read[call] && reads_only_part(slicer, s, read[call]))
                slicer->demand[graph->sites.at[s].inputs] |= DEMAND_CALLERS_DIFFER;
            call = graph->calls.at[call].previous;
        }
    }
}

/* Whether a loop ends, and whether the invocation does, always matters. */
static void demand_endings(struct slicer *slicer)
{
    const struct cfg *cfg = &slicer->graph->cfg;
    for (uint32_t b = 0; slicer->reconverges && b < cfg->blocks.count; b++) {
        const struct cfg_block *block = &cfg->blocks.at[b];
        bool may_repeat = block->loop == b || cfg->functions.at[block->function].irreducible;
        if ((may_repeat || block->end > ENDS_IN_RETURN) &&
            solution_reaches(slicer->solution, block->predicate))
            demand_control(slicer, block->predicate);
    }
}

const uint8_t *demand_find(const struct solution *solution, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    struct slicer slicer = {.solution = solution,
                            .graph = graph,
                            .scratch = scratch,
                            .swept = graph->nodes.count,
                            .demand =
                                ARENA_ZEROED(graph->module->arena, uint8_t, graph->nodes.count)};
    VECTOR_RESERVE(scratch, slicer.work, 128U);
    if (graph->is_detailed && graph->cfg.edges.count)
        slicer.reconverges = cfg_find_reconvergence(&graph->cfg, scratch);
    for (uint32_t i = 0; i < graph->functions.count; i++)
        if (graph->functions.at[graph->cfg.callees_first[i]].shared)
            summarise(&slicer, &graph->functions.at[graph->cfg.callees_first[i]]);
    for (uint32_t i = 0; i < graph->effects.count; i++) {
        struct effect effect = graph->effects.at[i];
        if (!solution_reaches(solution, effect.predicate))
            continue;
        add_demand(&slicer, effect.value, DEMAND_ANY | DEMAND_BY_EVERY_CALLER);
        demand_control(&slicer, effect.predicate);
        /* An output's phi would be swept last, and most of the graph hangs from it. */
        if (node_is_phi(graph_node(graph, effect.value)))
            pass_demand_on(&slicer, effect.value);
    }
    demand_endings(&slicer);
    slice(&slicer);
    if (graph->has_narrowing)
        find_widths(&slicer);
    if (slicer.feeds)
        compare_callers(&slicer);
    return slicer.demand;
}
