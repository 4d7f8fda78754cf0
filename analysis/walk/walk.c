/* Walks each root in turn, and starts again if a walk has found out something that it assumed. */
#include "analysis/walk/walker.h"

#include <string.h>

/* Beyond one copy of everything. Real shaders take under a tenth of it. */
enum { ALLOWANCE_AT_LEAST = 1 << 20, ALLOWANCE_PER_WORD = 32, ALLOWANCE_AT_MOST = 1 << 24 };

uint64_t expansion_allowance(const struct module *module)
{
    uint64_t words = (uint64_t)(module->end - module->words);
    return words + (uint64_t)module->sites.count * SITE_STEPS +
           count_min(ALLOWANCE_AT_LEAST + ALLOWANCE_PER_WORD * words, ALLOWANCE_AT_MOST);
}

static void add_entry(struct walker *walker, const uint32_t *inst, struct outline *function)
{
    function->root = ROOT_ENTRY;
    function->stages |=
        inst[1] == SpvExecutionModelFragment ? STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES
        : module_flag(walker->module, inst[2], ID_DERIVATIVES) ? STAGE_WITH_DERIVATIVES
                                                               : STAGE_WITHOUT_DERIVATIVES;
    walker->graph->stages |= function->stages;
}

/* False, with the module's problem, if the options name an entry point that it lacks. */
static bool find_roots(struct walker *walker)
{
    enum { MOST_NAMED = 8 };
    struct module *module = walker->module;
    const char *wanted = walker->options->entry, *others = "";
    for (uint32_t f = 0; f < module->functions.count; f++) {
        uint32_t id = walker->functions[f].inst[2];
        bool is_export = !module->entry_points.count && module_flag(module, id, ID_LINKED);
        if (is_export || walker->lessons[id] & ESCAPES)
            walker->functions[f].root = is_export ? ROOT_ENTRY : ROOT_INDIRECT;
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const uint32_t *inst = module->words + module->entry_points.at[i].word;
        const char *name = inst_string(inst, 3);
        /* In other stages, outputs are emitted on the way or read by other invocations. */
        walker->shares_outputs |= inst[1] != SpvExecutionModelVertex &&
                                  inst[1] != SpvExecutionModelFragment &&
                                  inst[1] != SpvExecutionModelTessellationEvaluation &&
                                  inst[1] != SpvExecutionModelGLCompute;
        if (!wanted || (name && !strcmp(name, wanted)))
            add_entry(walker, inst, &walker->functions[module->entry_points.at[i].function]);
        else if (name && i <= MOST_NAMED)
            others = arena_format(module->arena, "%s%s %.80s", others, *others ? "," : "; it has",
                                  i < MOST_NAMED ? name : "...");
    }
    if (wanted && !walker->graph->stages)
        return module_fail(module, PROBLEM_NO_ENTRY, NULL, "the module has no entry point \"%s\"%s",
                           wanted, others);
    /* What no entry point runs is taken to be for any of them; in a library, for a pixel. */
    if (!walker->graph->stages || walker->graph->stages & STAGE_FRAGMENT)
        walker->graph->stages = STAGE_FRAGMENT | STAGE_WITH_DERIVATIVES;
    return true;
}

/* Without a kind, it is dead code. */
static void walk_root(struct walker *walker, struct outline *function, enum root_kind kind,
                      uint32_t initial_state)
{
    struct graph *graph = walker->graph;
    struct root root = {kind, (uint32_t)(function - walker->functions),
                        kind == ROOT_OUTLINED ? 0 : function->stages};
    slots_restore(&walker->slots, initial_state);
    walker->is_dead = !kind;
    walker->expands = kind != ROOT_OUTLINED && !graph->is_coarse;
    uint32_t block = open_block(walker, 0, NONE);
    if (kind) {
        VECTOR_PUSH(graph->module->arena, graph->cfg.roots, block);
        VECTOR_PUSH(graph->module->arena, graph->roots, root);
    }
    enter_root(walker, function, kind);
    walk(walker);
}

/* It shares no slots with its callers, so any global that it may name becomes memory. */
static void release_globals(struct walker *walker, const struct outline *function)
{
    FOR_EACH_INST(inst, function->inst, function->inst + function->length)
        for (uint32_t i = 1; i < inst_length(inst) && !module_is_debug(walker->module, inst); i++)
            if (value_of(walker, inst[i])->kind == VALUE_PLACE &&
                !value_of(walker, inst[i])->place->slot->in_scope)
                learn(walker, value_of(walker, inst[i])->place->slot->id, ESCAPES);
}

static void walk_roots(struct walker *walker)
{
    const struct module *module = walker->module;
    uint32_t initial_state = slots_keep(&walker->slots);
    bool *called = ARENA_ZEROED(module->arena, bool, module->functions.count);
    walker->graph->called = called;
    for (uint32_t i = 0; i < module->functions.count && !walker->failed; i++) {
        struct outline *function = walker->callers_first[i];
        const struct function *source = function->source;
        bool is_called = called[function - walker->functions] |= function->root != ROOT_NONE;
        for (uint32_t c = source->first_call; c < source->first_call + source->call_count; c++) {
            called[module->calls.at[c].callee] |= is_called;
            walker->functions[module->calls.at[c].callee].runs_apart |= function->runs_apart;
        }
        if (function->runs_apart)
            release_globals(walker, function);
        if (function->root && source->block_count)
            walk_root(walker, function, function->root, initial_state);
        if (function->is_outlined)
            walk_root(walker, function, ROOT_OUTLINED, initial_state);
        if (function->leads_to_sites && !function->was_walked)
            walk_root(walker, function, ROOT_NONE, initial_state);
    }
}

/* Block 0 is that of the globals. */
static void start_walk(struct walker *walker, struct budget *budget)
{
    const struct module *module = walker->module;
    struct arena *scratch = walker->scratch;
    uint64_t steps = 0;
    for (uint32_t f = 0; f < module->functions.count; f++)
        steps += walker->functions[f].root ? walker->functions[f].steps : 0;
    /* About what a shader needs, so that the nodes seldom move. */
    *walker->nodes = nodes_start(module, budget, (uint32_t)count_min(steps / 4 + 256, 1 << 16));
    budget_spend(budget, walker->id_count = module->id_count);
    walker->layouts = walker->graph->layouts;
    walker->has_decorations = module->has_nonuniform || module->has_uniform;
    walker->exact_widths =
        module->has_precise ? UINT8_MAX : 16U | module->floats.preserved | module->floats.flushed;
    walker->rolled_loop = NONE;
    walker->values = ARENA_ZEROED(scratch, struct value, module->id_count + 1);
    walker->slot_of = ARENA_ZEROED(scratch, struct slot *, module->id_count);
    walker->decoded = ARENA_ZEROED(scratch, const struct decoded_site *, module->sites.count);
    walker->frames = ARENA_ARRAY(scratch, struct frame, module->functions.count);
    uint32_t *undefined = ARENA_ARRAY(scratch, uint32_t, walker->graph->most_components + 1);
    for (uint32_t i = 0; i <= walker->graph->most_components; i++)
        undefined[i] = UNDEFINED_NODE;
    walker->undefined = undefined;
    walker->slots = (struct slots){scratch, budget, .stretch = 1};
    VECTOR_PUSH(scratch, walker->slots.log, (struct logged_write){0});
    VECTOR_PUSH(scratch, walker->arrivals, (struct arrival){0});
    open_block(walker, 0, NONE);
    walker->nodes->walked = &walker->graph->cfg;
}

/* The sizes by the WorkgroupSize constant, or else by the execution modes. */
static void find_workgroups(struct walker *walker, bool by_constant)
{
    const struct module *module = walker->module;
    FOR_EACH_ITEM(const uint32_t *, word, module->workgroup_sizes) {
        const uint32_t *inst = module->words + *word;
        uint32_t function = module_link(module, inst[1], SpvOpFunction);
        if (by_constant ? value_of(walker, inst[1])->count != 3
                        : inst_length(inst) < 6 || function == NONE ||
                              walker->functions[function].root != ROOT_ENTRY)
            continue;
        for (unsigned axis = 0; axis < 3; axis++) {
            const struct value *size = value_of(walker, inst[by_constant ? 1 : 3 + axis]);
            VECTOR_PUSH(module->arena, walker->graph->workgroups,
                        by_constant ? size->at[axis]
                        : inst[2] == SpvExecutionModeLocalSize
                            ? node_constant(walker->nodes, inst[3 + axis])
                        : size->count == 1 ? *size->at
                                           : UNDEFINED_NODE);
        }
    }
}

static void measure_visits(struct graph *graph)
{
    FOR_EACH_ITEM(struct loop_visit *, visit, graph->visits) {
        struct loop_visit outer = graph_visit(graph, visit->outer);
        visit->depth = outer.depth + visit->repeats;
        visit->function_depth = (visit->is_callers ? 0 : outer.function_depth) + visit->repeats;
        visit->unrolled_depth = outer.unrolled_depth + (visit->repeats && visit->unrolled);
        visit->rests_on_spec |= outer.rests_on_spec;
        visit->too_large |= outer.too_large;
    }
}

bool graph_build(struct analysis *analysis, struct arena *scratch)
{
    struct module *module = &analysis->module;
    struct graph *graph = &analysis->graph;
    graph_lay_out_types(graph);
    struct graph empty = *graph;
    uint8_t *lessons = ARENA_ZEROED(scratch, uint8_t, module->id_count + 1);
    /* Nothing is known of the globals when a library is called. */
    lessons[0] = module->entry_points.count ? 0 : ESCAPES;
    struct walker walker;
    do {
        empty.is_limited = empty.has_outlined = graph->has_outlined;
        *graph = empty;
        walker = (struct walker){
            graph, module, graph->nodes, scratch, analysis->options, .lessons = lessons};
        walker.allowance = expansion_allowance(module);
        if (!outline_calls(&walker) || !find_roots(&walker))
            return false;
        start_walk(&walker, &analysis->budget);
        build_globals(&walker);
        walk_roots(&walker);
        if (walker.failed)
            return false;
    } while (walker.must_restart);
    find_workgroups(&walker, true);
    if (!graph->workgroups.count)
        find_workgroups(&walker, false);
    graph->nodes->walked = NULL;
    measure_visits(graph);
    cfg_analyse(&graph->cfg, module->arena, &analysis->budget);
    return true;
}
