/* The descriptors that differ between the lanes of a wave, and so need a waterfall loop. */
#include "analysis/lanes/uniformity.h"

struct finder {
    const struct graph *graph;
    bool *decorated; /* by node; made when it is first needed */
    struct uniformity may_differ, differs;
    struct search index, test;
};

/* Subgroup operations are how shaders make a value uniform, but for those that only swap lanes. */
static bool ends_decoration(const struct node *node)
{
    bool is_subgroup = node->kind == NODE_OPAQUE && node->op >= OP_SUBGROUP && node->op < OP_GLSL;
    return node_is(node, NODE_COMPONENT, FROM_MEMORY) ||
           (is_subgroup && !node_is_subgroup(node, SUBGROUP_SWAP) &&
            !node_is_subgroup(node, SUBGROUP_QUAD_PICK));
}

static bool is_decorated(struct finder *finder, uint32_t node)
{
    const struct graph *graph = finder->graph;
    if (!finder->decorated) {
        finder->decorated = ARENA_ARRAY(finder->index.scratch, bool, graph->nodes->all.count);
        for (uint32_t n = 0; n < graph->nodes->all.count; n++)
            finder->decorated[n] = graph_node(graph, n)->kind == NODE_NONUNIFORM;
        spread_marks(graph, finder->decorated, ends_decoration);
    }
    return finder->decorated[node];
}

static bool is_in_heap(const struct module *module, const struct descriptor *descriptor)
{
    bool found = descriptor->is_unlisted;
    for (uint32_t i = 0; !found && i < descriptor->count; i++)
        found = module_heap_name(module, descriptor->variables[i]);
    return found;
}

/* A node, and the nearest of those that it is computed from. */
static void find_sources(struct search *search, uint32_t node)
{
    enum { MAX_SOURCES = 64 };
    search_start(search, node);
    for (uint32_t i = 0; i < search->found.count && search->found.count < MAX_SOURCES; i++)
        if (node_input_count(graph_node(search->graph, search->found.at[i])))
            search_add_inputs(search, graph_node(search->graph, search->found.at[i]));
}

/* A test passes the lanes that agree if it is true; but `!=`, and a vote on it, if it is false. */
static bool passes_agreement(const struct graph *graph, struct goal guard)
{
    const struct node *test = graph_node(graph, guard.node);
    while (test->kind == NODE_OPAQUE || node_is(test, NODE_COMPONENT, FROM_FORMULA))
        test = graph_node(graph, test->operand[0]);
    if (node_computes(test, SpvOpINotEqual) || node_computes(test, SpvOpFUnordNotEqual))
        return !guard.value;
    return guard.value || (test->kind == NODE_COMPUTE && test->op >= SpvOpUGreaterThan &&
                           test->op <= SpvOpSLessThanEqual);
}

enum guard { NO_GUARD, GUARD_PAST_LOOP, GUARD_ALONE, GUARD_IN_LOOP };

/* As in `if (subgroupAllEqual(i))`, or `if (i == subgroupBroadcastFirst(i))`, for this index. */
static enum guard guard_of(struct finder *finder, struct goal guard, uint32_t block)
{
    const struct graph *graph = finder->graph;
    const index_vector *index = &finder->index.found;
    uint32_t picks_in = NONE;
    find_sources(&finder->test, guard.node);
    for (unsigned i = finder->test.found.count; i-- > 0;) {
        const struct node *node = graph_node(graph, finder->test.found.at[i]);
        if (node_is_subgroup(node, SUBGROUP_BROADCAST) || node_is_subgroup(node, SUBGROUP_PICK) ||
            node_is_subgroup(node, SUBGROUP_AGREEMENT))
            picks_in = node->block;
    }
    bool tests_index = false;
    for (unsigned i = 0; picks_in != NONE && !tests_index && i < index->count; i++)
        tests_index = search_has(&finder->test, index->at[i]) &&
                      graph_node(graph, index->at[i])->kind > NODE_VARIABLE &&
                      value_is_divergent(&finder->may_differ, index->at[i], picks_in);
    if (!tests_index || !passes_agreement(graph, guard))
        return NO_GUARD;
    uint32_t loop = graph->cfg.blocks.at[picks_in].loop;
    if (loop == NONE || !value_is_divergent(&finder->may_differ, guard.node, picks_in))
        return GUARD_ALONE;
    return cfg_construct_holds(&graph->cfg, block, loop) ? GUARD_IN_LOOP : GUARD_PAST_LOOP;
}

/* The lanes that pass such a guard have one index. If they take turns, that is a waterfall. */
static enum guard find_guard(struct finder *finder, uint32_t descriptor, uint32_t block)
{
    struct guards guards = {0};
    enum guard found = NO_GUARD;
    find_sources(&finder->index, descriptor);
    guards_add_path(&guards, finder->graph, NONE, block, NONE);
    for (unsigned i = 0; i < guards.count; i++) {
        enum guard guard = guard_of(finder, guards.at[i], block);
        found = guard > found ? guard : found;
    }
    return found;
}

static enum descriptor_lanes lanes_of(struct finder *finder, const struct site *site,
                                      unsigned which, const struct descriptor *descriptor)
{
    const struct graph *graph = finder->graph;
    const uint32_t *inst = site_inst(graph, site), node = site_operands(graph, site)[which];
    if (!descriptor->is_indexed || !site_is_sound(site))
        return DESCRIPTOR_UNIFORM;
    bool runs = site_is_reached(graph, site);
    if (runs && graph->module->has_heaps && is_in_heap(graph->module, descriptor) &&
        value_is_divergent(&finder->may_differ, node, site->block))
        return DESCRIPTOR_LOOPED;
    /* For an atomic, the first operand is the texel pointer. */
    if (graph->module->has_nonuniform &&
        (is_decorated(finder, node) ||
         module_flag(graph->module, inst[inst_first_operand(inst)], ID_NONUNIFORM)))
        return DESCRIPTOR_DECORATED;
    enum guard guard = runs ? find_guard(finder, node, site->block) : GUARD_ALONE;
    if (guard >= GUARD_ALONE)
        return guard == GUARD_IN_LOOP ? DESCRIPTOR_LOOPED : DESCRIPTOR_UNIFORM;
    if (value_is_divergent(&finder->differs, node, site->block))
        return guard == GUARD_PAST_LOOP ? DESCRIPTOR_PAST_LOOP : DESCRIPTOR_DIFFERS;
    return guard == GUARD_PAST_LOOP ? DESCRIPTOR_LOOPED : DESCRIPTOR_UNIFORM;
}

void find_waterfalls(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->variant.graph;
    struct finder finder = {graph, .index = {graph, .scratch = scratch},
                            .test = {graph, .scratch = scratch}};
    finder.may_differ = (struct uniformity){graph, MAY_DIFFER_IN_WAVE, .scratch = scratch};
    finder.differs = (struct uniformity){graph, DIFFERS_IN_WAVE, .scratch = scratch};
    for (uint32_t s = 0; s < graph->sites.count; s++)
        for (unsigned i = 0; i < DESCRIPTOR_OPERANDS; i++) {
            struct descriptor *descriptor = &analysis->sites[s].descriptors[i];
            descriptor->lanes = (uint8_t)lanes_of(&finder, &graph->sites.at[s], i, descriptor);
        }
}
