/* Operations across lanes. Each result is pinned, since it depends on which lanes run. */
#include <string.h>

#include "analysis/walk/walker.h"

/* What comes before the value. */
enum leading_operands { NO_SCOPE, SCOPE, SCOPE_AND_OPERATION, SET_AND_NUMBER = 2 };

static const struct subgroup_operation {
    uint16_t first, last; /* opcodes */
    uint8_t leading;      /* enum leading_operands */
    uint8_t kind;         /* enum subgroup_kind; with a group operation, that of a reduction */
    bool is_componentwise;
} operations[] = {
    {SpvOpGroupAll, SpvOpGroupAny, SCOPE, SUBGROUP_AGREEMENT, false},
    {SpvOpGroupBroadcast, SpvOpGroupBroadcast, SCOPE, SUBGROUP_BROADCAST, true},
    {SpvOpGroupIAdd, SpvOpGroupSMax, SCOPE_AND_OPERATION, SUBGROUP_AGREEMENT, true},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformElect, SCOPE, SUBGROUP_POSITION, false},
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAllEqual, SCOPE, SUBGROUP_AGREEMENT, false},
    {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBroadcastFirst, SCOPE, SUBGROUP_BROADCAST,
     true},
    {SpvOpGroupNonUniformBallot, SpvOpGroupNonUniformBallot, SCOPE, SUBGROUP_AGREEMENT, false},
    {SpvOpGroupNonUniformInverseBallot, SpvOpGroupNonUniformInverseBallot, SCOPE, SUBGROUP_POSITION,
     false},
    {SpvOpGroupNonUniformBallotBitExtract, SpvOpGroupNonUniformBallotBitExtract, SCOPE,
     SUBGROUP_SWAP, false},
    {SpvOpGroupNonUniformBallotBitCount, SpvOpGroupNonUniformBallotBitCount, SCOPE_AND_OPERATION,
     SUBGROUP_SWAP, false},
    {SpvOpGroupNonUniformBallotFindLSB, SpvOpGroupNonUniformBallotFindMSB, SCOPE, SUBGROUP_SWAP,
     false},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffle, SCOPE, SUBGROUP_PICK, true},
    {SpvOpGroupNonUniformShuffleXor, SpvOpGroupNonUniformShuffleDown, SCOPE, SUBGROUP_SWAP, true},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, SCOPE_AND_OPERATION,
     SUBGROUP_AGREEMENT, true},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadBroadcast, SCOPE,
     SUBGROUP_QUAD_PICK, true},
    {SpvOpGroupNonUniformQuadSwap, SpvOpGroupNonUniformQuadSwap, SCOPE, SUBGROUP_SWAP, true},
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupBallotKHR, NO_SCOPE, SUBGROUP_AGREEMENT, false},
    {SpvOpSubgroupFirstInvocationKHR, SpvOpSubgroupFirstInvocationKHR, NO_SCOPE, SUBGROUP_BROADCAST,
     true},
    {SpvOpSubgroupAllKHR, SpvOpSubgroupAllEqualKHR, NO_SCOPE, SUBGROUP_AGREEMENT, false},
    {SpvOpGroupNonUniformRotateKHR, SpvOpGroupNonUniformRotateKHR, SCOPE, SUBGROUP_SWAP, true},
    {SpvOpSubgroupReadInvocationKHR, SpvOpSubgroupReadInvocationKHR, NO_SCOPE, SUBGROUP_BROADCAST,
     true},
    {SpvOpGroupIAddNonUniformAMD, SpvOpGroupSMaxNonUniformAMD, SCOPE_AND_OPERATION,
     SUBGROUP_AGREEMENT, true},
    {ExtOpGroupNonUniformQuadAllKHR, ExtOpGroupNonUniformQuadAnyKHR, NO_SCOPE, SUBGROUP_QUAD_VOTE,
     false},
    {SpvOpGroupNonUniformPartitionNV, SpvOpGroupNonUniformPartitionNV, NO_SCOPE, SUBGROUP_SWAP,
     false},
    {SpvOpIsHelperInvocationEXT, SpvOpIsHelperInvocationEXT, NO_SCOPE, SUBGROUP_POSITION, false},
    {SpvOpSubgroupShuffleINTEL, SpvOpSubgroupShuffleINTEL, NO_SCOPE, SUBGROUP_PICK, true},
    {SpvOpSubgroupShuffleDownINTEL, SpvOpSubgroupShuffleUpINTEL, NO_SCOPE, SUBGROUP_ANYTHING,
     false},
    {SpvOpSubgroupShuffleXorINTEL, SpvOpSubgroupShuffleXorINTEL, NO_SCOPE, SUBGROUP_SWAP, true},
    {SpvOpGroupIMulKHR, SpvOpGroupLogicalXorKHR, SCOPE_AND_OPERATION, SUBGROUP_AGREEMENT, true},
};

/* Those of SPV_AMD_shader_ballot: two swizzles, WriteInvocationAMD and MbcntAMD. */
static const struct subgroup_operation amd_operations[] = {
    {1, 2, SET_AND_NUMBER, SUBGROUP_SWAP, true},
    {3, 4, SET_AND_NUMBER, SUBGROUP_POSITION, false},
};

static const struct subgroup_operation *find_operation(const struct module *module,
                                                       const struct inst *inst)
{
    const struct subgroup_operation *table = operations;
    size_t count = sizeof operations / sizeof *operations;
    uint32_t op = inst->op;
    if (op == SpvOpExtInst) {
        const char *set = inst_string(module_def(module, inst->operand[0]), 2);
        table = amd_operations;
        count = sizeof amd_operations / sizeof *amd_operations;
        op = set && !strcmp(set, "SPV_AMD_shader_ballot") ? inst->operand[1] : 0;
    }
    for (size_t i = 0; i < count; i++)
        if (table[i].first <= op && op <= table[i].last)
            return &table[i];
    return NULL;
}

static enum subgroup_kind kind_of(const struct walker *walker,
                                  const struct subgroup_operation *operation,
                                  const struct inst *inst)
{
    enum { QUAD = 4, WIDEST_WAVE = 64 };
    if (operation->leading != SCOPE_AND_OPERATION || inst->op == SpvOpExtInst ||
        inst->operand[1] == SpvGroupOperationReduce)
        return operation->kind;
    if (inst->operand[1] != SpvGroupOperationClusteredReduce || inst->operand_count < 4)
        return SUBGROUP_POSITION;
    const struct value *cluster = value_of(walker, inst->operand[3]);
    const struct node *size = node_at(walker->nodes, cluster->count ? nodes_of(cluster)[0] : 0);
    if (size->kind != NODE_CONSTANT)
        return SUBGROUP_ANYTHING;
    if (node_value(size) >= WIDEST_WAVE)
        return SUBGROUP_AGREEMENT;
    return node_value(size) >= QUAD ? SUBGROUP_QUAD_VOTE : SUBGROUP_POSITION;
}

/* If it is componentwise, its first input is the value's component, and its second the rest. */
bool build_subgroup_operation(struct walker *walker, const struct inst *inst)
{
    const struct subgroup_operation *operation = find_operation(walker->module, inst);
    if (!operation || !inst->result.count || inst->operand_count < operation->leading)
        return false;
    uint32_t first = operation->leading, op = OP_SUBGROUP + kind_of(walker, operation, inst);
    const struct value *value =
        value_of(walker, first < inst->operand_count ? inst->operand[first] : 0);
    bool is_componentwise = operation->is_componentwise && value->count == inst->result.count;
    struct dependence rest = {0};
    for (uint32_t i = first + is_componentwise; i < inst->operand_count; i++) {
        const struct value *operand = value_of(walker, inst->operand[i]);
        if (!operand->count)
            return false;
        for (uint32_t c = 0; c < operand->count; c++)
            dependence_add(walker->nodes, &rest, nodes_of(operand)[c]);
    }
    uint32_t components[MAX_COMPONENTS],
        others = dependence_node(walker->nodes, &rest, SpvOpNop, false);
    for (uint32_t i = 0; i < inst->result.count; i++) {
        struct dependence inputs = {{is_componentwise ? nodes_of(value)[i] : others, others}, 2};
        components[i] = dependence_node(walker->nodes, &inputs, op, true);
    }
    define(walker, inst->id, inst->result, components);
    return true;
}
