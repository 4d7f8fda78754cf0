#include "analysis/analysis.h"

#include <string.h>

#include "analysis/demand.h"
#include "analysis/duplicates.h"

/* Real shaders spend 1 to 3 steps a word. The cap keeps the graph well under 1 GiB. */
enum { BUDGET_AT_LEAST = 1 << 20, BUDGET_PER_WORD = 16, BUDGET_AT_MOST = 24 << 20 };

static bool is_selected(const struct module *module, const struct entry_point *entry,
                        const char *name)
{
    const char *own = inst_string(module->words + entry->word, 3);
    return !name || (own && !strcmp(own, name));
}

static bool check_entry(struct module *module, const char *name)
{
    enum { MOST_NAMED = 8 };
    const char *others = "";
    for (uint32_t i = 0; name && i < module->entry_points.count; i++) {
        const char *own = inst_string(module->words + module->entry_points.at[i].word, 3);
        if (is_selected(module, &module->entry_points.at[i], name))
            return true;
        if (own && i <= MOST_NAMED)
            others = arena_format(module->arena, "%s%s %.80s", others, *others ? "," : "; it has",
                                  i < MOST_NAMED ? own : "...");
    }
    return !name || module_fail(module, PROBLEM_NO_ENTRY, NULL,
                                "the module has no entry point \"%s\"%s", name, others);
}

static uint8_t stage_traits(const struct module *module, const struct entry_point *entry)
{
    const uint32_t *inst = module->words + entry->word;
    if (inst[1] == SpvExecutionModelFragment)
        return STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    return module_flag(module, inst[2], ID_DERIVATIVES) ? STAGE_WITH_DERIVATIVES
                                                        : STAGE_WITHOUT_DERIVATIVES;
}

static void mark_roots(struct analysis *analysis, const char *name)
{
    const struct module *module = analysis->graph.module;
    struct graph_function *functions = analysis->graph.functions;
    analysis->stages = ARENA_ZEROED(module->arena, uint8_t, module->functions.count);
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const struct entry_point *entry = &module->entry_points.at[i];
        if (is_selected(module, entry, name)) {
            functions[entry->function].root = ROOT_ENTRY;
            analysis->stages[entry->function] |= stage_traits(module, entry);
        }
    }
    for (uint32_t f = 0; !module->entry_points.count && f < module->functions.count; f++)
        if (module_flag(module, module->words[module->functions.at[f].begin + 2], ID_LINKED))
            functions[f].root = ROOT_EXPORT;
}

/* What no entry point calls is taken to be for any of them; in a library, for a fragment shader. */
static void spread_stages(struct analysis *analysis)
{
    const struct graph *graph = &analysis->graph;
    const struct module *module = graph->module;
    uint8_t *stages = analysis->stages, any = 0;
    analysis->called = ARENA_ARRAY(module->arena, bool, module->functions.count);
    for (uint32_t i = module->functions.count; i-- > 0;) {
        uint32_t f = analysis->cfg.callees_first[i];
        analysis->called[f] = graph->functions[f].root;
        for (uint32_t c = graph->functions[f].last_call; c != NONE; c = graph->calls[c].previous) {
            const struct call *call = &module->calls.at[c];
            analysis->called[f] |= analysis->called[call->caller];
            if (solution_reaches(&analysis->generic.solution, graph->block_gates[call->block]))
                stages[f] |= stages[call->caller];
        }
        any |= stages[f];
    }
    if (!any || any & STAGE_FRAGMENT)
        any = STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    for (uint32_t f = 0; f < module->functions.count; f++)
        stages[f] = stages[f] ? stages[f] : any;
}

static void make_view(struct view *view, const struct graph *graph, struct arena *scratch,
                      struct solve_options options, bool find_uses)
{
    arena_reset(scratch);
    solve(&view->solution, graph, scratch, options);
    arena_reset(scratch);
    view->uses = find_uses ? uses_find(&view->solution, scratch) : NULL;
    executions_count(&view->executions, &view->solution, scratch);
}

static bool take_same_edges(const struct solution *a, const struct solution *b)
{
    const struct graph *graph = a->graph;
    for (uint32_t e = 0; e < graph->cfg->edges.count; e++)
        if (solution_reaches(a, graph->edge_gates[e]) != solution_reaches(b, graph->edge_gates[e]))
            return false;
    return true;
}

static void make_views(struct analysis *analysis, struct arena *scratch, bool literal)
{
    const struct graph *graph = &analysis->graph;
    make_view(&analysis->chosen, graph, scratch, (struct solve_options){.every_branch = literal},
              !literal);
    analysis->generic = analysis->variant = analysis->chosen;
    if (!graph->has_specs)
        return;
    make_view(&analysis->generic, graph, scratch,
              (struct solve_options){.any_spec = true, .every_branch = literal}, !literal);
    if (!take_same_edges(&analysis->chosen.solution, &analysis->generic.solution))
        make_view(&analysis->variant, graph, scratch,
                  (struct solve_options){.edges = &analysis->generic.solution}, false);
    analysis->variant.uses = analysis->generic.uses;
}

/* Each pass starts with an empty scratch arena, so that their peaks do not add up. */
static bool run_passes(struct analysis *analysis, struct module *module, struct arena *scratch,
                       const struct analysis_options *options)
{
    struct graph *graph = &analysis->graph;
    const struct view *widest = &analysis->variant;
    if (!cfg_build(&analysis->cfg, module, scratch, &analysis->budget))
        return false;
    *graph = (struct graph){.module = module, .cfg = &analysis->cfg, .budget = &analysis->budget};
    graph_start(graph);
    mark_roots(analysis, options->entry);
    arena_reset(scratch);
    graph_build(graph, scratch,
                (struct build_options){options->specs, options->spec_count, analysis->coarse});
    if (!module->sites.count || module->problem.kind == PROBLEM_BAD_SPEC)
        return false;

    make_views(analysis, scratch, options->literal);
    spread_stages(analysis);
    arena_reset(scratch);
    resources_trace(
        &analysis->resources, &widest->solution,
        (const struct executions *[]){&analysis->chosen.executions, &widest->executions}, scratch);
    arena_reset(scratch);
    divergence_find(&analysis->divergence, &widest->solution, &widest->executions, scratch);
    arena_reset(scratch);
    analysis->originals = duplicates_find(graph, &analysis->resources, scratch);
    return true;
}

bool analyse(struct analysis *analysis, struct module *module, struct arena *arena,
             struct arena *scratch, const void *bytes, size_t size,
             const struct analysis_options *options)
{
    analysis->coarse = false;
    if (setjmp(analysis->budget.on_exhaustion)) {
        if (analysis->coarse) {
            module->problem.kind = PROBLEM_NONE;
            return module_fail(module, PROBLEM_TOO_LARGE, NULL,
                               "the module is too intricate: even a coarse analysis passes the "
                               "limit of %d steps a word and %d million in all",
                               BUDGET_PER_WORD, BUDGET_AT_MOST / 1000000);
        }
        analysis->coarse = true;
    }
    arena_reset(arena);
    arena_reset(scratch);
    analysis->budget.left = (int64_t)count_min(
        BUDGET_AT_LEAST + size / sizeof(uint32_t) * (uint64_t)BUDGET_PER_WORD, BUDGET_AT_MOST);
    return module_read(module, arena, bytes, size) && check_entry(module, options->entry) &&
           run_passes(analysis, module, scratch, options);
}
