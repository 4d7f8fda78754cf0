/* Hands each instruction to the part of the walk that knows it. */
#include "analysis/walk/walker.h"

/* The slot that a pointer points to all of, if it has that many components; else NULL. */
static inline struct slot *whole_slot(const struct walker *walker, uint32_t pointer, uint32_t count)
{
    const struct value *value = value_of(walker, pointer);
    return value->kind == VALUE_PLACE && value->place->whole == count && count ? value->place->slot
                                                                               : NULL;
}

static inline bool build_load(struct walker *walker, const uint32_t *words)
{
    struct layout type = layout(walker, words[1]);
    struct slot *slot = whole_slot(walker, words[3], type.count);
    if (slot)
        return define(walker, words[2], type, slot_read(slot));
    const uint32_t *at = load(walker, words[3], inst_length(words) > 4 ? words[4] : 0, type.count);
    return at && module_def(walker->module, words[1]) != no_inst &&
           define(walker, words[2], type, at);
}

static inline void build_store(struct walker *walker, const uint32_t *words)
{
    const struct value *value = value_of(walker, words[2]);
    struct slot *slot = whole_slot(walker, words[1], value->count);
    if (slot)
        slot_write(&walker->slots, slot, value->at);
    else
        store(walker, words, words[1], take_components(walker, words, words[2], value->count),
              value->count);
}

/* A short way for the commonest arithmetic. It saves 3% of a run's instructions. */
static inline bool build_binary(struct walker *walker, const uint32_t *words, uint32_t op)
{
    struct layout type = layout(walker, words[1]);
    const struct value *a = value_of(walker, words[3]), *b = value_of(walker, words[4]);
    bool fits = type.count && a->count == type.count && (b->count == type.count || b->count == 1);
    if (!fits || !a->bits || !type.bits || walker->exact_widths & type.bits)
        return build_arithmetic(walker, words, op, 3);
    uint32_t *out = new_components(walker, type.count);
    union head what = computation(op, type.bits, a->bits);
    node_compute_pairs(walker->nodes, what, a->at, b->at, b->count == 1, out, type.count);
    return define(walker, words[2], type, out);
}

static inline bool compose(struct walker *walker, const uint32_t *words, composer *how)
{
    struct layout type = layout(walker, words[1]);
    const uint32_t *at = how(walker, words, type);
    return at && define(walker, words[2], type, at);
}

/* A copy, or the image of a sampled image. */
static const uint32_t *compose_start(struct walker *walker, const uint32_t *words,
                                     struct layout type)
{
    const struct value *source = value_of(walker, words[3]);
    return type.count && source->count >= type.count ? source->at : NULL;
}

/* False for a call, for an image operation, and for what we do not know or is ill-formed. */
/* clang-format off */
static ALWAYS_INLINE bool build_plain(struct walker *walker, const uint32_t *words)
{
    uint32_t op = inst_op(words);
    switch (op) {
    case SpvOpLoad:
        return build_load(walker, words);
    case SpvOpStore:
        build_store(walker, words);
        return true;
    case SpvOpCopyMemory:
        build_copy(walker, words);
        return true;
    case SpvOpVariable: case ExtOpUntypedVariableKHR:
        build_variable(walker, words);
        return true;
    case SpvOpAccessChain: case SpvOpInBoundsAccessChain:
        return build_chain(walker, words);
    case ExtOpUntypedAccessChainKHR: case ExtOpUntypedInBoundsAccessChainKHR:
    case ExtOpUntypedPtrAccessChainKHR: case ExtOpUntypedInBoundsPtrAccessChainKHR:
        return build_untyped_chain(walker, words);
    case SpvOpUndef: case ExtOpPoisonKHR:
        return define(walker, words[2], layout(walker, words[1]), walker->undefined);
    case SpvOpConstant: case SpvOpConstantTrue: case SpvOpConstantFalse:
    case SpvOpSpecConstant: case SpvOpSpecConstantTrue: case SpvOpSpecConstantFalse:
        return compose(walker, words, compose_constant);
    case SpvOpConstantComposite: case SpvOpSpecConstantComposite: case SpvOpCompositeConstruct:
    case SpvOpSampledImage:
        return compose(walker, words, compose_construct);
    case ExtOpConstantCompositeReplicateEXT: case ExtOpSpecConstantCompositeReplicateEXT:
    case ExtOpCompositeConstructReplicateEXT: case SpvOpConstantNull:
        return compose(walker, words, compose_replicate);
    case SpvOpVectorShuffle:
        return compose(walker, words, compose_shuffle);
    case SpvOpCompositeExtract: case SpvOpVectorExtractDynamic:
        return compose(walker, words, compose_extract);
    case SpvOpCompositeInsert: case SpvOpVectorInsertDynamic:
        return compose(walker, words, compose_insert);
    case SpvOpCopyObject: case SpvOpCopyLogical: case ExtOpFreezeKHR: case ExtOpArithmeticFenceEXT:
    case SpvOpImage:
        return compose(walker, words, compose_start) ||
               (op == SpvOpCopyObject && build_chain(walker, words));
    case SpvOpNop: case SpvOpLine: case SpvOpNoLine: case SpvOpSelectionMerge: case SpvOpLoopMerge:
    case SpvOpLifetimeStart: case SpvOpLifetimeStop:
        return true;
    case SpvOpFAdd: case SpvOpFSub: case SpvOpFMul: case SpvOpFDiv: case SpvOpVectorTimesScalar:
    case SpvOpIAdd: case SpvOpISub: case SpvOpIMul: case SpvOpBitwiseAnd: case SpvOpULessThan:
    case SpvOpSLessThan: case SpvOpIEqual: case SpvOpFOrdLessThan: case SpvOpFOrdGreaterThan:
        return build_binary(walker, words, op == SpvOpVectorTimesScalar ? SpvOpFMul : op);
    case ExtOpFmaKHR:
        return build_arithmetic(walker, words, GLSL_OP(Fma), 3);
    case SpvOpExtInst: case ExtOpExtInstWithForwardRefsKHR:
        if (module_link(walker->module, words[3], SpvOpExtInstImport) != SET_GLSL)
            return module_is_debug(walker->module, words);
        return words[4] < GLSLstd450Count && build_arithmetic(walker, words, OP_GLSL + words[4], 5);
    default: /* extensions file stranger things under the same classes */
        return ((op <= SpvOpFwidthCoarse && grammar_of(op)->family == FAMILY_PURE) ||
                op == SpvOpTranspose) && build_arithmetic(walker, words, op, 3);
    }
}
/* clang-format on */

/* A copy of the instruction inside an OpSpecConstantOp, or else itself if we cannot fold it. */
static const uint32_t *inner_operation(struct walker *walker, const uint32_t *words)
{
    uint32_t op = words[3] & SpvOpCodeMask, length = inst_length(words) - 1;
    if (length < grammar_of(op)->least_words ||
        (grammar_of(op)->family != FAMILY_PURE &&
         (op < SpvOpVectorShuffle || op > SpvOpCompositeInsert)))
        return words;
    uint32_t *inner = arena_copy(walker->scratch, words + 1, length * sizeof *words);
    inner[0] = length << SpvWordCountShift | op;
    inner[1] = words[1];
    inner[2] = words[2];
    return inner;
}

void build_globals(struct walker *walker)
{
    const struct module *module = walker->module;
    FOR_EACH_INST(words, module->declarations, module->functions_begin)
        if (grammar_of(inst_op(words))->family != FAMILY_TYPE && module_result(module, words) &&
            !build_plain(walker, inst_op(words) == SpvOpSpecConstantOp
                                     ? inner_operation(walker, words)
                                     : words))
            build_opaque(walker, words);
}

OUT_OF_LINE static void build_other(struct walker *walker, const uint32_t *words)
{
    const struct module *module = walker->module;
    uint32_t *site = &walker->frame->next_site;
    if (*site < module->sites.count && module->words + module->sites.at[*site].word == words)
        build_site(walker, words, (*site)++);
    else if (inst_op(words) == SpvOpImageTexelPointer ||
             inst_op(words) == ExtOpUntypedImageTexelPointerEXT)
        build_texel_pointer(walker, words);
    else if (!build_subgroup_operation(walker, words))
        build_opaque(walker, words);
}

void run_instructions(struct walker *walker)
{
    struct frame *frame = walker->frame;
    const uint32_t *terminator =
        walker->module->words + target_of(walker, frame->source)->block->terminator;
    const uint32_t *end = terminator + terminator_acts(inst_op(terminator));
    FOR_EACH_INST(words, frame->next, end) {
        if (build_plain(walker, words))
            continue;
        frame->next = words + inst_length(words);
        if (inst_op(words) != SpvOpFunctionCall)
            build_other(walker, words);
        else if (build_call(walker, words, frame->next_call++))
            return;
    }
    end_source_block(walker, terminator);
}
