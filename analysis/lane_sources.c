#include "analysis/lane_sources.h"

static bool is_same_in_wave(uint32_t built_in)
{
    return built_in == SpvBuiltInWorkgroupId || built_in == SpvBuiltInNumWorkgroups ||
           built_in == SpvBuiltInViewIndex || built_in == SpvBuiltInDrawIndex ||
           built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupId ||
           built_in == SpvBuiltInNumSubgroups || built_in == SpvBuiltInBaseVertex ||
           built_in == SpvBuiltInBaseInstance;
}

/* Of what is loaded from it at a uniform address. */
static enum lane_source source_of_variable(const struct module *module, uint32_t id)
{
    const uint32_t *inst = module_def(module, id);
    uint32_t built_in = module_note(module, id)->built_in;
    if (inst_op(inst) != SpvOpVariable)
        return LANES_MAY_DIFFER;
    switch (inst[3]) {
    case SpvStorageClassInput:
        return built_in && is_same_in_wave(module->words[built_in]) ? LANES_FOLLOW_INPUTS
                                                                    : LANES_DIFFER;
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

static enum lane_source source_of_operation(uint32_t op)
{
    switch (op) {
    case SpvOpGroupNonUniformAll:
    case SpvOpGroupNonUniformAny:
    case SpvOpGroupNonUniformAllEqual:
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformBallot:
        return LANES_AGREE;
    case SpvOpGroupNonUniformBallotBitExtract:
    case SpvOpGroupNonUniformBallotFindLSB:
    case SpvOpGroupNonUniformBallotFindMSB:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap:
        return LANES_FOLLOW_INPUTS;
    case SpvOpGroupNonUniformElect:
        return LANES_DIFFER;
    case OP_BARRIER:
        return LANES_MAY_DIFFER;
    default:
        return op < OP_OWN && grammar_of(op)->family == FAMILY_SUBGROUP ? LANES_MAY_DIFFER
                                                                        : LANES_FOLLOW_INPUTS;
    }
}

enum lane_source lane_source_of(const struct graph *graph, const struct node *node)
{
    switch (node->kind) {
    case NODE_UNKNOWN:
    case NODE_GLOBAL:
        return LANES_MAY_DIFFER;
    case NODE_VARIABLE:
        return source_of_variable(graph->module, node->variable.id);
    case NODE_OPAQUE:
        return source_of_operation(node->op);
    default:
        return LANES_FOLLOW_INPUTS;
    }
}
