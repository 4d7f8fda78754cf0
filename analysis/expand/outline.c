#include "analysis/expand/outline.h"

#include "support/count.h"

struct indexer {
    struct outline outline;
    const struct solution *solution;
    const struct graph *graph;
    struct arena *scratch;
    uint32_t **arguments; /* by predicate, the list that its phi inputs go in */
};

static bool is_listed_phi(const struct indexer *indexer, uint32_t index)
{
    const struct node *node = graph_node(indexer->graph, index);
    return node->kind == NODE_PHI && !solution_is_constant(indexer->solution, index) &&
           index != indexer->graph->cfg.blocks.at[node->phi.block].predicate;
}

static void list_phis(const struct indexer *indexer)
{
    const struct graph *graph = indexer->graph;
    struct block_outline *blocks = indexer->outline.blocks;
    index_vector phis = {0};
    for (uint32_t n = graph->global_count; n < graph->nodes.count; n++)
        if (is_listed_phi(indexer, n)) {
            VECTOR_PUSH(indexer->scratch, phis, n);
            blocks[graph_node(graph, n)->phi.block].phis.count++;
        }
    for (uint32_t i = 0; i < phis.count; i++) {
        struct node_list *list = &blocks[graph_node(graph, phis.at[i])->phi.block].phis;
        if (!list->at)
            *list = (struct node_list){ARENA_ARRAY(indexer->scratch, uint32_t, list->count), 0};
        list->at[list->count++] = phis.at[i];
    }
}

static const uint32_t *open_arguments(const struct indexer *indexer, uint32_t predicate,
                                      uint32_t count)
{
    budget_spend(indexer->graph->budget, count);
    uint32_t *list = indexer->arguments[predicate] = ARENA_ARRAY(indexer->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        list[i] = UNDEFINED_NODE;
    return list;
}

/* No two edges into a block have the same predicate, nor two blocks that return. */
static void fill_arguments(const struct indexer *indexer, struct node_list phis)
{
    for (uint32_t i = 0; i < phis.count; i++) {
        FOR_EACH_PHI_INPUT(input, indexer->graph, graph_node(indexer->graph, phis.at[i])) {
            if (solution_reaches(indexer->solution, input->phi_input.predicate))
                indexer->arguments[input->phi_input.predicate][i] = input->phi_input.value;
        }
    }
}

static void index_edges_into(const struct indexer *indexer, uint32_t block)
{
    const struct cfg *cfg = &indexer->graph->cfg;
    struct node_list phis = indexer->outline.blocks[block].phis;
    if (!phis.count)
        return;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        indexer->outline.passed[e] =
            open_arguments(indexer, cfg->edges.at[e].predicate, phis.count);
    }
    fill_arguments(indexer, phis);
}

static void index_returns(const struct indexer *indexer, uint32_t index)
{
    const struct graph *graph = indexer->graph;
    const struct graph_function *function = &graph->functions.at[index];
    const struct cfg_function *blocks = &graph->cfg.functions.at[index];
    struct node_list *outputs = &indexer->outline.functions[index].outputs;
    outputs->at = ARENA_ARRAY(indexer->scratch, uint32_t, function->output_count);
    for (uint32_t n = function->first_output; n < function->first_output + function->output_count;
         n++)
        if (!solution_is_constant(indexer->solution, n))
            outputs->at[outputs->count++] = n;
    for (uint32_t b = blocks->first_block; b < blocks->first_block + blocks->block_count; b++) {
        const struct cfg_block *block = &graph->cfg.blocks.at[b];
        if (block->end == ENDS_IN_RETURN || block->end == ENDS_STAGE)
            indexer->outline.blocks[b].returned =
                open_arguments(indexer, block->predicate, outputs->count);
    }
    fill_arguments(indexer, *outputs);
}

/* An OpLoopMerge is the last instruction before its header's terminator. */
static uint32_t declared_merge(const struct module *module, uint32_t header)
{
    const struct block *block = &module->blocks.at[header];
    uint32_t merge = NONE;
    FOR_EACH_INST(inst, module->words + block->begin, module->words + block->terminator) {
        if (inst_op(inst) == SpvOpLoopMerge)
            merge = module_link(module, inst[1], SpvOpLabel);
    }
    return merge;
}

static void pair_merges(const struct indexer *indexer)
{
    const struct cfg *cfg = &indexer->graph->cfg;
    struct block_outline *blocks = indexer->outline.blocks;
    for (uint32_t b = 0; b < cfg->blocks.count; b++)
        blocks[b].merge = blocks[b].merge_of = NONE;
    for (uint32_t b = 0; b < cfg->blocks.count; b++) {
        uint32_t merge =
            cfg->blocks.at[b].loop == b ? declared_merge(indexer->graph->module, b) : NONE;
        blocks[b].merge = merge;
        if (merge != NONE)
            blocks[merge].merge_of = blocks[merge].merge_of == NONE ? b : merge;
    }
}

static uint32_t continuation_of(const struct indexer *indexer, uint32_t block)
{
    const struct cfg *cfg = &indexer->graph->cfg;
    if (cfg->blocks.at[block].end != ENDS_IN_JUMP)
        return NONE;
    uint32_t to = cfg->edges.at[cfg->blocks.at[block].first_out].to;
    const struct block_outline *target = &indexer->outline.blocks[to];
    return cfg->blocks.at[to].in_count == 1 && !target->phis.count && target->merge_of == NONE
               ? to
               : NONE;
}

static void list_exits(const struct indexer *indexer)
{
    const struct cfg *cfg = &indexer->graph->cfg;
    for (uint32_t e = cfg->edges.count; e-- > 0;) {
        uint32_t loop = cfg->blocks.at[cfg->edges.at[e].from].loop;
        if (loop != NONE && cfg_leaves_loop(cfg, e, loop)) {
            indexer->outline.next_exit[e] = indexer->outline.blocks[loop].first_exit;
            indexer->outline.blocks[loop].first_exit = e + 1;
        }
    }
}

static uint64_t own_steps(const struct graph *graph, uint32_t index)
{
    const struct graph_function *function = &graph->functions.at[index];
    const struct cfg_function *blocks = &graph->cfg.functions.at[index];
    if (!blocks->block_count)
        return 0;
    uint32_t last = graph->cfg.order[blocks->first_block + blocks->block_count - 1];
    uint64_t sites = graph->spans[last].end.site - function->interface.begin.site;
    return function->end_node - function->predicate + (uint64_t)blocks->block_count * BLOCK_STEPS +
           sites * SITE_STEPS;
}

/*
 * A function that calls too large ones twice or more is the next level of a tree of calls. Inlining
 * it would only multiply those calls.
 */
static void weigh_functions(const struct indexer *indexer, uint64_t allowance)
{
    const struct cfg *cfg = &indexer->graph->cfg;
    struct function_outline *functions = indexer->outline.functions;
    uint64_t *large_calls = ARENA_ZEROED(indexer->scratch, uint64_t, cfg->functions.count);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        uint32_t f = cfg->callees_first[i];
        const struct cfg_function *function = &cfg->functions.at[f];
        uint64_t steps = own_steps(indexer->graph, f);
        for (uint32_t c = function->first_call; c < function->first_call + function->call_count;
             c++) {
            uint32_t callee = cfg->calls.at[c].callee;
            if (!solution_reaches(indexer->solution,
                                  cfg->blocks.at[cfg->calls.at[c].block].predicate))
                continue;
            steps = count_add(steps, functions[callee].too_large ? 0 : functions[callee].steps);
            large_calls[f] =
                count_add(large_calls[f], functions[callee].too_large ? 1 : large_calls[callee]);
        }
        functions[f].steps = steps;
        functions[f].too_large =
            function->caller_count > 1 &&
            (large_calls[f] > 1 || count_multiply(steps, function->caller_count) > allowance / 2);
    }
}

struct outline outline_make(const struct solution *solution, uint64_t allowance,
                            struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct cfg *cfg = &graph->cfg;
    struct indexer indexer = {
        {ARENA_ZEROED(scratch, struct block_outline, cfg->blocks.count),
         ARENA_ARRAY(scratch, const uint32_t *, cfg->edges.count),
         ARENA_ARRAY(scratch, uint32_t, cfg->edges.count),
         ARENA_ZEROED(scratch, struct function_outline, cfg->functions.count)},
        solution,
        graph,
        scratch,
        ARENA_ARRAY(scratch, uint32_t *, graph->nodes.count)};
    list_phis(&indexer);
    for (uint32_t b = 0; b < cfg->blocks.count; b++)
        index_edges_into(&indexer, b);
    for (uint32_t f = 0; f < cfg->functions.count; f++)
        index_returns(&indexer, f);
    pair_merges(&indexer);
    for (uint32_t b = 0; b < cfg->blocks.count; b++)
        indexer.outline.blocks[b].goes_on_in = continuation_of(&indexer, b);
    list_exits(&indexer);
    weigh_functions(&indexer, allowance);
    return indexer.outline;
}
