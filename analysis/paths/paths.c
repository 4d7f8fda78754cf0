/* Adds up each block's instances and calls, and walks the functions, callees first. */
#include "analysis/paths.h"

#include "analysis/paths/walk.h"
#include "analysis/program.h"

/* Real shaders take about 3 for each edge. */
enum { FUEL_AT_LEAST = 1 << 20, FUEL_PER_EDGE = 16 };

struct path_search {
    const struct graph *graph;
    struct path_walk walk;
    struct path_cost *in_block;
    struct function_paths *functions;
};

static const struct program *compiled_program(const struct analysis *analysis)
{
    return analysis->expanded ? analysis->expanded : &analysis->written;
}

uint32_t paths_site_count(const struct analysis *analysis)
{
    return compiled_program(analysis)->graph.sites.count;
}

static void add_sites(struct path_search *search, const struct view *view,
                      const struct site_weight *weights)
{
    for (uint32_t s = 0; s < search->graph->sites.count; s++) {
        const struct graph_site *site = &search->graph->sites.at[s];
        struct path_cost *cost = &search->in_block[site->block];
        for (unsigned m = 0; m < PATH_MEASURES && view_uses_site(view, site); m++) {
            cost->shortest[m] += weights[s].of[m];
            cost->longest[m].if_once += weights[s].of[m];
        }
    }
}

static struct path_cost by_any_exit(const struct function_paths *paths)
{
    struct path_cost cost = paths->returning;
    cost_keep_extremes(&cost, &paths->discarding);
    return cost;
}

/* Where in its block it comes is not known, so nothing there is sure to run before it. */
static void add_discard(struct path_search *search, uint32_t block, struct path_cost cost)
{
    const struct path_cost **discard = &search->walk.discards[block];
    struct path_cost *cheapest = ARENA_ARRAY(search->walk.scratch, struct path_cost, 1);
    *cheapest = cost;
    if (*discard)
        cost_keep_shorter(cheapest, *discard);
    *discard = cheapest;
}

/* A wave ends when all its lanes are demoted. */
static void add_demotions(struct path_search *search)
{
    const struct graph *graph = search->graph;
    for (uint32_t e = 0; e < graph->effects.count; e++) {
        const struct effect *effect = &graph->effects.at[e];
        const struct node *value = graph_node(graph, effect->value),
                          *predicate = graph_node(graph, effect->predicate);
        if (value->kind != NODE_OPAQUE || value->op != OP_DEMOTE)
            continue;
        if (predicate->kind == NODE_EDGE)
            add_discard(search, graph->cfg.edges.at[predicate->edge.index].to,
                        (struct path_cost){0});
        else if (predicate->kind == NODE_PHI)
            add_discard(search, predicate->phi.block, (struct path_cost){0});
    }
}

static void add_call(struct path_search *search, const struct cfg_call *call)
{
    const struct function_paths *callee = &search->functions[call->callee];
    struct path_cost cost = by_any_exit(callee);
    if (cost_has_path(&callee->returning))
        memcpy(cost.shortest, callee->returning.shortest, sizeof cost.shortest);
    cost_append(&search->in_block[call->block], &cost);
    if (cost_has_path(&callee->discarding))
        add_discard(search, call->block, callee->discarding);
}

/* Bounds that hold on every path: nothing, and each block as often as it can run. */
static struct function_paths loose_bounds(const struct path_search *search,
                                          const struct cfg_function *function)
{
    struct path_cost all = {0};
    for (uint32_t b = function->first_block; b < function->first_block + function->block_count;
         b++) {
        struct path_cost cost =
            cost_repeated(&search->in_block[b], 0, search->walk.executions->blocks[b].runs.most);
        cost_append(&all, &cost);
    }
    return (struct function_paths){all, all};
}

static void find_function_paths(struct path_search *search, uint32_t index)
{
    const struct cfg *cfg = &search->graph->cfg;
    const struct cfg_function *function = &cfg->functions.at[index];
    struct function_paths *paths = &search->functions[index];
    *paths = (struct function_paths){.discarding = cost_of_no_path()};
    if (!function->block_count || !search->walk.executions->blocks[function->first_block].runs.most)
        return;
    for (uint32_t c = function->first_call; c < function->first_call + function->call_count; c++)
        add_call(search, &cfg->calls.at[c]);
    if (!walk_function(&search->walk, index, paths))
        *paths = loose_bounds(search, function);
}

/* An invocation runs one entry point, and any number of the functions that are passed around. */
static struct path_cost cost_of_roots(const struct path_search *search)
{
    struct path_cost entries = cost_of_no_path(), total = {0};
    for (uint32_t f = 0; f < search->graph->functions.count; f++) {
        struct path_cost cost = by_any_exit(&search->functions[f]);
        if (search->graph->functions.at[f].root == ROOT_INDIRECT) {
            cost = cost_repeated(&cost, 0, COUNT_UNKNOWN);
            cost_append(&total, &cost);
        } else if (search->graph->functions.at[f].root) {
            cost_keep_extremes(&entries, &cost);
        }
    }
    if (cost_has_path(&entries))
        cost_append(&total, &entries);
    return total;
}

static struct path_cost find_in_view(const struct program *program, const struct view *view,
                                     const struct solution *values,
                                     const struct site_weight *weights, struct arena *scratch)
{
    const struct graph *graph = values->graph;
    uint32_t blocks = graph->cfg.blocks.count;
    struct path_search search = {
        .graph = graph,
        .in_block = ARENA_ZEROED(scratch, struct path_cost, blocks),
        .functions = ARENA_ARRAY(scratch, struct function_paths, graph->functions.count)};
    search.walk = (struct path_walk){
        .executions = &view->executions,
        .uniformity = uniformity_start(program, values, MAY_DIFFER_IN_WAVE, scratch),
        .scratch = scratch,
        .in_block = search.in_block,
        .discards = ARENA_ZEROED(scratch, const struct path_cost *, blocks),
        .fuel = FUEL_AT_LEAST + FUEL_PER_EDGE * (int64_t)graph->cfg.edges.count};
    add_sites(&search, view, weights);
    add_demotions(&search);
    for (uint32_t i = 0; i < graph->functions.count; i++)
        find_function_paths(&search, graph->cfg.callees_first[i]);
    return cost_of_roots(&search);
}

struct module_paths paths_find(const struct analysis *analysis, const struct site_weight *weights,
                               struct arena *scratch)
{
    const struct program *program = compiled_program(analysis);
    struct module_paths paths;
    paths.chosen = paths.variant = find_in_view(
        program, &program->chosen, program->chosen.executions.solution, weights, scratch);
    if (program->graph.has_specs)
        paths.variant =
            find_in_view(program, &program->variant, &program->generic.solution, weights, scratch);
    return paths;
}
