/* The passes, in their order. docs/internals/architecture.md follows a shader through them. */
#include <string.h>

#include "analysis/advice/advice.h"
#include "analysis/counts/built_ins.h"
#include "analysis/facts/parts.h"
#include "analysis/graph/specialize.h"
#include "analysis/images/merges.h"
#include "analysis/walk/walk.h"

/* The budget pays for the walk, its failed attempts and the passes. The cap bounds the memory. */
enum { BUDGET_PER_WORD = 16, BUDGET_PER_ALLOWANCE = 8, BUDGET_AT_MOST = 1 << 27 };

static bool check_entry(struct module *module, const struct analysis_options *options)
{
    enum { MOST_NAMED = 8 };
    const char *others = "";
    for (uint32_t i = 0; options->entry && i < module->entry_points.count; i++) {
        const char *own = inst_string(module->words + module->entry_points.at[i].word, 3);
        if (is_selected_entry(module, &module->entry_points.at[i], options))
            return true;
        if (own && i <= MOST_NAMED)
            others = arena_format(module->arena, "%s%s %.80s", others, *others ? "," : "; it has",
                                  i < MOST_NAMED ? own : "...");
    }
    return !options->entry ||
           module_fail(module, PROBLEM_NO_ENTRY, NULL, "the module has no entry point \"%s\"%s",
                       options->entry, others);
}

/* Each pass starts with an empty scratch arena, so that their peaks do not add up. */
static struct arena *emptied(struct arena *scratch)
{
    arena_reset(scratch);
    return scratch;
}

/* Not counting the exits of an unrolled loop, which has the chosen count in every variant. */
static bool rules_out_edge(const struct graph *chosen, const struct graph *generic)
{
    const struct edge *edges = chosen->cfg.edges.at;
    for (uint32_t e = 0; e < chosen->cfg.edges.count; e++)
        if (edges[e].to != generic->cfg.edges.at[e].to && !edges[e].shortens_loop)
            return true;
    return false;
}

static bool has_empty_loop(const struct executions *executions)
{
    for (uint32_t b = 0; b < executions->graph->cfg.blocks.count; b++)
        if (cfg_heads_loop(&executions->graph->cfg, b) && !executions->loops[b].most)
            return true;
    return false;
}

/* The driver does not know the assumed uniforms, so only the counts see them. */
static struct view make_view(const struct graph *graph, struct specialization how,
                             const struct view *edges_of, struct arena *scratch)
{
    const struct assumed_members *assumed = how.assumed;
    how.assumed = NULL;
    how.edges_of = edges_of ? edges_of->graph : NULL;
    struct view view = {.graph = how.applies_specs ? graph_specialize(graph, how, emptied(scratch))
                                                   : graph};
    how.assumed = assumed;
    how.edges_of = edges_of ? edges_of->executions.graph : NULL;
    const struct graph *counted =
        assumed ? graph_specialize(graph, how, emptied(scratch)) : view.graph;
    view.executions = executions_count(counted, edges_of != NULL, emptied(scratch));
    view.demand = edges_of ? edges_of->demand
                           : demand_find(view.graph, NULL, graph->module->arena, emptied(scratch));
    return view;
}

static void make_views(struct analysis *analysis, const struct assumed_members *assumed,
                       struct arena *scratch)
{
    struct specialization how = {.assumed = assumed->all.count ? assumed : NULL};
    analysis->generic = make_view(&analysis->graph, how, NULL, scratch);
    analysis->chosen = analysis->variant = analysis->generic;
    if (!analysis->module.has_specs)
        return;
    how.applies_specs = true;
    analysis->chosen = analysis->variant = make_view(&analysis->graph, how, NULL, scratch);
    analysis->variant.demand = analysis->generic.demand;
    /* If the chosen values skip nothing, their view serves for the other variants too. */
    if (rules_out_edge(analysis->chosen.graph, analysis->generic.graph) ||
        rules_out_edge(analysis->chosen.executions.graph, analysis->generic.executions.graph) ||
        has_empty_loop(&analysis->chosen.executions))
        analysis->variant = make_view(&analysis->graph, how, &analysis->generic, scratch);
}

/* The pipeline. False if no operation can be translated. */
static bool run_passes(struct analysis *analysis, const struct analysis_options *options,
                       struct arena *scratch)
{
    struct module *module = &analysis->module;
    struct view *chosen = &analysis->chosen, *variant = &analysis->variant;
    struct assumed_members assumed;
    if (!check_entry(module, options) ||
        !graph_build(&analysis->graph, options, &analysis->budget, scratch) ||
        !assumptions_resolve(&assumed, &analysis->graph, options, emptied(scratch)) ||
        module->problem.kind == PROBLEM_BAD_SPEC)
        return false;
    make_views(analysis, &assumed, scratch);
    analysis->resources = resources_trace(variant->graph, emptied(scratch));
    analysis->lanes = find_waterfalls(variant->graph, &analysis->resources, emptied(scratch));
    chosen->causes = causes_find(&chosen->executions, &analysis->resources, emptied(scratch));
    if (module->has_specs)
        variant->causes = causes_find(&variant->executions, &analysis->resources, emptied(scratch));
    analysis->repeats = find_merges(analysis, emptied(scratch));
    list_copies(analysis, emptied(scratch));
    advice_find(analysis, emptied(scratch));
    analysis->limits = find_limits(analysis, emptied(scratch));
    return true;
}

static int64_t budget_for(const struct module *module)
{
    uint64_t words = (uint64_t)(module->end - module->words);
    return (int64_t)count_min(BUDGET_PER_WORD * words +
                                  BUDGET_PER_ALLOWANCE * expansion_allowance(module),
                              BUDGET_AT_MOST);
}

/* False if it runs out of budget. */
static bool attempt(struct analysis *analysis, const struct analysis_options *options,
                    struct analysis_result *result, struct arena *scratch)
{
    if (setjmp(analysis->budget.on_exhaustion))
        return false;
    analysis->budget.left = budget_for(&analysis->module);
    if (!run_passes(analysis, options, scratch))
        return true;
    *result = (struct analysis_result){analysis, .operation_count = analysis->module.sites.count,
                                       .limited = analysis->limits != NULL};
    struct workgroup workgroup = workgroup_of(analysis->chosen.graph);
    memcpy(result->workgroup_size, workgroup.size, sizeof workgroup.size);
    return true;
}

/* A module that passes the budget is walked again, with its variables left in memory. */
struct analysis_result analyse(struct arena *arena, struct arena *scratch, const void *bytes,
                               size_t size, const struct analysis_options *options)
{
    struct analysis_result result = {0};
    for (int is_coarse = 0; is_coarse < 2; is_coarse++) {
        arena_reset(arena);
        struct analysis *analysis = ARENA_ZEROED(arena, struct analysis, 1);
        analysis->graph = (struct graph){.module = &analysis->module, .is_coarse = is_coarse};
        if (!module_read(&analysis->module, arena, bytes, size) ||
            attempt(analysis, options, &result, emptied(scratch))) {
            result.problem = analysis->module.problem;
            return result;
        }
    }
    result.problem = (struct problem){PROBLEM_TOO_LARGE,
                                      "the module is too intricate: even a coarse analysis passes "
                                      "the limit on its steps"};
    return result;
}

bool analysis_source(struct analysis *analysis, size_t index, struct arena *arena,
                     struct source_text *source)
{
    const struct module *module = &analysis->module;
    uint32_t file = sources_file(&analysis->sources, module, index);
    if (!file)
        return false;
    source->file = source_string(module, file);
    source->line_count = sources_line_count(&analysis->sources, module, file);
    source->lines = ARENA_ARRAY(arena, const char *, source->line_count);
    for (uint32_t i = 0; i < source->line_count; i++)
        source->lines[i] = sources_line(&analysis->sources, module, file, i + 1);
    return true;
}

void analysis_recover(struct analysis *analysis)
{
    analysis->sources = (struct sources){0};
}
