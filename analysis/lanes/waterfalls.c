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

enum guard { NO_GUARD, GUARD_ALONE, GUARD_IN_LOOP };

/* As in `if (subgroupAllEqual(i))`, or `if (i == subgroupBroadcastFirst(i))`. */
static enum guard guard_of(const struct graph *graph, struct goal goal, uint32_t block)
{
    const struct node *test = graph_node(graph, goal.node);
    if (!node_computes(test, goal.value ? SpvOpIEqual : SpvOpINotEqual))
        return goal.value && node_is_subgroup(test, SUBGROUP_AGREEMENT) ? GUARD_ALONE : NO_GUARD;
    for (unsigned side = 0; side < 2; side++) {
        const struct node *picked = graph_node(graph, graph_plain(graph, test->operand[side]));
        if (!node_is_subgroup(picked, SUBGROUP_BROADCAST) &&
            !node_is_subgroup(picked, SUBGROUP_PICK) &&
            !node_is_subgroup(picked, SUBGROUP_AGREEMENT))
            continue;
        uint32_t loop = graph->cfg.blocks.at[picked->block].construct;
        if (loop == NONE || cfg_construct_holds(&graph->cfg, block, loop))
            return loop == NONE ? GUARD_ALONE : GUARD_IN_LOOP;
    }
    return NO_GUARD;
}

/* The lanes that pass such a guard have one index. In a loop, that is a waterfall. */
static enum guard find_guard(const struct graph *graph, uint32_t block)
{
    struct guards guards = {0};
    enum guard found = NO_GUARD;
    guards_add_path(&guards, graph, NONE, block, NONE);
    for (unsigned i = 0; i < guards.count; i++) {
        enum guard guard = guard_of(graph, guards.at[i], block);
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
    enum guard guard = runs ? find_guard(graph, site->block) : GUARD_ALONE;
    if (guard == GUARD_IN_LOOP && value_is_divergent(&finder->may_differ, node, site->block))
        return DESCRIPTOR_LOOPED;
    return !guard && value_is_divergent(&finder->differs, node, site->block) ? DESCRIPTOR_DIFFERS
                                                                             : DESCRIPTOR_UNIFORM;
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
