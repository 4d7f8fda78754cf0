/*
 * A loop's causes are the loads that its tests are computed from. Where it has tests on a counter,
 * only they count: a value for their loads bounds the loop, whatever else may end it sooner.
 */
#include "analysis/loops/causes.h"

#include "analysis/ir/fold.h"
#include "analysis/ir/site.h"
#include "analysis/loops/conditions.h"
#include "analysis/loops/loads.h"
#include "analysis/loops/sums.h"

enum { STEPS_PER_LOOP = 4096, STEPS_AT_LEAST = 1 << 18, STEPS_PER_NODE = 4 };

/* From the least to the most telling. */
enum exit_kind { NO_EXIT, ANY_EXIT, COUNTER_EXIT, FIXED_BOUND_EXIT };

struct finder {
    const struct executions *executions;
    const struct solution *solution;
    const struct graph *graph, *written;
    const struct resources *resources;
    struct arena *arena, *scratch;
    struct member_names names;
    struct loop_exits {
        enum exit_kind kind;
        index_vector conditions; /* of the exits of that kind */
    } * exits;                   /* by header */
    uint32_t *seen_by;           /* by node: the header, plus 1, whose search came to it last */
    uint32_t header;
    index_vector queue;
    int64_t fuel;
};

static struct cause_list with_cause(const struct finder *finder, struct cause_list list,
                                    const char *name)
{
    return name ? cause_list_unite(list, (struct cause_list){&name, 1}, finder->arena) : list;
}

/* Names */

static const char *built_in_name(uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
        return NULL; /* they are bounded */
    case SpvBuiltInFragCoord:
        return "the pixel's position";
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:
        return "the position in the dispatch";
    case SpvBuiltInNumWorkgroups:
        return "the size of the dispatch";
    default:
        return "a built-in input";
    }
}

/* NULL for a load that is not to blame. */
static const char *name_load(const struct finder *finder, uint32_t node, uint32_t variable)
{
    const struct module *module = finder->graph->module;
    const struct note *note = module_note(module, variable);
    struct member member;
    char name[MEMBER_MAX_NAME];
    if (note->built_in)
        return built_in_name(module->words[note->built_in]);
    if (!loaded_member(finder->solution, finder->written, node, &member) ||
        !member_name(&finder->names, &member, name))
        return "a value in memory";
    if (variable_is_uniform(module, variable))
        return arena_format(finder->arena, "%s", name);
    switch (module_def(module, variable)[3]) {
    case SpvStorageClassInput:
        return *name == '%' ? "an input" : arena_format(finder->arena, "the input %s", name);
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return arena_format(finder->arena, "the buffer member %s", name);
    case SpvStorageClassWorkgroup:
        return *name == '%' ? "shared memory"
                            : arena_format(finder->arena, "the shared variable %s", name);
    default:
        return *name == '%' ? "a value in memory"
                            : arena_format(finder->arena, "the variable %s", name);
    }
}

/* The site whose `inputs` node this is, or NULL. */
static const struct graph_site *site_of(const struct graph *graph, uint32_t inputs)
{
    uint32_t low = 0, high = graph->sites.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (graph->sites.at[middle].inputs < inputs)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->sites.count && graph->sites.at[low].inputs == inputs ? &graph->sites.at[low]
                                                                             : NULL;
}

static const char *name_image_result(const struct finder *finder, const struct graph_site *site)
{
    const struct module *module = finder->graph->module;
    enum access_action action = site->signature->access.action;
    const char *what = action == ACCESS_QUERY_SIZE      ? "the size of"
                       : action == ACCESS_QUERY_LEVELS  ? "the level count of"
                       : action == ACCESS_QUERY_SAMPLES ? "the sample count of"
                       : action == ACCESS_QUERY_LOD     ? "a level of detail of"
                                                        : "a texel of";
    const struct resources *resources = finder->resources;
    const struct resource_set *set =
        &resources->sets.at[resources->sites[site - finder->graph->sites.at].image.set];
    uint32_t variable = set->count == 1 ? resources->shares.at[set->first].variable : 0;
    const char *image = module_text(module, module_note(module, variable)->name);
    return arena_format(finder->arena, "%s %.*s", what, MEMBER_MAX_NAME,
                        image ? image : "an image");
}

/* Whether the search ends at a node. If so, gives its name, or NULL. */
static bool name_source(const struct finder *finder, uint32_t index, const char **name)
{
    const struct node *node = graph_node(finder->graph, index);
    *name = NULL;
    if (node->kind != NODE_COMPONENT)
        return false;
    const struct graph_site *site = site_of(finder->graph, node->component.source);
    uint32_t variable = loaded_variable(finder->solution, index);
    const struct node *source = graph_node(finder->graph, node->component.source);
    if (site)
        *name = name_image_result(finder, site);
    else if (variable)
        *name = name_load(finder, index, variable);
    else if (node->component.origin == FROM_HANDLE)
        *name = "an argument of the entry point";
    else if (source->kind == NODE_ACCESS_CHAIN)
        *name = "a value in memory";
    else if (source->kind == NODE_OPAQUE && source->op == SpvOpArrayLength)
        *name = "the length of an array in a buffer";
    else if (source->kind == NODE_OPAQUE && source->op == OP_BARRIER)
        *name = "the result of an atomic or another side effect";
    return *name || variable;
}

/* The search from a loop's tests */

static void visit(struct finder *finder, uint32_t node)
{
    if (finder->seen_by[node] == finder->header + 1 || solution_is_constant(finder->solution, node))
        return;
    finder->seen_by[node] = finder->header + 1;
    VECTOR_PUSH(finder->scratch, finder->queue, node);
}

static void visit_exits(struct finder *finder, uint32_t header)
{
    const index_vector *conditions = &finder->exits[header].conditions;
    for (uint32_t i = 0; i < conditions->count && finder->fuel-- > 0; i++)
        visit(finder, conditions->at[i]);
}

static void visit_inputs(struct finder *finder, uint32_t index)
{
    const struct graph *graph = finder->graph;
    const struct node *node = graph_node(graph, index);
    uint32_t inputs[3];
    for (unsigned i = solution_inputs(finder->solution, index, inputs); i-- > 0;)
        visit(finder, inputs[i]);
    if (node->kind != NODE_PHI || solution_source(finder->solution, index) != index)
        return;
    /* Another loop's tests set how far its counters get. */
    if (graph->cfg.blocks.at[node->phi.block].loop == node->phi.block) {
        if (node->phi.block != finder->header)
            visit_exits(finder, node->phi.block);
        return;
    }
    /* The branch that chooses among a phi's inputs is like a select's condition. */
    uint32_t idom = graph->cfg.blocks.at[node->phi.block].idom;
    if (idom == NONE || !graph->cfg.blocks.at[idom].out_count)
        return;
    const struct cfg_block *above = &graph->cfg.blocks.at[idom];
    const struct node *way = graph_branch_edge(graph, above->first_out + above->out_count - 1);
    if (way)
        visit(finder, way->edge.condition);
}

static struct cause_list causes_of_loop(struct finder *finder, uint32_t header)
{
    struct cause_list list = {0};
    uint32_t at = 0;
    finder->header = header;
    finder->queue.count = 0;
    visit_exits(finder, header);
    for (; at < finder->queue.count && at < STEPS_PER_LOOP && finder->fuel-- > 0; at++) {
        const char *name;
        if (name_source(finder, finder->queue.at[at], &name))
            list = with_cause(finder, list, name);
        else
            visit_inputs(finder, finder->queue.at[at]);
    }
    if (at < finder->queue.count || finder->fuel < 0)
        return with_cause(finder, list, "more than can be traced");
    if (list.count)
        return list;
    if (finder->seen_by[UNDEFINED_NODE] == header + 1)
        return with_cause(finder, list, "an uninitialized variable");
    return with_cause(finder, list,
                      finder->exits[header].kind ? "the loop's own variables"
                                                 : "a loop with no exit test");
}

/* Exits */

static bool is_unknown_loop(const struct finder *finder, uint32_t block)
{
    const struct loop_trips *loops = finder->executions->loops;
    return loops && loops[block].repeats && loops[block].most == COUNT_UNKNOWN;
}

static enum exit_kind kind_of_test(const struct finder *finder, uint32_t condition, uint32_t header)
{
    const struct node *node = graph_node(finder->graph, condition);
    if (node->kind != NODE_COMPUTE || !comparison_of(node->op).holds_if)
        return ANY_EXIT;
    for (unsigned side = 0; side < 2; side++) {
        uint32_t counter = find_counter(finder->solution, node->operand[side], header);
        if (counter && counts_by_itself(finder->solution, counter))
            return is_loop_invariant(finder->solution, node->operand[!side], header)
                       ? FIXED_BOUND_EXIT
                       : COUNTER_EXIT;
    }
    return ANY_EXIT;
}

static void add_exit(struct finder *finder, uint32_t header, enum exit_kind kind,
                     uint32_t condition)
{
    struct loop_exits *exits = &finder->exits[header];
    if (kind > exits->kind) {
        exits->kind = kind;
        exits->conditions.count = 0;
    }
    if (kind == exits->kind)
        VECTOR_PUSH(finder->scratch, exits->conditions, condition);
}

static void add_exits_of_block(struct finder *finder, uint32_t block)
{
    const struct cfg *cfg = &finder->graph->cfg;
    uint32_t header = cfg->blocks.at[block].loop;
    if (header == NONE || !is_unknown_loop(finder, header))
        return;
    bool is_regular = block == header || finder->executions->blocks[block].on_every_path;
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct node *way = graph_branch_edge(finder->graph, e);
        if (!way || !solution_reaches(finder->solution, cfg->edges.at[e].predicate) ||
            !cfg_leaves_loop(cfg, e, header))
            continue;
        struct goals goals;
        goals_find(&goals, finder->solution,
                   (struct goal){way->edge.condition, way->edge.taken_if});
        for (unsigned i = 0; i < goals.count; i++)
            add_exit(finder, header,
                     is_regular ? kind_of_test(finder, goals.at[i].node, header) : ANY_EXIT,
                     goals.at[i].node);
    }
}

/* Callers have been seen to, so `by_block` has the causes of their calls. */
static void find_in_function(struct finder *finder, uint32_t index, struct cause_list *by_block)
{
    const struct cfg *cfg = &finder->graph->cfg;
    const struct cfg_function *function = &cfg->functions.at[index];
    const struct graph_function *facts = &finder->graph->functions.at[index];
    const uint32_t *order = cfg->order + function->first_block;
    struct cause_list of_calls = with_cause(finder, (struct cause_list){0},
                                            facts->root == ROOT_INDIRECT ? "indirect calls" : NULL);
    for (uint32_t c = facts->last_call; c != NONE; c = finder->graph->calls.at[c].previous)
        if (frequency_of_block(finder->executions, cfg, cfg->calls.at[c].block).runs.most)
            of_calls = cause_list_unite(of_calls, by_block[cfg->calls.at[c].block], finder->arena);
    if (function->irreducible)
        of_calls = with_cause(finder, of_calls, "a loop with several entries");

    for (uint32_t i = 0; i < function->reached_blocks; i++)
        add_exits_of_block(finder, order[i]);
    for (uint32_t i = 0; i < function->reached_blocks; i++) {
        const struct cfg_block *block = &cfg->blocks.at[order[i]];
        uint32_t around = block->loop == order[i] ? block->outer_loop : block->loop;
        by_block[order[i]] = around == NONE ? of_calls : by_block[around];
        if (is_unknown_loop(finder, order[i]))
            by_block[order[i]] = cause_list_unite(by_block[order[i]],
                                                  causes_of_loop(finder, order[i]), finder->arena);
    }
}

static bool has_unknown_count(const struct executions *executions)
{
    const struct graph *graph = executions->solution->graph;
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (frequency_of_block(executions, &graph->cfg, graph->sites.at[s].block).runs.most ==
            COUNT_UNKNOWN)
            return true;
    return false;
}

const struct cause_list *causes_find(const struct executions *executions,
                                     const struct resources *resources, const struct graph *written,
                                     struct arena *scratch)
{
    const struct graph *graph = executions->solution->graph;
    const struct cfg *cfg = &graph->cfg;
    if (!has_unknown_count(executions))
        return NULL;
    struct finder finder = {.executions = executions,
                            .solution = executions->solution,
                            .graph = graph,
                            .written = written,
                            .resources = resources,
                            .arena = graph->module->arena,
                            .scratch = scratch,
                            .names = member_names_read(graph->module, scratch),
                            .exits = ARENA_ZEROED(scratch, struct loop_exits, cfg->blocks.count),
                            .seen_by = ARENA_ZEROED(scratch, uint32_t, graph->nodes.count),
                            .fuel = STEPS_AT_LEAST + STEPS_PER_NODE * (int64_t)graph->nodes.count};
    struct cause_list *by_block = ARENA_ZEROED(scratch, struct cause_list, cfg->blocks.count);
    for (uint32_t i = cfg->functions.count; i-- > 0;)
        find_in_function(&finder, cfg->callees_first[i], by_block);
    struct cause_list *by_site = ARENA_ARRAY(finder.arena, struct cause_list, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        by_site[s] = by_block[graph->sites.at[s].block];
    return by_site;
}
