/* Makes the copy's functions: one for each root, and one for each function that is still called. */
#include "analysis/expand/expand.h"

#include "analysis/expand/expander.h"
#include "support/count.h"

/* Beyond one copy of everything. Real shaders take under a tenth of it. */
enum { ALLOWANCE_AT_LEAST = 1 << 20, ALLOWANCE_PER_WORD = 32, ALLOWANCE_AT_MOST = 1 << 24 };
/* What failed attempts and the later passes may add to it. */
enum { BUDGET_PER_ALLOWANCE = 12 };

/* Room for this many times the source saves most modules from moving their vectors. */
enum { USUAL_GROWTH = 2 };

/* By source function, the calls that were kept, in order. */
struct call_list {
    uint32_t first, last;
};

bool has_calls_or_loops(const struct graph *graph)
{
    for (uint32_t f = 0; f < graph->functions.count; f++)
        if (graph->cfg.functions.at[f].has_loops)
            return true;
    return graph->calls.count > 0;
}

bool is_reducible(const struct graph *graph)
{
    for (uint32_t f = 0; f < graph->functions.count; f++)
        if (graph->cfg.functions.at[f].irreducible)
            return false;
    return true;
}

static struct graph_function *open_function(struct expander *expander, uint32_t source,
                                            enum root root)
{
    struct graph *graph = expander->graph;
    struct arena *arena = graph->module->arena;
    uint32_t predicate = graph_phis(graph, NODE_PHI, graph->cfg.blocks.count, 1);
    VECTOR_PUSH(arena, graph->cfg.functions,
                (struct cfg_function){.first_block = graph->cfg.blocks.count,
                                      .first_call = graph->calls.count});
    VECTOR_PUSH(arena, graph->functions,
                (struct graph_function){.source = source,
                                        .predicate = predicate,
                                        .last_call = NONE,
                                        .root = root,
                                        .shared = !root});
    open_block(expander, predicate);
    return &graph->functions.at[graph->functions.count - 1];
}

/* Returns whether it can return. */
static bool copy_outermost(struct expander *expander, uint32_t source, uint32_t path)
{
    expander->in_summary =
        expander->graph->functions.at[expander->graph->functions.count - 1].is_summary;
    uint32_t calls = expander->source->cfg.functions.at[source].call_count;
    copy_body(expander, (struct inlined_call){source, path,
                                              ARENA_ZEROED(expander->scratch, uint32_t, calls), 0});
    if (expander->block != NONE)
        expander->graph->cfg.blocks.at[expander->block].end = ENDS_IN_RETURN;
    return expander->block != NONE;
}

static void close_function(struct expander *expander, struct call_list *lists)
{
    struct graph *graph = expander->graph;
    struct cfg_function *function = &graph->cfg.functions.at[graph->functions.count - 1];
    function->block_count = graph->cfg.blocks.count - function->first_block;
    function->call_count = graph->calls.count - function->first_call;
    graph->functions.at[graph->functions.count - 1].end_node = graph->nodes.count;
    for (uint32_t c = function->first_call; c < graph->calls.count; c++) {
        struct call_list *list = &lists[expander->kept_calls.at[c].callee];
        if (list->first == NONE)
            list->first = c;
        else
            expander->kept_calls.at[list->last].next = c;
        list->last = c;
    }
}

static void copy_root(struct expander *expander, uint32_t index)
{
    const struct graph *source = expander->source;
    const struct graph_function *original = &source->functions.at[index];
    struct span nodes = original->interface, effects = original->interface;
    nodes.end.effect = nodes.begin.effect;
    effects.begin.node = effects.end.node;

    graph_add_way_in(expander->graph, open_function(expander, index, original->root)->predicate,
                     UNKNOWN_NODE);
    copy_span(expander, nodes);
    /* The argument from outside came before those of any call. */
    for (uint32_t n = original->first_parameter; n < original->first_output; n++) {
        FOR_EACH_PHI_INPUT(input, source, graph_node(source, n)) {
            set_copy(expander, n, copy_of(expander, input->phi_input.value));
        }
    }
    if (copy_outermost(expander, index, NONE))
        copy_span(expander, effects);
}

static void link_call(struct expander *expander, struct graph_function *callee, uint32_t index)
{
    struct graph *graph = expander->graph;
    struct graph_call *call = &graph->calls.at[index];
    uint32_t predicate = graph->cfg.blocks.at[graph->cfg.calls.at[index].block].predicate;
    graph->cfg.calls.at[index].callee = graph->functions.count - 1;
    call->previous = callee->last_call;
    callee->last_call = index;
    graph_add_way_in(graph, callee->predicate, predicate);
    call->first_argument = graph->nodes.count;
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        graph_add_phi_input(graph, callee->first_parameter + i,
                            graph->lists.at[expander->kept_calls.at[index].first_argument + i],
                            predicate, false);
    for (uint32_t i = 0; i < callee->output_count; i++)
        graph->nodes.at[call->first_result + i].result.output = callee->first_output + i;
}

static void copy_callee(struct expander *expander, uint32_t index, uint32_t first_call)
{
    struct graph *graph = expander->graph;
    const struct graph_function *original = &expander->source->functions.at[index];
    struct graph_function *function = open_function(expander, index, ROOT_NONE);
    function->parameter_count = original->parameter_count;
    function->output_count = original->output_count;
    function->first_parameter =
        graph_phis(graph, NODE_PARAMETER, graph->functions.count - 1, function->parameter_count);
    function->first_output =
        graph_phis(graph, NODE_OUTPUT, graph->functions.count - 1, function->output_count);
    for (uint32_t c = first_call; c != NONE; c = expander->kept_calls.at[c].next)
        link_call(expander, function, c);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        set_copy(expander, original->first_parameter + i, function->first_parameter + i);
    /* One that is only nested too deep to inline still has its one path. */
    const struct kept_call *only = &expander->kept_calls.at[first_call];
    function->is_summary = only->next != NONE ||
                           graph->functions.at[graph->cfg.calls.at[first_call].caller].is_summary;
    graph->has_summaries |= function->is_summary;
    if (!copy_outermost(expander, index, function->is_summary ? NONE : only->path))
        return;
    for (uint32_t i = 0; i < function->output_count; i++)
        graph_add_phi_input(graph, function->first_output + i,
                            copy_of(expander, original->first_output + i), open_predicate(expander),
                            false);
}

static void copy_functions(struct expander *expander)
{
    const struct graph *source = expander->source;
    struct call_list *lists =
        ARENA_ARRAY(expander->scratch, struct call_list, source->functions.count);
    for (uint32_t f = 0; f < source->functions.count; f++)
        lists[f].first = NONE;
    for (uint32_t i = source->functions.count; i-- > 0;) {
        uint32_t f = source->cfg.callees_first[i];
        if (source->functions.at[f].root && source->cfg.functions.at[f].block_count) {
            copy_root(expander, f);
            close_function(expander, lists);
        }
        if (lists[f].first != NONE) {
            copy_callee(expander, f, lists[f].first);
            close_function(expander, lists);
        }
    }
}

static void mark_rolled_loops(struct graph *graph)
{
    struct cfg *cfg = &graph->cfg;
    for (uint32_t i = 0; i < cfg->blocks.count; i++) {
        struct cfg_block *block = &cfg->blocks.at[cfg->order[i]];
        uint32_t loop = block->loop == cfg->order[i] ? block->outer_loop : block->loop;
        block->kept_rolled |= loop != NONE && cfg->blocks.at[loop].kept_rolled;
        graph->has_summaries |= block->kept_rolled;
    }
}

static uint64_t allowance_for(const struct graph *source)
{
    uint64_t words = (uint64_t)(source->module->end - source->module->words);
    uint64_t one_copy = source->nodes.count + (uint64_t)source->cfg.blocks.count * BLOCK_STEPS +
                        (uint64_t)source->sites.count * SITE_STEPS;
    return one_copy + count_min(ALLOWANCE_AT_LEAST + ALLOWANCE_PER_WORD * words, ALLOWANCE_AT_MOST);
}

void graph_expand(struct graph *expanded, const struct solution *solution, struct arena *scratch)
{
    const struct graph *source = solution->graph;
    uint64_t allowance = allowance_for(source);
    source->budget->left += (int64_t)allowance * BUDGET_PER_ALLOWANCE;
    *expanded = (struct graph){.module = source->module,
                               .budget = source->budget,
                               .is_detailed = true,
                               .has_specs = source->has_specs,
                               .has_narrowing = source->has_narrowing,
                               .has_widening = source->has_widening};
    struct expander expander = {
        .source = source,
        .solution = solution,
        .outline = outline_make(solution, allowance, scratch),
        .graph = expanded,
        .scratch = scratch,
        .blocks = ARENA_ZEROED(scratch, struct block_state, source->cfg.blocks.count),
        .allowance = allowance,
        .spent_on_function = ARENA_ZEROED(scratch, uint64_t, source->functions.count)};
    VECTOR_PUSH(scratch, expander.arrivals, (struct arrival){0});
    graph_start(expanded, source->nodes.count * USUAL_GROWTH);
    VECTOR_RESERVE(source->module->arena, expanded->cfg.blocks,
                   (size_t)source->cfg.blocks.count * USUAL_GROWTH);
    VECTOR_RESERVE(source->module->arena, expanded->cfg.edges,
                   (size_t)source->cfg.edges.count * USUAL_GROWTH);
    copy_constants(&expander);
    copy_span(&expander,
              (struct span){.begin.node = FIRST_FREE_NODE, .end.node = source->global_count});
    expanded->global_count = expanded->nodes.count;
    copy_functions(&expander);
    cfg_analyse(&expanded->cfg, source->module->arena, scratch, source->budget);
    mark_rolled_loops(expanded);
}
