/*
 * A loop's causes are the loads that its tests are computed from. Where it has tests on a counter,
 * only they count: a value for their loads bounds the loop, whatever else may end it sooner.
 */
#include "analysis/passes.h"

enum { STEPS_PER_LOOP = 4096, STEPS_AT_LEAST = 1 << 18, STEPS_PER_NODE = 4 };

/* From the least to the most telling. */
enum exit_kind { NO_EXIT, ANY_EXIT, COUNTER_EXIT, FIXED_BOUND_EXIT };

struct finder {
    const struct analysis *analysis;
    const struct view *view;
    const struct graph *graph;
    struct arena *arena;
    struct search search;
    struct member_names names;
    struct loop_exits {
        enum exit_kind kind;
        index_vector conditions; /* of the exits of that kind */
    } * exits;                   /* by header */
    int64_t fuel;
};

static struct cause_list with_cause(const struct finder *finder, struct cause_list list,
                                    const char *name)
{
    return name ? unite_causes(list, (struct cause_list){&name, 1}, finder->arena) : list;
}

/* Names */

static const char *built_in_name(uint32_t built_in)
{
    /* clang-format off */
    switch (built_in) {
    case SpvBuiltInLocalInvocationId: case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupId: case SpvBuiltInNumSubgroups: case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId: return NULL; /* they are bounded */
    case SpvBuiltInFragCoord:                 return "the pixel's position";
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:               return "the position in the dispatch";
    case SpvBuiltInNumWorkgroups:             return "the size of the dispatch";
    default:                                  return "a built-in input";
    }
    /* clang-format on */
}

/* NULL for a load that is not to blame. */
static const char *name_load(const struct finder *finder, const struct member *member)
{
    const struct module *module = finder->graph->module;
    uint32_t variable = member->variable;
    const struct note *note = module_note(module, variable);
    char name[MEMBER_MAX_NAME];
    if (note->built_in)
        return built_in_name(module->words[note->built_in]);
    if (!member->type || !member_name(&finder->names, member, name))
        return "a value in memory";
    if (variable_is_uniform(module, variable))
        return arena_format(finder->arena, "%s", name);
    uint32_t storage = module_def(module, variable)[3];
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer)
        return arena_format(finder->arena, "the buffer member %s", name);
    bool input = storage == SpvStorageClassInput, shared = storage == SpvStorageClassWorkgroup;
    if (*name == '%')
        return input ? "an input" : shared ? "shared memory" : "a value in memory";
    return arena_format(finder->arena, "the %s %s",
                        input    ? "input"
                        : shared ? "shared variable"
                                 : "variable",
                        name);
}

static const char *name_image_result(const struct finder *finder, uint32_t site)
{
    const struct module *module = finder->graph->module;
    enum access_action action = finder->graph->sites.at[site].signature->access.action;
    const char *what = action == ACCESS_QUERY_SIZE      ? "the size of"
                       : action == ACCESS_QUERY_LEVELS  ? "the level count of"
                       : action == ACCESS_QUERY_SAMPLES ? "the sample count of"
                       : action == ACCESS_QUERY_LOD     ? "a level of detail of"
                                                        : "a texel of";
    struct descriptor descriptor = finder->analysis->sites[site].descriptors[IMAGE_OPERAND];
    uint32_t variable = descriptor.count == 1 ? *descriptor.variables : 0;
    const char *name = module_name(module, variable);
    return arena_format(finder->arena, "%s %.*s", what, MEMBER_MAX_NAME, name ? name : "an image");
}

/* Whether the search ends at a node. If so, gives its name, or NULL. */
static bool name_source(const struct finder *finder, uint32_t index, const char **name)
{
    const struct node *node = graph_node(finder->graph, index);
    struct member member;
    uint32_t variable = loaded_member(finder->graph, index, &member);
    *name = NULL;
    if (node->kind == NODE_TEXEL)
        *name = name_image_result(finder, node->texel.site);
    else if (variable)
        *name = name_load(finder, &member);
    else if (node_is(node, NODE_COMPONENT, FROM_MEMORY))
        *name = "a value in memory";
    else if (node->kind == NODE_VARIABLE)
        *name = "an argument of the entry point";
    else if (node_is(node, NODE_OPAQUE, SpvOpArrayLength))
        *name = "the length of an array in a buffer";
    else if (node_is(node, NODE_OPAQUE, OP_BARRIER))
        *name = "the result of an atomic or another side effect";
    else if (node_is(node, NODE_OPAQUE, OP_OUTLINED_CALL))
        *name = "a call that is too large to inline";
    return *name || variable;
}

/* The search from a loop's tests */

static void visit_exits(struct finder *finder, uint32_t header)
{
    const index_vector *conditions = &finder->exits[header].conditions;
    for (uint32_t i = 0; i < conditions->count && finder->fuel-- > 0; i++)
        search_add(&finder->search, conditions->at[i]);
}

static void visit_inputs(struct finder *finder, const struct node *node, uint32_t header)
{
    const struct cfg *cfg = &finder->graph->cfg;
    search_add_inputs(&finder->search, node);
    if (node->kind != NODE_PHI || node->block == header || !cfg_reaches(cfg, node->block))
        return;
    finder->fuel -= node->phi.count;
    const struct cfg_block *idom = &cfg->blocks.at[cfg->blocks.at[node->block].idom];
    if (cfg_heads_loop(cfg, node->block)) /* another loop's tests set how far its counters get */
        visit_exits(finder, node->block);
    else /* the branch that chooses among a phi's inputs is like a select's condition */
        search_add(&finder->search, cfg->edges.at[idom->first_out + idom->out_count - 1].condition);
}

static struct cause_list causes_of_loop(struct finder *finder, uint32_t header)
{
    struct cause_list list = {0};
    uint32_t at = 0;
    const index_vector *found = &finder->search.found;
    search_start(&finder->search, NO_NODE);
    visit_exits(finder, header);
    for (; at < found->count && at < STEPS_PER_LOOP && finder->fuel-- > 0; at++) {
        const char *name;
        if (name_source(finder, found->at[at], &name))
            list = with_cause(finder, list, name);
        else
            visit_inputs(finder, graph_node(finder->graph, found->at[at]), header);
    }
    if (at < found->count || finder->fuel < 0)
        return with_cause(finder, list, "more than can be traced");
    const char *other = search_has(&finder->search, UNDEFINED_NODE) ? "an uninitialized variable"
                        : finder->exits[header].kind                ? "the loop's own variables"
                                                                    : "a loop with no exit test";
    return list.count ? list : with_cause(finder, list, other);
}

/* Exits */

/* A counter takes its next value from itself and from loop invariants alone. */
static enum exit_kind kind_of_test(struct search *search, uint32_t condition, uint32_t header)
{
    const struct node *node = graph_node(search->graph, condition);
    for (unsigned side = 0; side < 2 && is_comparison(node); side++) {
        uint32_t phi = variation_of(search, node->operand[side], header, false).counters[0];
        struct variation own = variation_of(search, phi, header, true);
        if (own.counter_count == 1 && !own.has_other_cause)
            return is_loop_invariant(search, node->operand[!side], header) ? FIXED_BOUND_EXIT
                                                                           : COUNTER_EXIT;
    }
    return ANY_EXIT;
}

static void add_exits_of_block(struct finder *finder, uint32_t block)
{
    const struct cfg *cfg = &finder->graph->cfg;
    uint32_t header = cfg->blocks.at[block].loop;
    if (header == NONE || finder->view->loops[header].most != COUNT_UNKNOWN)
        return;
    struct loop_exits *exits = &finder->exits[header];
    struct search *search = &finder->search;
    bool is_regular = block == header || cfg->blocks.at[block].on_every_path;
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct edge *way = &cfg->edges.at[e];
        if (!way->condition || !cfg_leaves_loop(cfg, e, header))
            continue;
        struct goals goals;
        goals_find(&goals, finder->graph, edge_goal(way));
        for (const struct goal *goal = goals.at; goal < goals.at + goals.count; goal++) {
            enum exit_kind kind = is_regular ? kind_of_test(search, goal->node, header) : ANY_EXIT;
            if (kind > exits->kind)
                *exits = (struct loop_exits){.kind = kind};
            if (kind == exits->kind)
                VECTOR_PUSH(search->scratch, exits->conditions, goal->node);
        }
    }
}

static const char *cause_outside_loops(const struct finder *finder, uint32_t block)
{
    const struct graph *graph = finder->graph;
    uint32_t root = graph->cfg.blocks.at[block].root;
    if (graph->cfg.blocks.at[block].tangled)
        return "a loop with several entries";
    if (finder->view->blocks[graph->cfg.roots.at[root]].runs.most != COUNT_UNKNOWN)
        return NULL;
    return graph->roots.at[root].kind == ROOT_INDIRECT ? "indirect calls"
                                                       : "a call that is too large to inline";
}

static void find_in_view(const struct analysis *analysis, struct view *view, struct arena *scratch)
{
    const struct graph *graph = view->counted;
    const struct cfg *cfg = &graph->cfg;
    bool is_needed = false;
    for (uint32_t s = 0; s < graph->sites.count; s++)
        is_needed |= view->blocks[graph->sites.at[s].block].runs.most == COUNT_UNKNOWN;
    if (!is_needed)
        return;
    struct finder finder = {analysis, view, graph, graph->module->arena,
                            .search = {graph, .scratch = scratch}};
    finder.names = member_names_read(graph->module, scratch);
    finder.exits = ARENA_ZEROED(scratch, struct loop_exits, cfg->blocks.count);
    finder.fuel = STEPS_AT_LEAST + STEPS_PER_NODE * (int64_t)graph->nodes->all.count;
    view->causes = ARENA_ZEROED(finder.arena, struct cause_list, cfg->blocks.count);
    FOR_EACH_BLOCK(block, cfg)
        add_exits_of_block(&finder, block);
    FOR_EACH_BLOCK(block, cfg) {
        uint32_t around = cfg_loop_around(cfg, block);
        struct cause_list *list = &view->causes[block];
        *list = with_cause(&finder, view->causes[around == NONE ? block : around],
                           cause_outside_loops(&finder, block));
        if (cfg_heads_loop(cfg, block) && view->loops[block].most == COUNT_UNKNOWN)
            *list = unite_causes(*list, causes_of_loop(&finder, block), finder.arena);
    }
}

void find_causes(struct analysis *analysis, struct arena *scratch)
{
    find_in_view(analysis, &analysis->chosen, scratch);
    if (analysis->module.has_specs)
        find_in_view(analysis, &analysis->variant, scratch);
}
