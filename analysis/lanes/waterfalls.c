#include "analysis/lanes/waterfalls.h"

#include "analysis/counts/conditions.h"
#include "analysis/graph/marks.h"
#include "analysis/lanes/uniformity.h"

struct finder {
    const struct graph *graph;
    const struct resources *resources;
    const bool *decorated; /* by node, or NULL */
    struct uniformity may_differ, differs;
};

/* Subgroup operations are how shaders make a value uniform, but for those that only swap lanes. */
static bool ends_decoration(const struct node *node)
{
    bool is_subgroup = node->kind == NODE_OPAQUE && node->op >= OP_SUBGROUP && node->op < OP_GLSL;
    return node_comes_from(node, FROM_MEMORY) ||
           (is_subgroup && !node_is_subgroup(node, SUBGROUP_SWAP) &&
            !node_is_subgroup(node, SUBGROUP_QUAD_PICK));
}

static const bool *find_decorated(const struct graph *graph, struct arena *scratch)
{
    bool *marks = ARENA_ARRAY(scratch, bool, graph->nodes->all.count);
    for (uint32_t n = 0; n < graph->nodes->all.count; n++)
        marks[n] = graph_node(graph, n)->kind == NODE_NONUNIFORM;
    spread_marks(graph, marks, ends_decoration);
    return marks;
}

static bool is_in_heap(const struct finder *finder, struct handle handle)
{
    const struct module *module = finder->graph->module;
    bool found = module->has_heaps && handle.is_unlisted;
    for (uint32_t i = 0; module->has_heaps && !found && i < handle.count; i++)
        found = module_heap_name(module, finder->resources->variables.at[handle.first + i]);
    return found;
}

/* A node, and the nearest of those that it is computed from. */
struct sources {
    uint32_t at[64];
    unsigned count;
};

static bool has_source(const struct sources *sources, uint32_t node)
{
    for (unsigned i = 0; i < sources->count; i++)
        if (sources->at[i] == node)
            return true;
    return false;
}

static struct sources sources_of(const struct graph *graph, uint32_t index)
{
    struct sources sources = {{index}, 1};
    for (unsigned s = 0; s < sources.count; s++) {
        const struct node *node = graph_node(graph, sources.at[s]);
        for (unsigned i = 0; i < node_input_count(node); i++)
            if (sources.count < sizeof sources.at / sizeof *sources.at &&
                graph_node(graph, node->operand[i])->kind > NODE_VARIABLE &&
                !has_source(&sources, node->operand[i]))
                sources.at[sources.count++] = node->operand[i];
    }
    return sources;
}

/* A test passes the lanes that agree if it is true; but `!=`, and a vote on it, if it is false. */
static bool passes_agreement(const struct graph *graph, struct goal guard)
{
    const struct node *test = graph_node(graph, guard.node);
    while (test->kind == NODE_OPAQUE || node_comes_from(test, FROM_FORMULA))
        test = graph_node(graph, test->operand[0]);
    if (node_computes(test, SpvOpINotEqual) || node_computes(test, SpvOpFUnordNotEqual))
        return !guard.value;
    return guard.value || (test->kind == NODE_COMPUTE && test->op >= SpvOpUGreaterThan &&
                           test->op <= SpvOpSLessThanEqual);
}

enum guard { NO_GUARD, GUARD_PAST_LOOP, GUARD_ALONE, GUARD_IN_LOOP };

/* As in `if (subgroupAllEqual(i))`, or `if (i == subgroupBroadcastFirst(i))`, for this index. */
static enum guard guard_of(struct finder *finder, struct goal guard, const struct sources *index,
                           uint32_t block)
{
    const struct graph *graph = finder->graph;
    struct sources test = sources_of(graph, guard.node);
    uint32_t picks_in = NONE;
    for (unsigned i = test.count; i-- > 0;) {
        const struct node *node = graph_node(graph, test.at[i]);
        if (node_is_subgroup(node, SUBGROUP_BROADCAST) || node_is_subgroup(node, SUBGROUP_PICK) ||
            node_is_subgroup(node, SUBGROUP_AGREEMENT))
            picks_in = node->block;
    }
    bool tests_index = false;
    for (unsigned i = 0; picks_in != NONE && !tests_index && i < index->count; i++)
        tests_index = has_source(&test, index->at[i]) &&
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
    struct sources index = sources_of(finder->graph, descriptor);
    enum guard found = NO_GUARD;
    guards_add_path(&guards, finder->graph, NONE, block, NONE);
    for (unsigned i = 0; i < guards.count; i++) {
        enum guard guard = guard_of(finder, guards.at[i], &index, block);
        found = guard > found ? guard : found;
    }
    return found;
}

static enum descriptor_lanes lanes_of(struct finder *finder, const struct site *site, uint32_t node,
                                      struct handle handle)
{
    const struct graph *graph = finder->graph;
    const uint32_t *inst = site_inst(graph, site);
    if (!node || !handle.is_indexed || !site_is_sound(site))
        return DESCRIPTOR_UNIFORM;
    bool runs = site_is_reached(graph, site);
    if (runs && is_in_heap(finder, handle) &&
        value_is_divergent(&finder->may_differ, node, site->block))
        return DESCRIPTOR_LOOPED;
    /* For an atomic, the first operand is the texel pointer. */
    if (finder->decorated &&
        (finder->decorated[node] ||
         module_flag(graph->module, inst[inst_first_operand(inst)], ID_NONUNIFORM)))
        return DESCRIPTOR_DECORATED;
    enum guard guard = runs ? find_guard(finder, node, site->block) : GUARD_ALONE;
    if (guard >= GUARD_ALONE)
        return guard == GUARD_IN_LOOP ? DESCRIPTOR_LOOPED : DESCRIPTOR_UNIFORM;
    if (value_is_divergent(&finder->differs, node, site->block))
        return guard == GUARD_PAST_LOOP ? DESCRIPTOR_PAST_LOOP : DESCRIPTOR_DIFFERS;
    return guard == GUARD_PAST_LOOP ? DESCRIPTOR_LOOPED : DESCRIPTOR_UNIFORM;
}

const struct site_lanes *find_waterfalls(const struct graph *graph,
                                         const struct resources *resources, struct arena *scratch)
{
    if (!resources->has_indexed)
        return NULL;
    struct finder finder = {graph, resources,
                            graph->module->has_nonuniform ? find_decorated(graph, scratch) : NULL,
                            uniformity_start(graph, MAY_DIFFER_IN_WAVE, scratch),
                            uniformity_start(graph, DIFFERS_IN_WAVE, scratch)};
    struct site_lanes *lanes =
        ARENA_ARRAY(graph->module->arena, struct site_lanes, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        lanes[s].image =
            (uint8_t)lanes_of(&finder, site, site_image(graph, site), resources->sites[s].image);
        lanes[s].sampler = (uint8_t)lanes_of(&finder, site, site_sampler(graph, site),
                                             resources->sites[s].sampler);
    }
    return lanes;
}
