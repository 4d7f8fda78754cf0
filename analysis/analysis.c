#include "analysis/expand/expand.h"
#include "analysis/ir/build.h"
#include "analysis/passes.h"

/* Real shaders spend 1 to 3 steps a word. The cap keeps the graph well under 1 GiB. */
enum { BUDGET_AT_LEAST = 1 << 20, BUDGET_PER_WORD = 16, BUDGET_AT_MOST = 24 << 20 };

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

static enum detail detail_of(const struct analysis *analysis)
{
    if (analysis->fallback == FALLBACK_NO_VARIABLES)
        return DETAIL_COARSE;
    return analysis->options->level == LEVEL_EXPANDED && !analysis->fallback ? DETAIL_FULL
                                                                             : DETAIL_USUAL;
}

static bool has_uncopied_operation(const struct program *expanded)
{
    for (uint32_t i = 0; i < expanded->graph.module->sites.count; i++)
        if (expanded->first_copy[i] == expanded->first_copy[i + 1])
            return true;
    return false;
}

/* What the expanded program lacks, the written one tells: how the source nests, and dead code. */
static void analyse_expanded(struct analysis *analysis, struct arena *scratch)
{
    struct program *written = &analysis->written;
    struct program *expanded = analysis->expanded =
        ARENA_ZEROED(analysis->module.arena, struct program, 1);
    expanded->written = written;
    run_control_passes(written, analysis->options, scratch);
    arena_reset(scratch);
    graph_expand(&expanded->graph, &written->generic.solution, scratch);
    run_control_passes(expanded, analysis->options, scratch);
    run_data_passes(expanded, analysis->options, scratch);
    if (has_uncopied_operation(expanded))
        run_resource_passes(written, scratch);
}

static bool run_all(struct analysis *analysis, struct arena *scratch)
{
    struct module *module = &analysis->module;
    struct program *written = &analysis->written;
    struct graph *graph = &written->graph;
    *graph = (struct graph){.module = module, .budget = &analysis->budget};
    if (!check_entry(module, analysis->options) ||
        !cfg_read(&graph->cfg, module, scratch, graph->budget))
        return false;
    arena_reset(scratch);
    graph_build(graph, scratch, analysis->options, detail_of(analysis));
    written->written = written;
    if (!assumptions_resolve(&written->assumed, graph, analysis->options, scratch) ||
        !module->sites.count || module->problem.kind == PROBLEM_BAD_SPEC)
        return false;

    if (graph->is_detailed && !is_reducible(graph))
        analysis->fallback = FALLBACK_UNEXPANDED;
    if (graph->is_detailed && !analysis->fallback && !module->problem.kind &&
        has_calls_or_loops(graph)) {
        analyse_expanded(analysis, scratch);
    } else {
        run_control_passes(written, analysis->options, scratch);
        run_data_passes(written, analysis->options, scratch);
        analysis->expanded = graph->is_detailed ? written : NULL;
    }
    find_branches_around_samples(written, scratch);
    return true;
}

static bool is_limited(const struct analysis *analysis)
{
    const struct program *program = analysis->expanded ? analysis->expanded : &analysis->written;
    bool limited = analysis->fallback;
    for (uint32_t s = 0; !limited && s < program->graph.sites.count; s++)
        limited = site_limit(program, s) != LIMIT_NONE;
    return limited;
}

/* False if it runs out of budget. */
static bool attempt(struct analysis *analysis, struct analysis_result *result, struct arena *arena,
                    struct arena *scratch, const void *bytes, size_t size)
{
    if (setjmp(analysis->budget.on_exhaustion))
        return false;
    analysis->budget.left = (int64_t)count_min(
        BUDGET_AT_LEAST + size / sizeof(uint32_t) * (uint64_t)BUDGET_PER_WORD, BUDGET_AT_MOST);
    if (module_read(&analysis->module, arena, bytes, size) && run_all(analysis, scratch))
        *result =
            (struct analysis_result){analysis, .operation_count = analysis->module.sites.count,
                                     .limited = is_limited(analysis)};
    result->problem = analysis->module.problem;
    return true;
}

struct analysis_result analyse(struct arena *arena, struct arena *scratch, const void *bytes,
                               size_t size, const struct analysis_options *options)
{
    struct analysis_result result = {0};
    for (enum fallback fallback = FALLBACK_NONE; fallback <= FALLBACK_NO_VARIABLES; fallback++) {
        if (fallback == FALLBACK_UNEXPANDED && options->level != LEVEL_EXPANDED)
            continue;
        arena_reset(arena);
        arena_reset(scratch);
        struct analysis *analysis = ARENA_ZEROED(arena, struct analysis, 1);
        analysis->options = options;
        analysis->fallback = fallback;
        if (attempt(analysis, &result, arena, scratch, bytes, size))
            return result;
    }
    result.problem = (struct problem){
        PROBLEM_TOO_LARGE,
        arena_format(arena,
                     "the module is too intricate: even a coarse analysis passes the "
                     "limit of %d steps a word and %d million in all",
                     BUDGET_PER_WORD, BUDGET_AT_MOST / 1000000)};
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
