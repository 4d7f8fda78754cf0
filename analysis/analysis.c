/* The passes, in their order. docs/internals/architecture.md follows a shader through them. */
#include <string.h>

#include "analysis/passes.h"

static analysis_pass *const passes[] = {
    find_assumed_members,
    make_views, /* with their counts and demand */
    trace_resources,
    find_waterfalls,
    find_causes,
    find_image_writes,
    find_merges,
    list_copies,
    find_undefined_derivatives,
    find_needless_gradients,
    find_wide_constants,
    find_footprints,
    find_merged_invariants,
    find_loop_invariants,
    find_branches_in_loops,
    find_limits,
};

/* The budget pays for the walk, its failed attempts and the passes. The cap bounds the memory. */
enum { BUDGET_PER_WORD = 16, BUDGET_PER_ALLOWANCE = 8, BUDGET_AT_MOST = 1 << 27 };

/* False if no operation can be translated. */
static bool run_passes(struct analysis *analysis, struct arena *scratch)
{
    const struct module *module = &analysis->module;
    analysis->budget.left =
        (int64_t)count_min(BUDGET_PER_WORD * (uint64_t)(module->end - module->words) +
                               BUDGET_PER_ALLOWANCE * expansion_allowance(module),
                           BUDGET_AT_MOST);
    if (!graph_build(analysis, scratch))
        return false;
    analysis->sites = ARENA_ARRAY(module->arena, struct findings, analysis->graph.sites.count);
    for (uint32_t s = 0; s < analysis->graph.sites.count; s++)
        analysis->sites[s] = (struct findings){.original = s};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        arena_reset(scratch); /* so that their peaks do not add up */
        passes[i](analysis, scratch);
    }
    return module->problem.kind != PROBLEM_BAD_SPEC;
}

/* False if it runs out of budget. */
static bool attempt(struct analysis *analysis, struct analysis_result *out, struct arena *scratch)
{
    if (setjmp(analysis->budget.on_exhaustion))
        return false;
    if (!run_passes(analysis, scratch))
        return true;
    out->analysis = analysis;
    out->operation_count = analysis->module.sites.count;
    out->site_count = analysis->graph.sites.count;
    out->limited = analysis->is_limited;
    struct workgroup group = workgroup_of(analysis->chosen.graph);
    memcpy(out->workgroup_size, group.size, sizeof group.size);
    return true;
}

/* A module that passes the budget is walked again, with its variables left in memory. */
struct analysis_result analyse(struct arena *arena, struct arena *scratch, const void *bytes,
                               size_t size, const struct analysis_options *options)
{
    struct analysis_result result = {0};
    for (int coarse = 0; coarse < 2; coarse++) {
        arena_reset(arena);
        arena_reset(scratch);
        struct analysis *analysis = ARENA_ZEROED(arena, struct analysis, 1);
        analysis->options = options;
        analysis->graph = (struct graph){&analysis->module, &analysis->nodes, .is_coarse = coarse};
        if (!module_read(&analysis->module, arena, bytes, size) ||
            attempt(analysis, &result, scratch)) {
            result.problem = analysis->module.problem;
            return result;
        }
    }
    result.problem = (struct problem){PROBLEM_TOO_LARGE,
                                      "the module is too intricate: even a coarse analysis passes "
                                      "the limit on its steps"};
    return result;
}
