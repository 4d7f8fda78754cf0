#include "analysis/counts/built_ins.h"

#include "analysis/graph/loads.h"
#include "support/count.h"

enum { SMALLEST_WAVE = 32, LARGEST_WAVE = 64 };

/* Far beyond any framebuffer. It bounds no loop, but shows that `x + 1` cannot wrap around. */
enum { FARTHEST_PIXEL = 1 << 24 };

struct workgroup workgroup_of(const struct graph *graph)
{
    enum { MOST_WORKGROUPS = 64 };
    struct workgroup most = {0};
    for (uint32_t i = 0; i < graph->workgroups.count; i++) {
        uint64_t invocations = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            uint32_t size = (uint32_t)graph_value(graph, graph->workgroups.at[i].axis[axis]);
            invocations = count_multiply(invocations, size);
            most.size[axis] = (uint32_t)count_max(most.size[axis], size);
        }
        if (!invocations || invocations > INT32_MAX || i == MOST_WORKGROUPS)
            return (struct workgroup){0};
        most.invocations = (uint32_t)count_max(most.invocations, invocations);
    }
    return most;
}

static struct interval range_in_workgroup(const struct graph *graph, uint32_t built_in,
                                          uint32_t axis, struct interval whole)
{
    struct workgroup workgroup = workgroup_of(graph);
    if (!workgroup.invocations)
        return whole;
    uint32_t waves = (workgroup.invocations + SMALLEST_WAVE - 1) / SMALLEST_WAVE;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
        return axis < 3 ? interval_of(0, workgroup.size[axis] - 1) : whole;
    case SpvBuiltInLocalInvocationIndex:
        return interval_of(0, workgroup.invocations - 1);
    case SpvBuiltInSubgroupId:
        return interval_of(0, waves - 1);
    case SpvBuiltInNumSubgroups:
        return interval_of(1, waves);
    default:
        return whole;
    }
}

/* The built-in that a node loads, and which of its components; or NONE. */
static uint32_t loaded_built_in(const struct graph *graph, uint32_t node, uint32_t *axis)
{
    const struct module *module = graph->module;
    uint32_t variable = loaded_variable(graph, node);
    uint32_t word = variable ? module_note(module, variable)->built_in : 0;
    struct member member;
    if (!word || !loaded_member(graph, node, &member))
        return NONE;
    *axis = member.depth ? member.path[0] : 0;
    return module->words[word];
}

bool is_id_on_unit_axis(const struct graph *graph, uint32_t node)
{
    uint32_t axis = 0, built_in = loaded_built_in(graph, node, &axis);
    return (built_in == SpvBuiltInGlobalInvocationId || built_in == SpvBuiltInLocalInvocationId) &&
           range_in_workgroup(graph, SpvBuiltInLocalInvocationId, axis, interval_of(0, UINT32_MAX))
                   .high == 0;
}

struct interval range_of_built_in(const struct graph *graph, uint32_t node, struct number_type type)
{
    struct interval whole = interval_whole(type);
    uint32_t axis = 0, built_in = loaded_built_in(graph, node, &axis);
    if (built_in == NONE)
        return whole;
    if (type.order == ORDER_FLOAT)
        return built_in == SpvBuiltInFragCoord && axis < 2 ? interval_of(0, FARTHEST_PIXEL) : whole;
    if (built_in == SpvBuiltInSubgroupSize)
        return interval_of(SMALLEST_WAVE, LARGEST_WAVE);
    if (built_in == SpvBuiltInSubgroupLocalInvocationId)
        return interval_of(0, LARGEST_WAVE - 1);
    return range_in_workgroup(graph, built_in, axis, whole);
}
