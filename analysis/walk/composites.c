/* Constants, and the instructions that only rearrange components. */
#include "analysis/walk/walker.h"
#include "support/number.h"

static uint64_t chosen_value(struct walker *walker, const struct inst *inst, uint32_t spec_id,
                             uint64_t value)
{
    unsigned bits = inst->result.bits;
    bool is_float = inst_op(module_def(walker->module, inst->type)) == SpvOpTypeFloat;
    for (size_t i = 0; i < walker->options->spec_count; i++) {
        struct spec_choice *choice = &walker->options->specs[i];
        if (choice->id != spec_id)
            continue;
        choice->used = true;
        if (!number_parse(choice->text, bits, is_float, &value))
            module_fail(walker->module, PROBLEM_BAD_SPEC, NULL,
                        "specialization constant %u is a %s%s, which \"%s\" is not", spec_id,
                        bits == 1 ? "" : arena_format(walker->module->arena, "%u-bit ", bits),
                        bits == 1  ? "bool"
                        : is_float ? "float"
                                   : "integer",
                        choice->text);
    }
    return value;
}

static uint32_t scalar_constant(struct walker *walker, const struct inst *inst)
{
    uint64_t value = inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue;
    for (uint32_t i = 0; i < inst->operand_count && i < 2; i++)
        value |= (uint64_t)inst->operand[i] << 32 * i;
    value &= number_mask(inst->result.bits);
    uint32_t word =
        inst->op >= SpvOpSpecConstantTrue ? module_note(walker->module, inst->id)->spec_id : 0;
    if (!word)
        return node_constant(walker->nodes, value);
    return node_spec(walker->nodes, chosen_value(walker, inst, walker->module->words[word], value),
                     node_variable(walker->nodes, inst->id));
}

bool build_constant(struct walker *walker, const struct inst *inst)
{
    uint32_t components[MAX_COMPONENTS];
    if (inst->op == SpvOpUndef || inst->op == ExtOpPoisonKHR || inst->op == SpvOpConstantNull) {
        for (uint32_t i = 0; i < inst->result.count; i++)
            components[i] = inst->op == SpvOpConstantNull ? ZERO_NODE : UNDEFINED_NODE;
    } else if (inst->result.count == 1 && inst->result.bits) {
        components[0] = scalar_constant(walker, inst);
    } else {
        return false;
    }
    define(walker, inst->id, inst->result, components);
    return true;
}

/* Appends an operand's components to the `*count` there. False if it has none, or too many. */
static bool append(const struct walker *walker, uint32_t id, uint32_t *components, uint32_t *count)
{
    const struct value *value = value_of(walker, id);
    if (!value->count || *count + value->count > MAX_COMPONENTS)
        return false;
    const uint32_t *nodes = nodes_of(value);
    for (uint32_t i = 0; i < value->count; i++)
        components[(*count)++] = nodes[i];
    return true;
}

/* A folded array's components are any of its elements'. */
static bool fold_elements(struct walker *walker, const struct inst *inst, uint32_t *components)
{
    for (uint32_t e = 0; e < inst->operand_count; e++)
        if (value_of(walker, inst->operand[e])->count != inst->result.count)
            return false;
    uint32_t any = node_unknown(walker->nodes);
    for (uint32_t e = 0; e < inst->operand_count; e++) {
        const uint32_t *element = nodes_of(value_of(walker, inst->operand[e]));
        budget_spend(walker->nodes->budget, inst->result.count);
        for (uint32_t i = 0; i < inst->result.count; i++)
            components[i] =
                e ? node_select(walker->nodes, any, element[i], components[i]) : element[i];
    }
    return true;
}

static bool construct(struct walker *walker, const struct inst *inst, uint32_t *components)
{
    if (inst->result.is_folded)
        return fold_elements(walker, inst, components);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (!append(walker, inst->operand[i], components, &count))
            return false;
    return count == inst->result.count;
}

static bool replicate(const struct walker *walker, const struct inst *inst, uint32_t *components)
{
    uint32_t count = 0;
    while (count < inst->result.count && append(walker, inst->operand[0], components, &count))
        continue;
    return count == inst->result.count;
}

static bool shuffle(const struct walker *walker, const struct inst *inst, uint32_t *components)
{
    if (inst->operand_count != inst->result.count + 2U)
        return false;
    const struct value *first = value_of(walker, inst->operand[0]),
                       *second = value_of(walker, inst->operand[1]);
    for (uint32_t i = 0; i < inst->result.count; i++) {
        uint32_t pick = inst->operand[2 + i];
        components[i] = pick < first->count ? nodes_of(first)[pick]
                        : pick - first->count < second->count
                            ? nodes_of(second)[pick - first->count]
                            : UNDEFINED_NODE;
    }
    return first->count && second->count;
}

/* The place that the operands from `first_index` on pick in a composite. */
static bool find_part(struct walker *walker, const struct inst *inst, uint32_t composite,
                      uint32_t first_index, struct place *place)
{
    bool dynamic = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    walker->computed_indices += dynamic;
    *place = place_whole(walker->graph, module_type_id(walker->module, composite));
    bool found = place->count && place->count == value_of(walker, composite)->count;
    for (uint32_t i = first_index; found && i < inst->operand_count; i++) {
        const struct value *index = value_of(walker, inst->operand[i]);
        found = dynamic ? index->count == 1 &&
                              place_enter(walker->graph, place, index->few[0], index->bits)
                        : place_enter_literal(walker->graph, place, inst->operand[i]);
    }
    return found;
}

static bool extract(struct walker *walker, const struct inst *inst, uint32_t *components)
{
    const struct value *vector = value_of(walker, inst->operand[0]);
    if (inst->op == SpvOpCompositeExtract && inst->operand_count == 2 && vector->bits &&
        inst->result.count == 1 && inst->operand[1] < vector->count) {
        *components = nodes_of(vector)[inst->operand[1]];
        return true;
    }
    struct place place;
    if (!find_part(walker, inst, inst->operand[0], 1, &place) || place.count != inst->result.count)
        return false;
    place_read(walker->graph, &place, nodes_of(value_of(walker, inst->operand[0])) + place.first,
               components);
    return true;
}

static bool insert(struct walker *walker, const struct inst *inst, uint32_t *components)
{
    uint32_t count = 0, composite = inst->op == SpvOpCompositeInsert;
    struct place place;
    if (inst->operand_count < 2 || !append(walker, inst->operand[composite], components, &count) ||
        count != inst->result.count ||
        !find_part(walker, inst, inst->operand[composite], 2, &place))
        return false;
    const struct value *part = value_of(walker, inst->operand[!composite]);
    if (part->count == place.count)
        place_write(walker->graph, &place, components + place.first, nodes_of(part));
    return part->count == place.count;
}

static bool rearrange(struct walker *walker, const struct inst *inst, uint32_t *components)
{
    uint32_t count = 0;
    switch (inst->op) {
    case SpvOpVectorShuffle:
        return shuffle(walker, inst, components);
    case SpvOpCompositeExtract:
    case SpvOpVectorExtractDynamic:
        return extract(walker, inst, components);
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return insert(walker, inst, components);
    case ExtOpConstantCompositeReplicateEXT:
    case ExtOpSpecConstantCompositeReplicateEXT:
    case ExtOpCompositeConstructReplicateEXT:
        return replicate(walker, inst, components);
    case SpvOpImage:
        return inst->result.count == 1 && append(walker, inst->operand[0], components, &count);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case ExtOpFreezeKHR:
    case ExtOpArithmeticFenceEXT:
        return append(walker, inst->operand[0], components, &count) && count == inst->result.count;
    default:
        return construct(walker, inst, components);
    }
}

bool build_composite(struct walker *walker, const struct inst *inst)
{
    uint32_t components[MAX_COMPONENTS];
    if (!inst->result.count || !inst->operand_count || !rearrange(walker, inst, components))
        return false;
    define(walker, inst->id, inst->result, components);
    return true;
}
