/* Where differences between the lanes of a wave start. */
#include "analysis/lanes/uniformity.h"

/* clang-format off */
static enum lane_source source_of_input(const struct module *module, uint32_t id, bool in_quad)
{
    const struct note *note = module_note(module, id);
    const uint32_t *type = module_variable_type(module, id);
    unsigned flags = inst_op(type) == SpvOpTypeStruct ? module_note(module, type[1])->flags : 0;
    switch (note->built_in ? module->words[note->built_in] : NONE) {
    case SpvBuiltInWorkgroupId: case SpvBuiltInNumWorkgroups: case SpvBuiltInViewIndex:
    case SpvBuiltInDrawIndex: case SpvBuiltInSubgroupSize: case SpvBuiltInSubgroupId:
    case SpvBuiltInNumSubgroups: case SpvBuiltInBaseVertex: case SpvBuiltInBaseInstance:
        return LANES_FOLLOW_INPUTS;
    case SpvBuiltInFrontFacing: case SpvBuiltInPrimitiveId: case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex: case SpvBuiltInSampleId:
        return in_quad ? LANES_AGREE : LANES_DIFFER;
    default:
        return in_quad && !note->built_in && (note->flags | flags) & NOTE_FLAT ? LANES_AGREE
                                                                               : LANES_DIFFER;
    }
}
/* clang-format on */

/* An invocation's id along an axis on which the workgroup is 1 wide. */
static bool is_id_on_unit_axis(const struct graph *graph, uint32_t node)
{
    struct built_in input = loaded_built_in(graph, node);
    return (input.name == SpvBuiltInGlobalInvocationId ||
            input.name == SpvBuiltInLocalInvocationId) &&
           input.axis < 3 && workgroup_of(graph).size[input.axis] == 1;
}

/* Of what is loaded from it at a uniform address. */
static enum lane_source source_of_variable(const struct module *module, uint32_t id, bool in_quad)
{
    switch (module_variable_storage(module, id)) {
    case SpvStorageClassInput:
        return source_of_input(module, id, in_quad);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassCrossWorkgroup:
        return LANES_FOLLOW_INPUTS;
    default:
        return LANES_MAY_DIFFER;
    }
}

static const struct {
    uint8_t in_wave, in_quad; /* enum lane_source */
} subgroup_sources[SUBGROUP_KINDS] = {
    [SUBGROUP_ANYTHING] = {LANES_MAY_DIFFER, LANES_MAY_DIFFER},
    [SUBGROUP_POSITION] = {LANES_DIFFER, LANES_DIFFER},
    [SUBGROUP_AGREEMENT] = {LANES_AGREE, LANES_AGREE},
    [SUBGROUP_BROADCAST] = {LANES_AGREE, LANES_AGREE},
    [SUBGROUP_PICK] = {LANES_FOLLOW_INDEX, LANES_FOLLOW_INDEX},
    [SUBGROUP_QUAD_PICK] = {LANES_FOLLOW_INPUTS, LANES_FOLLOW_INDEX},
    [SUBGROUP_QUAD_VOTE] = {LANES_DIFFER, LANES_AGREE},
    [SUBGROUP_SWAP] = {LANES_FOLLOW_INPUTS, LANES_FOLLOW_INPUTS},
};

static enum lane_source source_of_operation(uint32_t op, bool in_quad)
{
    if (op >= OP_SUBGROUP && op < OP_SUBGROUP + SUBGROUP_KINDS)
        return in_quad ? subgroup_sources[op - OP_SUBGROUP].in_quad
                       : subgroup_sources[op - OP_SUBGROUP].in_wave;
    if (in_quad && op >= SpvOpDPdxCoarse && op <= SpvOpFwidthCoarse)
        return LANES_AGREE;
    return op == OP_BARRIER || op == OP_OUTLINED_CALL ? LANES_MAY_DIFFER : LANES_FOLLOW_INPUTS;
}

/* A sum, or the like, of a value and its swaps in both directions. It is only for remarks. */
static bool reduces_quad(const struct graph *graph, const struct node *node)
{
    for (uint32_t op = node->op, swaps = 0; swaps < 2; swaps++) {
        if (!node_computes(node, op))
            return false;
        bool swaps_first = node_is_subgroup(graph_node(graph, node->operand[0]), SUBGROUP_SWAP);
        if (!node_is_subgroup(graph_node(graph, node->operand[!swaps_first]), SUBGROUP_SWAP))
            return false;
        node = graph_node(graph, node->operand[swaps_first]);
    }
    return true;
}

enum lane_source lane_source_of(const struct graph *graph, uint32_t index, bool in_quad)
{
    const struct node *node = graph_node(graph, index);
    const struct access *access =
        node->kind == NODE_TEXEL ? &graph->sites.at[node->texel.site].signature->access : NULL;
    switch (node->kind) {
    case NODE_UNKNOWN:
        return LANES_MAY_DIFFER;
    case NODE_VARIABLE:
        return source_of_variable(graph->module, node->variable.id, in_quad);
    case NODE_TEXEL: /* equal operands give each lane a result of its own */
        return access->action == ACCESS_ATOMIC || access->shape == SHAPE_SUBPASS
                   ? LANES_DIFFER
                   : LANES_FOLLOW_INPUTS;
    case NODE_COMPONENT:
        return graph->workgroups.count && is_id_on_unit_axis(graph, index) ? LANES_AGREE
                                                                           : LANES_FOLLOW_INPUTS;
    case NODE_COMPUTE:
    case NODE_OPAQUE:
        return in_quad && reduces_quad(graph, node) ? LANES_AGREE
                                                    : source_of_operation(node->op, in_quad);
    default:
        return LANES_FOLLOW_INPUTS;
    }
}
