/* Hands each instruction to the part of the walk that knows it. */
#include "analysis/walk/walker.h"

static inline struct inst inst_view(const struct walker *walker, const uint32_t *words)
{
    const struct grammar *grammar = grammar_of(inst_op(words));
    uint32_t length = inst_length(words), first = 1U + grammar->has_type + grammar->has_result;
    bool has_value = grammar->has_type && grammar->has_result;
    if (grammar->family == FAMILY_UNKNOWN && length > 2 &&
        module_def(walker->module, words[2]) == words) {
        has_value = true;
        first = 3;
    }
    uint32_t type = has_value ? words[1] : 0;
    return (struct inst){.words = words,
                         .op = inst_op(words),
                         .type = type,
                         .id = has_value ? words[2] : 0,
                         .operand = words + first,
                         .operand_count = length - first,
                         .result = layout(walker, type)};
}

/* The instructions that may also stand outside a function. */
static bool build_value(struct walker *walker, const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpVariable:
    case ExtOpUntypedVariableKHR:
        build_variable(walker, inst->words);
        return true;
    case ExtOpUntypedAccessChainKHR:
    case ExtOpUntypedInBoundsAccessChainKHR:
    case ExtOpUntypedPtrAccessChainKHR:
    case ExtOpUntypedInBoundsPtrAccessChainKHR:
        return build_untyped_chain(walker, inst);
    case SpvOpUndef:
    case ExtOpPoisonKHR:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantNull:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        return build_constant(walker, inst);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorShuffle:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case ExtOpConstantCompositeReplicateEXT:
    case ExtOpSpecConstantCompositeReplicateEXT:
    case ExtOpCompositeConstructReplicateEXT:
    case ExtOpFreezeKHR:
    case ExtOpArithmeticFenceEXT:
    case SpvOpSampledImage:
    case SpvOpImage:
        return build_composite(walker, inst);
    default:
        return build_arithmetic(walker, inst) || build_subgroup_operation(walker, inst);
    }
}

static bool build_spec_operation(struct walker *walker, struct inst inst)
{
    inst.op = *inst.operand++;
    inst.operand_count--;
    if (inst.op == SpvOpVectorShuffle || inst.op == SpvOpCompositeExtract ||
        inst.op == SpvOpCompositeInsert)
        return build_composite(walker, &inst);
    return inst.op != SpvOpExtInst && build_arithmetic(walker, &inst);
}

void build_globals(struct walker *walker)
{
    const struct module *module = walker->module;
    FOR_EACH_INST(words, module->declarations, module->functions_begin) {
        if (grammar_of(inst_op(words))->family == FAMILY_TYPE || module_is_debug(module, words))
            continue;
        struct inst inst = inst_view(walker, words);
        if (inst.id && !(inst.op == SpvOpSpecConstantOp ? build_spec_operation(walker, inst)
                                                        : build_value(walker, &inst)))
            build_opaque(walker, &inst);
    }
}

static inline bool build_computation(struct walker *walker, const uint32_t *words, uint32_t op,
                                     uint32_t first)
{
    uint32_t components[FEW_COMPONENTS];
    struct layout type = layout(walker, words[1]);
    if (type.count > FEW_COMPONENTS || !compute_components(walker, words, op, words + first,
                                                           inst_length(words) - first, components))
        return false;
    define(walker, words[2], type, components);
    return true;
}

/* Whether it points to that many slots, and they are few. */
static inline bool is_whole_place(const struct value *pointer, uint32_t count)
{
    _Static_assert((int)SPARE_SLOTS >= FEW_COMPONENTS, "a load copies that many");
    return pointer->kind == VALUE_PLACE && pointer->place.count == count &&
           count <= FEW_COMPONENTS && !pointer->place.index;
}

/* Most instructions are these. False for any other, or if it is ill-formed. */
static inline bool build_common(struct walker *walker, const uint32_t *words)
{
    switch (inst_op(words)) {
    case SpvOpLoad:
        if (!is_whole_place(value_of(walker, words[3]), layout(walker, words[1]).count))
            return build_load(walker, words);
        define(walker, words[2], layout(walker, words[1]),
               walker->slots.values.at + value_of(walker, words[3])->place.first);
        return true;
    case SpvOpStore:
        if (is_whole_place(value_of(walker, words[1]), value_of(walker, words[2])->count))
            slots_write_all(&walker->slots, value_of(walker, words[1])->place.first,
                            value_of(walker, words[2])->few, value_of(walker, words[2])->count);
        else
            build_store(walker, words);
        return true;
    case SpvOpVariable:
        build_variable(walker, words);
        return true;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return build_chain(walker, words);
    case SpvOpCopyObject:
        return value_of(walker, words[3])->kind == VALUE_PLACE && build_chain(walker, words);
    case SpvOpCopyMemory:
        build_copy(walker, words);
        return true;
    case SpvOpNop:
    case SpvOpLabel:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        return true;
    case SpvOpExtInst:
        if (module_link(walker->module, words[3], SpvOpExtInstImport) != SET_GLSL)
            return module_is_debug(walker->module, words);
        return words[4] <= GLSLstd450Fma && words[4] != GLSLstd450Modf &&
               words[4] != GLSLstd450MatrixInverse &&
               build_computation(walker, words, OP_GLSL + words[4], 5);
    case SpvOpVectorTimesScalar:
        return build_computation(walker, words, SpvOpFMul, 3);
    default:
        if ((inst_op(words) >= SpvOpSNegate && inst_op(words) <= SpvOpFMod) ||
            (inst_op(words) >= SpvOpIEqual && inst_op(words) <= SpvOpFUnordGreaterThanEqual) ||
            (inst_op(words) >= SpvOpShiftRightLogical && inst_op(words) <= SpvOpBitCount) ||
            (inst_op(words) >= SpvOpConvertFToU && inst_op(words) <= SpvOpFConvert))
            return build_computation(walker, words, inst_op(words), 3);
        return module_is_debug(walker->module, words);
    }
}

/* Returns whether the walk has gone into a callee. */
OUT_OF_LINE static bool build_other(struct walker *walker, const uint32_t *words)
{
    const struct module *module = walker->module;
    struct frame *frame = walker->frame;
    struct inst inst = inst_view(walker, words);
    if (frame->next_site < module->sites.count &&
        module->words + module->sites.at[frame->next_site].word == words) {
        build_site(walker, &inst, frame->next_site++);
    } else if (inst.op == SpvOpFunctionCall) {
        frame->next = words + inst_length(words);
        return build_call(walker, &inst, frame->next_call++);
    } else if (inst.op == SpvOpImageTexelPointer || inst.op == ExtOpUntypedImageTexelPointerEXT) {
        build_texel_pointer(walker, &inst);
    } else if (!build_value(walker, &inst)) {
        build_opaque(walker, &inst);
    }
    return false;
}

void run_instructions(struct walker *walker)
{
    const struct module *module = walker->module;
    const struct frame *frame = walker->frame;
    const uint32_t *terminator =
        module->words + module->blocks.at[frame->first_block + frame->source].terminator;
    /* These both end the block and do something. An unknown instruction may. */
    bool acts = grammar_of(inst_op(terminator))->family == FAMILY_UNKNOWN ||
                inst_op(terminator) == ExtOpAbortKHR ||
                inst_op(terminator) == SpvOpEmitMeshTasksEXT;
    FOR_EACH_INST(words, frame->next, terminator + acts) {
        if (!build_common(walker, words) && build_other(walker, words))
            return;
    }
    end_source_block(walker, terminator);
}
