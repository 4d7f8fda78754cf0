#include "analysis/demand.h"

enum { MAX_COMPARED_CALLS = 16 };

struct slicer {
    const struct solution *solution;
    const struct graph *graph;
    struct arena *scratch;
    uint8_t *uses;
    /* By node, the outputs of its shared function that it feeds: bit n is output n modulo 32. */
    uint32_t *feeds;
    index_vector work;
    uint32_t swept; /* the nodes before this one are still to come, so they need no queueing */
};

typedef void spread(struct slicer *, uint32_t node, uint32_t bits);

static inline void add_use(struct slicer *slicer, uint32_t node, uint32_t use)
{
    uint32_t old = slicer->uses[node];
    slicer->uses[node] = (uint8_t)(old | use);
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
    uint32_t index = node_detail(&graph->nodes.at[result]);
    const struct graph_call *call = &graph->calls[index];
    const struct graph_function *callee = &graph->functions[graph->module->calls.at[index].callee];
    uint32_t output = 1U << (result - call->first_result) % 32;
    budget_spend(graph->budget, callee->parameter_count / 8);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        if (slicer->feeds[callee->first_parameter + i] & output &&
            !solution_is_constant(slicer->solution, callee->first_parameter + i))
            add(slicer, graph->nodes.at[call->first_join + i].in[1], bits);
}

static bool is_shared_parameter(const struct graph *graph, const struct node *node)
{
    return node->kind == NODE_PARAMETER && graph->functions[node_detail(node)].shared;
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
        else if (node->kind != NODE_CELL && !is_shared_parameter(graph, node))
            to_inputs(slicer, index, add_feed, slicer->feeds[index]);
    }
}

static inline void pass_use_on(struct slicer *slicer, uint32_t index)
{
    const struct graph *graph = slicer->graph;
    const struct node *node = &graph->nodes.at[index];
    uint32_t use = slicer->uses[index];
    if (node->kind == NODE_RESULT) {
        to_arguments(slicer, index, add_use, use);
        use = USE_ANY;
    }
    if (node->kind == NODE_CELL)
        use |= USE_BY_EVERY_CALLER;
    /* A cell's joins lie all over the graph, so they are left to the sweep, one by one. */
    if (!node_is_merge(node) || node->kind == NODE_CELL) {
        to_inputs(slicer, index, add_use, use);
        return;
    }
    if (solution_is_constant(slicer->solution, index) ||
        (!(use & USE_BY_EVERY_CALLER) && is_shared_parameter(graph, node)))
        return;
    FOR_EACH_JOIN(join, graph, node) {
        if (solution_reaches(slicer->solution, join->in[2]))
            add_use(slicer, join->in[1], use);
    }
}

/* One sweep from the end, as only merges lead forward. A work list alone would miss the cache. */
static void slice(struct slicer *slicer)
{
    enum { PLAIN_KINDS = 1 << NODE_LANE | 1 << NODE_PART | 1 << NODE_COMPUTE | 1 << NODE_MIX };
    const struct node *nodes = slicer->graph->nodes.at;
    const uint32_t *state = slicer->solution->state;
    uint8_t *uses = slicer->uses;
    for (uint32_t n = slicer->graph->nodes.count; n-- > 0;) {
        const struct node *node = &nodes[n];
        uint8_t use = uses[n];
        if (!use || state[n] >= STATE_FALSE)
            continue;
        /* Most nodes. Their inputs are all still to come, and marking NO_NODE does no harm. */
        if (1U << node->kind & PLAIN_KINDS) {
            uint32_t first = node->in[0], second = node->in[1];
            uint32_t third = node->kind == NODE_LANE ? NO_NODE : node->in[2];
            uses[first] |= use, uses[second] |= use, uses[third] |= use;
            continue;
        }
        slicer->swept = n;
        for (uint32_t next = n;; next = slicer->work.at[--slicer->work.count]) {
            pass_use_on(slicer, next);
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
    if (node->kind == NODE_PHI || node->kind == NODE_SELECT)
        return solution_source(solution, index) != index;
    return node_is_merge(node) || node->kind == NODE_JOIN || node->kind == NODE_RESULT ||
           node->kind == NODE_NONUNIFORM;
}

static void find_widths(struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    for (uint32_t i = 0; i < graph->sinks.count; i++)
        if (solution_reaches(slicer->solution, graph->sinks.at[i].gate))
            add_use(slicer, graph->sinks.at[i].value, USE_AS_IS);
    for (uint32_t n = 0; n < graph->nodes.count; n++)
        if (slicer->uses[n] & USE_ANY && !passes_width(slicer->solution, n))
            to_inputs(slicer, n, add_use,
                      node_narrows_to_half(&graph->nodes.at[n]) ? USE_AS_HALF : USE_AS_IS);
    while (slicer->work.count) {
        uint32_t index = slicer->work.at[--slicer->work.count];
        if (passes_width(slicer->solution, index))
            to_inputs(slicer, index, add_use, slicer->uses[index] & (USE_AS_HALF | USE_AS_IS));
    }
}

/* By function, the shared one that it is part of: itself, or that of its only caller. Or NONE. */
static uint32_t *find_owners(const struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    uint32_t *owners = ARENA_ARRAY(slicer->scratch, uint32_t, graph->module->functions.count);
    for (uint32_t i = graph->module->functions.count; i-- > 0;) {
        uint32_t f = graph->cfg->callees_first[i], call = graph->functions[f].last_call;
        owners[f] = graph->functions[f].shared ? f
                    : call == NONE             ? NONE
                                               : owners[graph->module->calls.at[call].caller];
    }
    return owners;
}

static uint32_t *find_read_outputs(const struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    uint32_t *read = ARENA_ZEROED(slicer->scratch, uint32_t, graph->module->calls.count);
    for (uint32_t c = 0; c < graph->module->calls.count; c++)
        for (uint32_t i = 0; i < graph->functions[graph->module->calls.at[c].callee].output_count;
             i++)
            if (slicer->uses[graph->calls[c].first_result + i] & USE_ANY)
                read[c] |= 1U << i % 32;
    return read;
}

static bool reads_only_part(const struct slicer *slicer, uint32_t site, uint32_t outputs)
{
    uint32_t first = slicer->graph->sites[site].inputs + 1;
    bool reads_some = false, skips_some = false;
    for (uint32_t n = first; n < first + site_lanes(slicer->graph, site); n++) {
        bool read = slicer->uses[n] & USE_BY_EVERY_CALLER || slicer->feeds[n] & outputs;
        reads_some |= read;
        skips_some |= !read && slicer->uses[n] & USE_ANY;
    }
    return reads_some && skips_some;
}

static void compare_callers(struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    const uint32_t *owners = find_owners(slicer), *read = find_read_outputs(slicer);
    for (uint32_t s = 0; s < graph->module->sites.count; s++) {
        uint32_t owner = owners[graph->module->sites.at[s].function];
        uint32_t call = owner == NONE ? NONE : graph->functions[owner].last_call;
        for (unsigned i = 0; call != NONE && i < MAX_COMPARED_CALLS; i++) {
            if (read[call] && reads_only_part(slicer, s, read[call]))
                slicer->uses[graph->sites[s].inputs] |= USE_CALLERS_DIFFER;
            call = graph->calls[call].previous;
        }
    }
}

const uint8_t *uses_find(const struct solution *solution, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    struct slicer slicer = {.solution = solution,
                            .graph = graph,
                            .scratch = scratch,
                            .swept = graph->nodes.count,
                            .uses =
                                ARENA_ZEROED(graph->module->arena, uint8_t, graph->nodes.count)};
    VECTOR_RESERVE(scratch, slicer.work, 128U);
    for (uint32_t i = 0; i < graph->module->functions.count; i++)
        if (graph->functions[graph->cfg->callees_first[i]].shared)
            summarise(&slicer, &graph->functions[graph->cfg->callees_first[i]]);
    for (uint32_t i = 0; i < graph->sinks.count; i++) {
        struct sink sink = graph->sinks.at[i];
        if (!solution_reaches(solution, sink.gate))
            continue;
        add_use(&slicer, sink.value, USE_ANY | USE_BY_EVERY_CALLER);
        /* An output's cell would be swept last, and most of the graph hangs from it. */
        if (graph->nodes.at[sink.value].kind == NODE_CELL)
            pass_use_on(&slicer, sink.value);
    }
    slice(&slicer);
    if (graph->has_narrowing)
        find_widths(&slicer);
    if (slicer.feeds)
        compare_callers(&slicer);
    return slicer.uses;
}
