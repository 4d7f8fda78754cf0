/* Walks each root in turn, and starts again if a walk has found out something that it assumed. */
#include "analysis/walk/walker.h"
#include "support/count.h"

/* Beyond one copy of everything. Real shaders take under a tenth of it. */
enum { ALLOWANCE_AT_LEAST = 1 << 20, ALLOWANCE_PER_WORD = 32, ALLOWANCE_AT_MOST = 1 << 24 };

/* A coarse walk tells apart no more than the components of a sparse texel. */
enum { COARSE_COMPONENTS = 6 };

uint64_t expansion_allowance(const struct module *module)
{
    uint64_t words = (uint64_t)(module->end - module->words);
    return words + (uint64_t)module->sites.count * SITE_STEPS +
           count_min(ALLOWANCE_AT_LEAST + ALLOWANCE_PER_WORD * words, ALLOWANCE_AT_MOST);
}

bool is_selected_entry(const struct module *module, const struct entry_point *entry,
                       const struct analysis_options *options)
{
    const char *name = inst_string(module->words + entry->word, 3);
    return !options->entry || (name && !strcmp(name, options->entry));
}

static unsigned stage_traits(const struct module *module, const struct entry_point *entry)
{
    const uint32_t *inst = module->words + entry->word;
    if (inst[1] == SpvExecutionModelFragment)
        return STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    return module_flag(module, inst[2], ID_DERIVATIVES) ? STAGE_WITH_DERIVATIVES
                                                        : STAGE_WITHOUT_DERIVATIVES;
}

/* Returns by function the traits of the stages that start in it. */
static const uint8_t *find_entries(struct graph *graph, struct outline *outline,
                                   const struct analysis_options *options)
{
    const struct module *module = graph->module;
    uint8_t *stages = ARENA_ZEROED(outline->arena, uint8_t, module->functions.count);
    for (uint32_t f = 0; !module->entry_points.count && f < module->functions.count; f++)
        if (module_flag(module, module->words[module->functions.at[f].begin + 2], ID_LINKED))
            outline->functions[f].root = ROOT_ENTRY;
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const struct entry_point *entry = &module->entry_points.at[i];
        if (!is_selected_entry(module, entry, options))
            continue;
        outline->functions[entry->function].root = ROOT_ENTRY;
        stages[entry->function] |= (uint8_t)stage_traits(module, entry);
        graph->stages |= stages[entry->function];
    }
    /* What no entry point runs is taken to be for any of them; in a library, for a pixel. */
    if (!graph->stages || graph->stages & STAGE_FRAGMENT)
        graph->stages = STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    return stages;
}

/* Without a kind, it is dead code. */
static void walk_root(struct walker *walker, struct root root, uint32_t initial_state)
{
    struct graph *graph = walker->graph;
    slots_restore(&walker->slots, initial_state);
    walker->is_dead = !root.kind;
    walker->expands = root.kind != ROOT_OUTLINED && !graph->is_coarse;
    uint32_t block = open_block(walker, 0, NONE);
    if (root.kind) {
        VECTOR_PUSH(graph->module->arena, graph->cfg.roots, block);
        VECTOR_PUSH(graph->module->arena, graph->roots, root);
    }
    enter_root(walker, root.function, root.kind);
    walk(walker);
}

static void walk_roots(struct walker *walker, const uint8_t *stages)
{
    const struct module *module = walker->module;
    uint32_t initial_state = slots_keep(&walker->slots);
    for (uint32_t i = 0; i < module->functions.count && !walker->failed; i++) {
        uint32_t f = walker->outline->callers_first[i];
        const struct function_outline *function = &walker->outline->functions[f];
        if (!module->functions.at[f].block_count)
            continue;
        if (function->root)
            walk_root(walker, (struct root){function->root, f, stages[f]}, initial_state);
        if (walker->is_outlined[f])
            walk_root(walker, (struct root){ROOT_OUTLINED, f, 0}, initial_state);
        if (function->leads_to_sites && !walker->was_walked[f])
            walk_root(walker, (struct root){ROOT_NONE, f, 0}, initial_state);
    }
}

/* Takes what lasts from walk to walk. Block 0 is that of the globals. */
static void start_walk(struct walker *walker, struct budget *budget)
{
    struct graph *graph = walker->graph;
    struct module *module = graph->module;
    struct arena *scratch = walker->scratch;
    uint32_t functions = module->functions.count;
    uint64_t steps = 0;
    for (uint32_t f = 0; f < functions; f++)
        steps += walker->outline->functions[f].root ? walker->outline->functions[f].steps : 0;
    *graph = (struct graph){.module = module,
                            .nodes = walker->nodes,
                            .layouts = graph->layouts,
                            .stages = graph->stages,
                            .is_coarse = graph->is_coarse};
    /* About what a shader needs, so that the table seldom grows. */
    nodes_start(walker->nodes, module, budget, (uint32_t)count_min(steps / 8 + 64, 1 << 12));
    walker->values = ARENA_ZEROED(scratch, struct value, module->id_count + 1);
    walker->id_count = module->id_count;
    walker->plain_components =
        module->has_nonuniform || module->has_uniform ? 0 : FEW_COMPONENTS + 1;
    walker->layouts = graph->layouts;
    walker->decoded = ARENA_ZEROED(scratch, const struct decoded_site *, module->sites.count);
    walker->targets = ARENA_ZEROED(scratch, struct target, module->blocks.count + functions);
    walker->is_active = ARENA_ZEROED(scratch, bool, 3 * (size_t)functions);
    walker->was_walked = walker->is_active + functions;
    walker->is_outlined = walker->was_walked + functions;
    walker->spent_on_function = ARENA_ZEROED(scratch, uint64_t, functions);
    walker->slots =
        (struct slots){.arena = scratch, .budget = budget, .is_active = walker->is_active};
    walker->rolled_loop = NONE;
    slots_start(&walker->slots);
    VECTOR_PUSH(scratch, walker->arrivals, (struct arrival){0});
    open_block(walker, 0, NONE);
}

/* The sizes by the WorkgroupSize constant, or else by the execution modes. */
static void find_workgroups(struct walker *walker, bool by_constant)
{
    struct graph *graph = walker->graph;
    const struct module *module = graph->module;
    for (uint32_t i = 0; i < module->workgroup_sizes.count; i++) {
        const uint32_t *inst = module->words + module->workgroup_sizes.at[i];
        const struct value *constant = value_of(walker, inst[1]);
        uint32_t function = module_link(module, inst[1], SpvOpFunction);
        if (by_constant ? constant->count != 3
                        : inst_length(inst) < 6 || function == NONE ||
                              walker->outline->functions[function].root != ROOT_ENTRY)
            continue;
        struct workgroup_size size;
        for (unsigned axis = 0; axis < 3; axis++) {
            if (by_constant)
                size.axis[axis] = constant->few[axis];
            else if (inst[2] == SpvExecutionModeLocalSize)
                size.axis[axis] = node_constant(graph->nodes, inst[3 + axis]);
            else
                size.axis[axis] = value_of(walker, inst[3 + axis])->count == 1
                                      ? value_of(walker, inst[3 + axis])->few[0]
                                      : UNDEFINED_NODE;
        }
        VECTOR_PUSH(module->arena, graph->workgroups, size);
    }
}

static void find_called(struct graph *graph, const struct outline *outline)
{
    const struct module *module = graph->module;
    bool *called = ARENA_ZEROED(module->arena, bool, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        uint32_t f = outline->callers_first[i];
        const struct function *caller = &module->functions.at[f];
        called[f] |= outline->functions[f].root != ROOT_NONE;
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++)
            called[module->calls.at[c].callee] |= called[f];
    }
    graph->called = called;
}

static void measure_visits(struct graph *graph)
{
    for (uint32_t i = 0; i < graph->visits.count; i++) {
        struct loop_visit *visit = &graph->visits.at[i], outer = graph_visit(graph, visit->outer);
        visit->depth = outer.depth + visit->repeats;
        visit->function_depth = (visit->is_callers ? 0 : outer.function_depth) + visit->repeats;
        visit->unrolled_depth = outer.unrolled_depth + (visit->repeats && visit->unrolled);
        visit->rests_on_spec |= outer.rests_on_spec;
        visit->too_large |= outer.too_large;
    }
}

bool graph_build(struct graph *graph, const struct analysis_options *options, struct budget *budget,
                 struct arena *scratch)
{
    struct module *module = graph->module;
    struct outline outline = {.module = module, .arena = scratch, .budget = budget};
    if (!outline_module(&outline, expansion_allowance(module)))
        return false;
    const uint8_t *stages = find_entries(graph, &outline, options);
    /* Nothing is known of the globals when a library is called. */
    bool follows_globals = module->entry_points.count > 0;
    const struct walker lasting = {.graph = graph,
                                   .module = module,
                                   .nodes = ARENA_ARRAY(module->arena, struct nodes, 1),
                                   .scratch = scratch,
                                   .options = options,
                                   .outline = &outline,
                                   .escapes = ARENA_ZEROED(scratch, bool, module->id_count),
                                   .follows_globals = &follows_globals,
                                   .allowance = expansion_allowance(module)};
    graph->layouts = layouts_find(module, graph->is_coarse ? COARSE_COMPONENTS : MAX_COMPONENTS);
    struct walker walker;
    do {
        walker = lasting;
        budget_spend(budget, module->id_count);
        start_walk(&walker, budget);
        build_globals(&walker);
        walk_roots(&walker, stages);
    } while (walker.must_restart && !walker.failed);
    if (walker.failed)
        return false;
    find_workgroups(&walker, true);
    if (!graph->workgroups.count)
        find_workgroups(&walker, false);
    find_called(graph, &outline);
    measure_visits(graph);
    cfg_analyse(&graph->cfg, module->arena, scratch, budget);
    return true;
}
