/* Operations across lanes. Each result is pinned, since it depends on which lanes run. */
#include <string.h>

#include "analysis/walk/walker.h"

/* The word of the value, by what comes before it. */
enum { NO_SCOPE = 3, SCOPE, OPERATION, EXTENDED = OPERATION };

/* Those of SPV_AMD_shader_ballot follow the opcodes: two swizzles, WriteInvocation and Mbcnt. */
enum { AMD_BALLOT = UINT16_MAX };

#define GROUP(name) SpvOpGroupNonUniform##name

static const struct subgroup_operation {
    uint32_t first, last; /* opcodes */
    uint8_t value;
    uint8_t kind; /* enum subgroup_kind; with a group operation, that of a reduction */
} operations[] = {
    {SpvOpGroupAll, SpvOpGroupAny, SCOPE, SUBGROUP_AGREEMENT},
    {SpvOpGroupBroadcast, SpvOpGroupBroadcast, SCOPE, SUBGROUP_BROADCAST},
    {SpvOpGroupIAdd, SpvOpGroupSMax, OPERATION, SUBGROUP_AGREEMENT},
    {GROUP(Elect), GROUP(Elect), SCOPE, SUBGROUP_POSITION},
    {GROUP(All), GROUP(AllEqual), SCOPE, SUBGROUP_AGREEMENT},
    {GROUP(Broadcast), GROUP(BroadcastFirst), SCOPE, SUBGROUP_BROADCAST},
    {GROUP(Ballot), GROUP(Ballot), SCOPE, SUBGROUP_AGREEMENT},
    {GROUP(InverseBallot), GROUP(InverseBallot), SCOPE, SUBGROUP_POSITION},
    {GROUP(BallotBitExtract), GROUP(BallotBitExtract), SCOPE, SUBGROUP_SWAP},
    {GROUP(BallotBitCount), GROUP(BallotBitCount), OPERATION, SUBGROUP_SWAP},
    {GROUP(BallotFindLSB), GROUP(BallotFindMSB), SCOPE, SUBGROUP_SWAP},
    {GROUP(Shuffle), GROUP(Shuffle), SCOPE, SUBGROUP_PICK},
    {GROUP(ShuffleXor), GROUP(ShuffleDown), SCOPE, SUBGROUP_SWAP},
    {GROUP(IAdd), GROUP(LogicalXor), OPERATION, SUBGROUP_AGREEMENT},
    {GROUP(QuadBroadcast), GROUP(QuadBroadcast), SCOPE, SUBGROUP_QUAD_PICK},
    {GROUP(QuadSwap), GROUP(QuadSwap), SCOPE, SUBGROUP_SWAP},
    {GROUP(RotateKHR), GROUP(RotateKHR), SCOPE, SUBGROUP_SWAP},
    {GROUP(PartitionNV), GROUP(PartitionNV), NO_SCOPE, SUBGROUP_SWAP},
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupBallotKHR, NO_SCOPE, SUBGROUP_AGREEMENT},
    {SpvOpSubgroupFirstInvocationKHR, SpvOpSubgroupFirstInvocationKHR, NO_SCOPE,
     SUBGROUP_BROADCAST},
    {SpvOpSubgroupAllKHR, SpvOpSubgroupAllEqualKHR, NO_SCOPE, SUBGROUP_AGREEMENT},
    {SpvOpSubgroupReadInvocationKHR, SpvOpSubgroupReadInvocationKHR, NO_SCOPE, SUBGROUP_BROADCAST},
    {SpvOpGroupIAddNonUniformAMD, SpvOpGroupSMaxNonUniformAMD, OPERATION, SUBGROUP_AGREEMENT},
    {ExtOpGroupNonUniformQuadAllKHR, ExtOpGroupNonUniformQuadAnyKHR, NO_SCOPE, SUBGROUP_QUAD_VOTE},
    {SpvOpIsHelperInvocationEXT, SpvOpIsHelperInvocationEXT, NO_SCOPE, SUBGROUP_POSITION},
    {SpvOpSubgroupShuffleINTEL, SpvOpSubgroupShuffleINTEL, NO_SCOPE, SUBGROUP_PICK},
    {SpvOpSubgroupShuffleDownINTEL, SpvOpSubgroupShuffleUpINTEL, NO_SCOPE, SUBGROUP_ANYTHING},
    {SpvOpSubgroupShuffleXorINTEL, SpvOpSubgroupShuffleXorINTEL, NO_SCOPE, SUBGROUP_SWAP},
    {SpvOpGroupIMulKHR, SpvOpGroupLogicalXorKHR, OPERATION, SUBGROUP_AGREEMENT},
    {AMD_BALLOT + 1, AMD_BALLOT + 2, EXTENDED, SUBGROUP_SWAP},
    {AMD_BALLOT + 3, AMD_BALLOT + 4, EXTENDED, SUBGROUP_POSITION},
};

static const struct subgroup_operation *find_operation(const struct module *module,
                                                       const uint32_t *words)
{
    uint64_t op = inst_op(words);
    const char *set = op == SpvOpExtInst ? inst_string(module_def(module, words[3]), 2) : NULL;
    if (set && !strcmp(set, "SPV_AMD_shader_ballot"))
        op = AMD_BALLOT + (uint64_t)words[4];
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (operations[i].first <= op && op <= operations[i].last)
            return &operations[i];
    return NULL;
}

static enum subgroup_kind kind_of(const struct walker *walker,
                                  const struct subgroup_operation *operation, const uint32_t *words)
{
    enum { QUAD = 4, WIDEST_WAVE = 64 };
    if (operation->value != OPERATION || inst_op(words) == SpvOpExtInst ||
        words[4] == SpvGroupOperationReduce)
        return operation->kind;
    if (words[4] != SpvGroupOperationClusteredReduce || inst_length(words) < 7)
        return SUBGROUP_POSITION;
    const struct value *cluster = value_of(walker, words[6]);
    uint64_t size = cluster->count ? graph_value(walker->graph, *cluster->at) : 0;
    if (size < QUAD)
        return size ? SUBGROUP_POSITION : SUBGROUP_ANYTHING;
    return size < WIDEST_WAVE ? SUBGROUP_QUAD_VOTE : SUBGROUP_AGREEMENT;
}

/* If it is componentwise, its first input is the value's component, and its second the rest. */
bool build_subgroup_operation(struct walker *walker, const uint32_t *words)
{
    const struct subgroup_operation *operation = find_operation(walker->module, words);
    struct layout type = layout(walker, operation ? words[1] : 0);
    if (!operation || !type.count || inst_length(words) < operation->value)
        return false;
    uint32_t first = operation->value, op = OP_SUBGROUP + kind_of(walker, operation, words);
    const struct value *value = value_of(walker, first < inst_length(words) ? words[first] : 0);
    bool is_componentwise = value->count == type.count && inst_op(words) != GROUP(PartitionNV);
    uint32_t rest = NO_NODE, *out = new_components(walker, type.count);
    for (uint32_t i = first + is_componentwise; i < inst_length(words); i++) {
        if (!value_of(walker, words[i])->count)
            return false;
        rest = depend_on(walker, SpvOpNop, value_of(walker, words[i]), rest);
    }
    for (uint32_t i = 0; i < type.count; i++)
        out[i] = node_opaque(walker->nodes, op, true, is_componentwise ? value->at[i] : rest, rest);
    return define(walker, words[2], type, out);
}
