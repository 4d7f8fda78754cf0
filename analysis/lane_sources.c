#include "analysis/lane_sources.h"

static bool is_same_in_wave(uint32_t built_in)
{
    return built_in == SpvBuiltInWorkgroupId || built_in == SpvBuiltInNumWorkgroups ||
           built_in == SpvBuiltInViewIndex || built_in == SpvBuiltInDrawIndex ||
           built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupId ||
           built_in == SpvBuiltInNumSubgroups || built_in == SpvBuiltInBaseVertex ||
           built_in == SpvBuiltInBaseInstance;
}

static bool is_same_in_primitive(uint32_t built_in)
{
    return built_in == SpvBuiltInFrontFacing || built_in == SpvBuiltInPrimitiveId ||
           built_in == SpvBuiltInLayer || built_in == SpvBuiltInViewportIndex ||
           built_in == SpvBuiltInSampleId;
}

static enum lane_source source_of_input(const struct module *module, uint32_t id)
{
    const struct note *note = module_note(module, id);
    if (!note->built_in) {
        const uint32_t *type = module_variable_type(module, id);
        unsigned flags = inst_op(type) == SpvOpTypeStruct ? module_note(module, type[1])->flags : 0;
        return (note->flags | flags) & NOTE_FLAT ? PRIMITIVES_DIFFER : LANES_DIFFER;
    }
    if (is_same_in_wave(module->words[note->built_in]))
        return LANES_FOLLOW_INPUTS;
    return is_same_in_primitive(module->words[note->built_in]) ? PRIMITIVES_DIFFER : LANES_DIFFER;
}

/* Of what is loaded from it at a uniform address. */
static enum lane_source source_of_variable(const struct module *module, uint32_t id)
{
    switch (module_variable_storage(module, id)) {
    case SpvStorageClassInput:
        return source_of_input(module, id);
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
    case OP_REDUCTION:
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
