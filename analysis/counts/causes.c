/*
 * A loop's causes are the loads that its tests are computed from. Where it has tests on a counter,
 * only they count: a value for their loads bounds the loop, whatever else may end it sooner.
 */
#include "analysis/counts/causes.h"

#include "analysis/counts/conditions.h"
#include "analysis/counts/invariance.h"
#include "analysis/graph/fold.h"
#include "analysis/graph/loads.h"

enum { STEPS_PER_LOOP = 4096, STEPS_AT_LEAST = 1 << 18, STEPS_PER_NODE = 4 };

/* From the least to the most telling. */
enum exit_kind { NO_EXIT, ANY_EXIT, COUNTER_EXIT, FIXED_BOUND_EXIT };

struct finder {
    const struct executions *executions;
    const struct graph *graph;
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
    if (!loaded_member(finder->graph, node, &member) || !member_name(&finder->names, &member, name))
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

static const char *name_image_result(const struct finder *finder, const struct site *site)
{
    const struct module *module = finder->graph->module;
    enum access_action action = site->signature->access.action;
    const char *what = action == ACCESS_QUERY_SIZE      ? "the size of"
                       : action == ACCESS_QUERY_LEVELS  ? "the level count of"
                       : action == ACCESS_QUERY_SAMPLES ? "the sample count of"
                       : action == ACCESS_QUERY_LOD     ? "a level of detail of"
                                                        : "a texel of";
    struct handle handle = finder->resources->sites[site - finder->graph->sites.at].image;
    uint32_t variable = handle.count == 1 ? finder->resources->variables.at[handle.first] : 0;
    const char *image = module_text(module, module_note(module, variable)->name);
    return arena_format(finder->arena, "%s %.*s", what, MEMBER_MAX_NAME,
                        image ? image : "an image");
}

/* Whether the search ends at a node. If so, gives its name, or NULL. */
static bool name_source(const struct finder *finder, uint32_t index, const char **name)
{
    const struct node *node = graph_node(finder->graph, index);
    uint32_t variable = loaded_variable(finder->graph, index);
    *name = NULL;
    if (node->kind == NODE_TEXEL)
        *name = name_image_result(finder, &finder->graph->sites.at[node->texel.site]);
    else if (variable)
        *name = name_load(finder, index, variable);
    else if (node_comes_from(node, FROM_MEMORY))
        *name = "a value in memory";
    else if (node->kind == NODE_VARIABLE)
        *name = "an argument of the entry point";
    else if (node_depends(node, SpvOpArrayLength))
        *name = "the length of an array in a buffer";
    else if (node_depends(node, OP_BARRIER))
        *name = "the result of an atomic or another side effect";
    else if (node_depends(node, OP_OUTLINED_CALL))
        *name = "a call that is too large to inline";
    return *name || variable;
}

/* The search from a loop's tests */

static void visit(struct finder *finder, uint32_t node)
{
    if (finder->seen_by[node] == finder->header + 1 || graph_is_constant(finder->graph, node))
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
    for (unsigned i = node_input_count(node); i-- > 0;)
        visit(finder, node->operand[i]);
    if (node->kind != NODE_PHI || !cfg_reaches(&graph->cfg, node->block))
        return;
    FOR_EACH_PHI_INPUT(input, graph->nodes, node)
        visit(finder, input->value);
    finder->fuel -= node->phi.count;
    /* Another loop's tests set how far its counters get. */
    if (graph_is_loop_phi(graph, node)) {
        if (node->block != finder->header)
            visit_exits(finder, node->block);
        return;
    }
    /* The branch that chooses among a phi's inputs is like a select's condition. */
    const struct cfg_block *above = &graph->cfg.blocks.at[graph->cfg.blocks.at[node->block].idom];
    visit(finder, graph->cfg.edges.at[above->first_out + above->out_count - 1].condition);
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
    return cfg_heads_loop(&finder->graph->cfg, block) &&
           finder->executions->loops[block].most == COUNT_UNKNOWN;
}

/* Whether a header's phi takes its next value from itself and from loop invariants alone. */
static bool counts_by_itself(const struct graph *graph, uint32_t phi, uint32_t header)
{
    uint32_t next = counter_input(graph, phi, true);
    struct variation variation = {{phi}, 1, !next};
    variation_add(&variation, graph, next, header);
    return variation.counter_count == 1 && !variation.has_other_cause;
}

static enum exit_kind kind_of_test(const struct graph *graph, uint32_t condition, uint32_t header)
{
    const struct node *node = graph_node(graph, condition);
    for (unsigned side = 0; side < 2 && is_comparison(node); side++) {
        uint32_t counter = variation_of(graph, node->operand[side], header).counters[0];
        if (counter && counts_by_itself(graph, counter, header))
            return is_loop_invariant(graph, node->operand[!side], header) ? FIXED_BOUND_EXIT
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
    bool is_regular = block == header || cfg->blocks.at[block].on_every_path;
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct edge *way = &cfg->edges.at[e];
        if (!way->condition || !cfg_leaves_loop(cfg, e, header))
            continue;
        struct goals goals;
        goals_find(&goals, finder->graph, (struct goal){way->condition, way->taken_if});
        for (unsigned i = 0; i < goals.count; i++)
            add_exit(finder, header,
                     is_regular ? kind_of_test(finder->graph, goals.at[i].node, header) : ANY_EXIT,
                     goals.at[i].node);
    }
}

static const char *cause_outside_loops(const struct finder *finder, uint32_t block)
{
    const struct graph *graph = finder->graph;
    uint32_t root = graph->cfg.blocks.at[block].root;
    if (graph->cfg.blocks.at[block].tangled)
        return "a loop with several entries";
    if (finder->executions->blocks[graph->cfg.roots.at[root]].runs.most != COUNT_UNKNOWN)
        return NULL;
    return graph->roots.at[root].kind == ROOT_INDIRECT ? "indirect calls"
                                                       : "a call that is too large to inline";
}

static bool has_unknown_count(const struct executions *executions)
{
    const struct graph *graph = executions->graph;
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (executions->blocks[graph->sites.at[s].block].runs.most == COUNT_UNKNOWN)
            return true;
    return false;
}

const struct cause_list *causes_find(const struct executions *executions,
                                     const struct resources *resources, struct arena *scratch)
{
    const struct graph *graph = executions->graph;
    const struct cfg *cfg = &graph->cfg;
    if (!has_unknown_count(executions))
        return NULL;
    uint32_t nodes = graph->nodes->all.count;
    struct finder finder = {.executions = executions,
                            .graph = graph,
                            .resources = resources,
                            .arena = graph->module->arena,
                            .scratch = scratch,
                            .names = member_names_read(graph->module, scratch),
                            .exits = ARENA_ZEROED(scratch, struct loop_exits, cfg->blocks.count),
                            .seen_by = ARENA_ZEROED(scratch, uint32_t, nodes),
                            .fuel = STEPS_AT_LEAST + STEPS_PER_NODE * (int64_t)nodes};
    struct cause_list *by_block = ARENA_ZEROED(finder.arena, struct cause_list, cfg->blocks.count);
    for (uint32_t rank = 0; rank < cfg->reached; rank++)
        add_exits_of_block(&finder, cfg->order[rank]);
    for (uint32_t rank = 0; rank < cfg->reached; rank++) {
        uint32_t block = cfg->order[rank], around = cfg_loop_around(cfg, block);
        if (around != NONE)
            by_block[block] = by_block[around];
        by_block[block] = with_cause(&finder, by_block[block], cause_outside_loops(&finder, block));
        if (is_unknown_loop(&finder, block))
            by_block[block] =
                cause_list_unite(by_block[block], causes_of_loop(&finder, block), finder.arena);
    }
    return by_block;
}
