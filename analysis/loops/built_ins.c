#include "analysis/loops/built_ins.h"

#include "analysis/loops/loads.h"

enum { HEADER_WORDS = 5, SMALLEST_WAVE = 32, LARGEST_WAVE = 64 };

/* Far beyond any framebuffer. It bounds no loop, but shows that `x + 1` cannot wrap around. */
enum { FARTHEST_PIXEL = 1 << 24 };

static void add_size(struct workgroup *workgroup, const uint32_t size[3])
{
    double invocations = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        invocations *= size[axis];
        if (size[axis] > workgroup->size[axis])
            workgroup->size[axis] = size[axis];
    }
    if (invocations > workgroup->invocations)
        workgroup->invocations = invocations;
    workgroup->is_known &= invocations > 0;
}

/* 0 unless it is constant. */
static uint32_t constant_of(const struct solution *written, uint32_t id, uint32_t component)
{
    return (uint32_t)solution_value(written, graph_component(written->graph, id, component));
}

static bool is_size_of_selected_entry(const struct graph *graph, const uint32_t *inst)
{
    if ((inst_op(inst) != SpvOpExecutionMode && inst_op(inst) != SpvOpExecutionModeId) ||
        inst_length(inst) < 6 ||
        (inst[2] != SpvExecutionModeLocalSize && inst[2] != SpvExecutionModeLocalSizeId))
        return false;
    uint32_t function = module_link(graph->module, inst[1], SpvOpFunction);
    return function != NONE && graph->functions.at[function].root == ROOT_ENTRY;
}

static bool declares_size_constant(const struct module *module, const uint32_t *inst)
{
    return inst_op(inst) == SpvOpDecorate && inst_length(inst) > 3 &&
           inst[2] == SpvDecorationBuiltIn && inst[3] == SpvBuiltInWorkgroupSize &&
           inst_op(module_def(module, inst[1])) != SpvOpVariable;
}

/* A constant that is decorated WorkgroupSize overrides the execution modes. */
static void read_size(struct workgroup *workgroup)
{
    const struct solution *written = workgroup->written;
    const struct module *module = written->graph->module;
    struct workgroup by_mode = {written, true, true, {0}, 0}, by_constant = by_mode;
    bool has_constant = false;
    FOR_EACH_INST(inst, module->words + HEADER_WORDS, module->declarations) {
        uint32_t size[3];
        if (declares_size_constant(module, inst)) {
            for (unsigned axis = 0; axis < 3; axis++)
                size[axis] = constant_of(written, inst[1], axis);
            add_size(&by_constant, size);
            has_constant = true;
        } else if (is_size_of_selected_entry(written->graph, inst)) {
            for (unsigned axis = 0; axis < 3; axis++)
                size[axis] = inst[2] == SpvExecutionModeLocalSize
                                 ? inst[3 + axis]
                                 : constant_of(written, inst[3 + axis], 0);
            add_size(&by_mode, size);
        }
    }
    *workgroup = has_constant ? by_constant : by_mode;
    workgroup->is_known &= workgroup->invocations > 0 && workgroup->invocations <= INT32_MAX;
}

static struct interval range_in_workgroup(struct workgroup *workgroup, uint32_t built_in,
                                          uint32_t axis, struct interval whole)
{
    if (!workgroup->was_read)
        read_size(workgroup);
    if (!workgroup->is_known)
        return whole;
    uint32_t waves = ((uint32_t)workgroup->invocations + SMALLEST_WAVE - 1) / SMALLEST_WAVE;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
        return axis < 3 ? interval_of(0, workgroup->size[axis] - 1) : whole;
    case SpvBuiltInLocalInvocationIndex:
        return interval_of(0, workgroup->invocations - 1);
    case SpvBuiltInSubgroupId:
        return interval_of(0, waves - 1);
    case SpvBuiltInNumSubgroups:
        return interval_of(1, waves);
    default:
        return whole;
    }
}

/* The built-in that a node loads, and which of its components; or NONE. */
static uint32_t loaded_built_in(const struct workgroup *workgroup, const struct solution *solution,
                                uint32_t node, uint32_t *axis)
{
    const struct module *module = solution->graph->module;
    uint32_t variable = loaded_variable(solution, node);
    uint32_t word = variable ? module_note(module, variable)->built_in : 0;
    struct member member;
    if (!word || !loaded_member(solution, workgroup->written->graph, node, &member))
        return NONE;
    *axis = member.depth ? member.path[0] : 0;
    return module->words[word];
}

bool is_id_on_unit_axis(struct workgroup *workgroup, const struct solution *solution, uint32_t node)
{
    uint32_t axis = 0, built_in = loaded_built_in(workgroup, solution, node, &axis);
    return (built_in == SpvBuiltInGlobalInvocationId || built_in == SpvBuiltInLocalInvocationId) &&
           range_in_workgroup(workgroup, SpvBuiltInLocalInvocationId, axis,
                              interval_of(0, UINT32_MAX))
                   .high == 0;
}

struct interval range_of_built_in(struct workgroup *workgroup, const struct solution *solution,
                                  uint32_t node, struct number_type type)
{
    struct interval whole = interval_whole(type);
    uint32_t axis = 0, built_in = loaded_built_in(workgroup, solution, node, &axis);
    if (built_in == NONE)
        return whole;
    if (type.order == ORDER_FLOAT)
        return built_in == SpvBuiltInFragCoord && axis < 2 ? interval_of(0, FARTHEST_PIXEL) : whole;
    if (built_in == SpvBuiltInSubgroupSize)
        return interval_of(SMALLEST_WAVE, LARGEST_WAVE);
    if (built_in == SpvBuiltInSubgroupLocalInvocationId)
        return interval_of(0, LARGEST_WAVE - 1);
    return range_in_workgroup(workgroup, built_in, axis, whole);
}
