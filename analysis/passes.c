/* Each pass starts with an empty scratch arena, so that their peaks do not add up. */
#include "analysis/passes.h"

#include "analysis/advice/advice.h"
#include "analysis/atomics.h"
#include "analysis/copies.h"
#include "analysis/ir/build.h"
#include "analysis/repeats.h"
#include "analysis/taint.h"

static struct arena *emptied(struct arena *scratch)
{
    arena_reset(scratch);
    return scratch;
}

/* What the views of a program share. */
struct view_maker {
    const struct graph *graph;
    const uint64_t *const *assumed;
    bool uses_ranges;
    struct arena *scratch;
};

/* The driver does not know the assumed uniforms, so only the counts see them. */
static void count_in_view(const struct view_maker *maker, struct view *view,
                          const struct view *written, struct propagation_options options)
{
    const struct solution *counted = &view->solution;
    if (maker->assumed) {
        struct solution *assumed = ARENA_ARRAY(maker->graph->module->arena, struct solution, 1);
        options.assumed = maker->assumed;
        options.narrower = NULL;
        propagate_constants(assumed, maker->graph, emptied(maker->scratch), options);
        counted = assumed;
    }
    executions_count(&view->executions, counted,
                     (struct counting_options){maker->uses_ranges, &written->solution},
                     emptied(maker->scratch));
}

static bool take_same_edges(const struct solution *a, const struct solution *b)
{
    const struct cfg *cfg = &a->graph->cfg;
    for (uint32_t e = 0; e < cfg->edges.count; e++)
        if (solution_reaches(a, cfg->edges.at[e].predicate) !=
            solution_reaches(b, cfg->edges.at[e].predicate))
            return false;
    return true;
}

static void make_views(struct program *program, enum level level, struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    const struct program *written = program->written;
    struct view *chosen = &program->chosen, *generic = &program->generic;
    struct propagation_options options = {.every_branch = level == LEVEL_LITERAL};
    propagate_constants(&chosen->solution, graph, emptied(scratch), options);
    struct view_maker maker = {graph, assumptions_by_node(&written->assumed, &chosen->solution),
                               level == LEVEL_EXPANDED || written->assumed.all.count, scratch};
    count_in_view(&maker, chosen, &written->chosen, options);
    *generic = program->variant = *chosen;
    if (!graph->has_specs)
        return;

    options.any_spec = true;
    options.narrower = &chosen->solution;
    propagate_constants(&generic->solution, graph, emptied(scratch), options);
    count_in_view(&maker, generic, &written->generic, options);
    if (take_same_edges(&chosen->solution, &generic->solution) &&
        take_same_edges(chosen->executions.solution, generic->executions.solution))
        return;
    propagate_constants(
        &program->variant.solution, graph, emptied(scratch),
        (struct propagation_options){.edges = &generic->solution, .narrower = &chosen->solution});
    count_in_view(&maker, &program->variant, &written->chosen,
                  (struct propagation_options){.edges = generic->executions.solution});
}

static uint8_t stage_traits(const struct module *module, const struct entry_point *entry)
{
    const uint32_t *inst = module->words + entry->word;
    if (inst[1] == SpvExecutionModelFragment)
        return STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    return module_flag(module, inst[2], ID_DERIVATIVES) ? STAGE_WITH_DERIVATIVES
                                                        : STAGE_WITHOUT_DERIVATIVES;
}

/* What no entry point calls is taken to be for any of them; in a library, for a fragment shader. */
static void spread_stages(struct program *program, const struct analysis_options *options,
                          struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    const struct module *module = graph->module;
    uint8_t *of_entry = ARENA_ZEROED(scratch, uint8_t, module->functions.count), any = 0;
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        if (is_selected_entry(module, &module->entry_points.at[i], options))
            of_entry[module->entry_points.at[i].function] |=
                stage_traits(module, &module->entry_points.at[i]);

    uint8_t *stages = program->stages = ARENA_ARRAY(module->arena, uint8_t, graph->functions.count);
    program->called = ARENA_ARRAY(module->arena, bool, graph->functions.count);
    for (uint32_t i = graph->functions.count; i-- > 0;) {
        uint32_t f = graph->cfg.callees_first[i];
        const struct graph_function *function = &graph->functions.at[f];
        program->called[f] = function->root;
        stages[f] = function->root ? of_entry[function->source] : 0;
        for (uint32_t c = function->last_call; c != NONE; c = graph->calls.at[c].previous) {
            const struct cfg_call *call = &graph->cfg.calls.at[c];
            program->called[f] |= program->called[call->caller];
            if (solution_reaches(&program->generic.solution,
                                 graph->cfg.blocks.at[call->block].predicate))
                stages[f] |= stages[call->caller];
        }
        any |= stages[f];
    }
    if (!any || any & STAGE_FRAGMENT)
        any = STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    for (uint32_t f = 0; f < graph->functions.count; f++)
        stages[f] = stages[f] ? stages[f] : any;
}

void run_control_passes(struct program *program, const struct analysis_options *options,
                        struct arena *scratch)
{
    make_views(program, options->level, scratch);
    spread_stages(program, options, emptied(scratch));
    atomics_resolve(&program->graph, &program->variant.solution);
    list_copies(program, emptied(scratch));
}

void find_branches_around_samples(struct program *program, struct arena *scratch)
{
    program->branched_in_loop = find_branches_in_loops(
        &program->variant.solution, &program->variant.executions, emptied(scratch));
}

void run_resource_passes(struct program *program, struct arena *scratch)
{
    const struct view *widest = &program->variant;
    resources_trace(&program->resources, &widest->solution,
                    (const struct executions *[]){&program->chosen.executions, &widest->executions},
                    emptied(scratch));
    program->nonuniform = find_nonuniform_handles(program, emptied(scratch));
}

static const bool *find_what_rests_on_summaries(const struct program *program,
                                                struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    if (!graph->has_summaries)
        return NULL;
    struct taint_search search = taint_start(&program->variant.solution, TAINT_SUMMARY, scratch);
    bool *rests = ARENA_ARRAY(graph->module->arena, bool, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        rests[s] = is_tainted(&search, graph->sites.at[s].inputs);
    return rests;
}

static const struct cause_list *find_causes(const struct program *program, const struct view *view,
                                            struct arena *scratch)
{
    return causes_find(&view->executions, &program->resources, &program->written->graph,
                       emptied(scratch));
}

void run_data_passes(struct program *program, const struct analysis_options *options,
                     struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    run_resource_passes(program, scratch);
    program->causes = find_causes(program, &program->chosen, scratch);
    program->variant_causes =
        graph->has_specs ? find_causes(program, &program->variant, scratch) : NULL;
    if (options->level != LEVEL_LITERAL) {
        program->chosen.demand = demand_find(&program->chosen.solution, emptied(scratch));
        program->generic.demand = graph->has_specs
                                      ? demand_find(&program->generic.solution, emptied(scratch))
                                      : program->chosen.demand;
        program->variant.demand = program->generic.demand;
    }
    if (graph->is_detailed) {
        struct value_numbers numbers = {0};
        program->repeats = find_merges(program, &numbers, emptied(scratch));
        program->advice = advice_find(program, &numbers, scratch);
        program->keeps_wide_constants = find_wide_constants(program, emptied(scratch));
    } else {
        program->repeats = find_duplicates(program, emptied(scratch));
    }
    program->rests_on_summary = find_what_rests_on_summaries(program, emptied(scratch));
}

static bool is_unlisted(const struct resources *resources, struct handle handle)
{
    const struct resource_set *set = &resources->sets.at[handle.set];
    return set->abandoned || set->count > resources->most_listed;
}

enum limit site_limit(const struct program *program, uint32_t site)
{
    const struct graph *graph = &program->graph;
    const struct cfg_block *block = &graph->cfg.blocks.at[graph->sites.at[site].block];
    if (is_unlisted(&program->resources, program->resources.sites[site].image) ||
        is_unlisted(&program->resources, program->resources.sites[site].sampler))
        return LIMIT_RESOURCES;
    if (!program->rests_on_summary)
        return LIMIT_NONE;
    if (graph->functions.at[block->function].is_summary)
        return LIMIT_FUNCTION;
    if (block->kept_rolled)
        return LIMIT_LOOP;
    return program->rests_on_summary[site] ? LIMIT_OPERAND : LIMIT_NONE;
}
