/* Values as lists of components: constants, composites, and results that we cannot see into. */
#include "analysis/ir/builder.h"
#include "support/number.h"

struct value mark_nonuniform(struct graph *graph, struct value value)
{
    uint32_t first = graph->nodes.count;
    for (uint32_t i = 0; i < value.count; i++) {
        uint32_t component = value_component(graph, value, i);
        struct node *node = graph_new(graph, NODE_NONUNIFORM);
        node->varies = graph_node(graph, component)->varies;
        node->nonuniform.value = component;
    }
    return (struct value){first, value.count, DEFINES_RUN};
}

void define_components(struct builder *builder, uint32_t id, const uint32_t *components,
                       uint32_t count)
{
    struct graph *graph = builder->graph;
    uint32_t run = 1;
    while (run < count && components[run] == components[0] + run)
        run++;
    budget_spend(graph->budget, count);
    if (run >= count) {
        define_run(builder, id, count ? components[0] : 0, count);
        return;
    }
    define_value(
        builder, id,
        (struct value){graph_list(graph, components, count), (uint16_t)count, DEFINES_LIST});
}

/* What is wrong with an operand that has no value; NULL if it needs none. */
static const char *operand_fault(const struct builder *builder, uint32_t id)
{
    const struct module *module = builder->module;
    const uint32_t *definition = module_def(module, id);
    if (id >= module->bound)
        return "is outside the id bound";
    if (definition == no_inst)
        return module->has_unknown_opcodes ? NULL : "is not defined";
    bool needs_value = module_flag(module, id, ID_TYPED) && inst_op(definition) != SpvOpFunction &&
                       !module_is_debug(module, definition);
    enum definition_kind kind = builder->graph->values[id].kind;
    bool has_value =
        kind != DEFINES_NOTHING && (kind != DEFINES_PLACE || builder_place(builder, id));
    if (needs_value && !has_value && builder->predicate != UNDEFINED_NODE)
        return "is used before it is defined: is there a cycle?";
    return NULL;
}

static bool is_broken(const struct builder *builder, uint32_t id)
{
    return id < builder->module->id_count && builder->graph->values[id].kind == DEFINES_BROKEN;
}

bool is_unusable(const struct builder *builder, uint32_t id)
{
    return !graph_value(builder->graph, id).count &&
           (operand_fault(builder, id) || is_broken(builder, id));
}

static bool check_operand(struct builder *builder, const uint32_t *words, uint32_t id)
{
    const char *fault = operand_fault(builder, id);
    if (fault)
        return module_fail(builder->module, PROBLEM_MALFORMED, words, "%%%u %s", id, fault);
    return !is_broken(builder, id);
}

static void depend_on_value(struct graph *graph, struct dependence *dependence, uint32_t id)
{
    struct value value = graph_value(graph, id);
    for (uint32_t i = 0; i < value.count; i++)
        dependence_add(graph, dependence, value_component(graph, value, i));
}

void take_components(struct builder *builder, const uint32_t *words, uint32_t id,
                     uint32_t *components, uint32_t count)
{
    struct graph *graph = builder->graph;
    struct value value = graph_value(graph, id);
    budget_spend(graph->budget, count);
    if (value.count != count || !count) {
        check_operand(builder, words, id);
        for (uint32_t i = 0; i < value.count; i++)
            graph_effect(graph, value_component(graph, value, i), builder->predicate);
        value.count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        components[i] = value_component(graph, value, i);
}

uint32_t depend_on_operands(struct builder *builder, const struct inst *inst)
{
    struct operand_words words = inst_operand_words(inst->words);
    struct dependence dependence = {0};
    for (uint32_t i = words.first; i < inst_length(inst->words); i++)
        if (i != words.literal)
            depend_on_value(builder->graph, &dependence, inst->words[i]);
    return dependence_node(builder->graph, &dependence, inst->op < OP_OWN ? inst->op : SpvOpNop);
}

static bool check_operands(struct builder *builder, const struct inst *inst)
{
    struct operand_words words = inst_operand_words(inst->words);
    bool sound = true,
         all_ids = inst->op == SpvOpExtInst &&
                   module_link(builder->module, inst->operand[0], SpvOpExtInstImport) == SET_GLSL;
    for (uint32_t i = words.first; i < inst_length(inst->words); i++)
        if (i < words.literal || (all_ids && i > words.literal))
            sound &= check_operand(builder, inst->words, inst->words[i]);
    return (!inst->id || check_operand(builder, inst->words, inst->type)) && sound;
}

/* The grammar files these under memory, though their results follow from the pointers alone. */
static bool examines_pointers(uint32_t op)
{
    return op == SpvOpArrayLength || op == SpvOpPtrEqual || op == SpvOpPtrNotEqual ||
           op == SpvOpPtrDiff;
}

static bool has_effects(const struct inst *inst)
{
    enum family family = grammar_of(inst->op)->family;
    return family != FAMILY_PURE && family != FAMILY_SUBGROUP && !is_texel_pointer(inst->op) &&
           inst->op != SpvOpImageSparseTexelsResident && !examines_pointers(inst->op);
}

uint32_t build_opaque(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    bool sound = check_operands(builder, inst);
    ssa_publish(&builder->ssa, builder->predicate); /* it may call a function */
    uint32_t inputs = depend_on_operands(builder, inst);
    if (has_effects(inst))
        graph->nodes.at[inputs].op =
            inst->op == SpvOpDemoteToHelperInvocation ? OP_DEMOTE : OP_BARRIER;
    /* -O1 keeps its answers, for which they are effects. */
    bool is_formula = examines_pointers(inst->op) && graph->is_detailed;
    if (has_effects(inst) || (examines_pointers(inst->op) && !is_formula) || !inst->components ||
        !sound)
        graph_effect(graph, inputs, builder->predicate);
    if (!inst->id)
        return NO_NODE;
    uint32_t first =
        graph_components(graph, inputs, is_formula ? FROM_FORMULA : FROM_OTHER, inst->components);
    define_run(builder, inst->id, first, inst->components);
    if (!sound)
        graph->values[inst->id].kind = DEFINES_BROKEN;
    return first;
}

static uint64_t chosen_value(struct builder *builder, const struct inst *inst, uint32_t spec_id,
                             uint64_t value)
{
    unsigned bits = known_bits(builder->graph, inst->type);
    bool is_float = inst_op(module_def(builder->module, inst->type)) == SpvOpTypeFloat;
    for (size_t i = 0; i < builder->options->spec_count; i++) {
        struct spec_choice *choice = &builder->options->specs[i];
        if (choice->id != spec_id)
            continue;
        choice->used = true;
        if (!number_parse(choice->text, bits, is_float, &value))
            module_fail(builder->module, PROBLEM_BAD_SPEC, NULL,
                        "specialization constant %u is a %s%s, which \"%s\" is not", spec_id,
                        bits == 1 ? "" : arena_format(builder->module->arena, "%u-bit ", bits),
                        bits == 1  ? "bool"
                        : is_float ? "float"
                                   : "integer",
                        choice->text);
    }
    return value;
}

static bool build_scalar(struct builder *builder, const struct inst *inst)
{
    unsigned bits = known_bits(builder->graph, inst->type);
    if (inst->components != 1 || !bits)
        return false;
    uint64_t value = inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue;
    for (uint32_t i = 0; i < inst->operand_count && i < 2; i++)
        value |= (uint64_t)inst->operand[i] << 32 * i;
    value &= number_mask(bits);
    uint32_t spec_id = module_note(builder->module, inst->id)->spec_id;
    bool is_spec = spec_id && inst->op >= SpvOpSpecConstantTrue;
    if (is_spec)
        value = chosen_value(builder, inst, builder->module->words[spec_id], value);
    builder->graph->has_specs |= is_spec;
    define_run(builder, inst->id,
               graph_constant(builder->graph, is_spec ? NODE_SPEC : NODE_CONSTANT, value), 1);
    return true;
}

bool build_constant(struct builder *builder, const struct inst *inst)
{
    bool undefined = inst->op == SpvOpUndef || inst->op == ExtOpPoisonKHR;
    if (!undefined && inst->op != SpvOpConstantNull)
        return build_scalar(builder, inst);
    uint32_t components[MAX_COMPONENTS];
    uint32_t node = undefined ? UNDEFINED_NODE : graph_constant(builder->graph, NODE_CONSTANT, 0);
    for (uint32_t i = 0; i < inst->components; i++)
        components[i] = node;
    define_components(builder, inst->id, components, inst->components);
    return true;
}

/* Appends an operand's components to the `*count` that are there. False if it has none, or too
 * many. */
static bool append(const struct graph *graph, uint32_t id, uint32_t *components, uint32_t *count)
{
    struct value value = graph_value(graph, id);
    if (!value.count || *count + value.count > MAX_COMPONENTS)
        return false;
    for (uint32_t i = 0; i < value.count; i++)
        components[(*count)++] = value_component(graph, value, i);
    return true;
}

/* A folded array's components are any of its elements'. */
static bool fold_elements(struct graph *graph, const struct inst *inst, uint32_t *components)
{
    for (uint32_t e = 0; e < inst->operand_count; e++)
        if (graph_value(graph, inst->operand[e]).count != inst->components)
            return false;
    for (uint32_t i = 0; i < inst->components; i++) {
        components[i] = graph_component(graph, inst->operand[0], i);
        for (uint32_t e = 1; e < inst->operand_count; e++)
            components[i] = graph_select(
                graph, UNKNOWN_NODE, graph_component(graph, inst->operand[e], i), components[i]);
    }
    return true;
}

static bool construct(struct graph *graph, const struct inst *inst, uint32_t *components)
{
    if (graph->values[inst->type].kind == DEFINES_FOLDED_ARRAY)
        return fold_elements(graph, inst, components);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (!append(graph, inst->operand[i], components, &count))
            return false;
    return count == inst->components;
}

static bool replicate(const struct graph *graph, const struct inst *inst, uint32_t *components)
{
    uint32_t count = 0;
    while (count < inst->components && append(graph, inst->operand[0], components, &count))
        continue;
    return count == inst->components;
}

static bool shuffle(const struct graph *graph, const struct inst *inst, uint32_t *components)
{
    uint32_t both[MAX_COMPONENTS], count = 0;
    if (inst->operand_count != inst->components + 2 ||
        !append(graph, inst->operand[0], both, &count) ||
        !append(graph, inst->operand[1], both, &count))
        return false;
    for (uint32_t i = 0; i < inst->components; i++) {
        uint32_t pick = inst->operand[2 + i];
        components[i] = pick < count ? both[pick] : UNDEFINED_NODE;
    }
    return true;
}

/* Gives a composite's components, and the place that the operands from `first_index` on pick in it.
 */
static bool find_part(struct graph *graph, const struct inst *inst, uint32_t composite,
                      uint32_t first_index, uint32_t *whole, struct place *place)
{
    bool dynamic = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    uint32_t count = 0;
    *place = place_whole(graph, module_type_id(graph->module, composite));
    if (!append(graph, composite, whole, &count) || count != place->count)
        return false;
    budget_spend(graph->budget, count / 4);
    for (uint32_t i = first_index; i < inst->operand_count; i++) {
        uint32_t index = inst->operand[i];
        if (dynamic && !graph_value(graph, index).count)
            return false;
        if (!place_enter(graph, place, dynamic ? module_literal(graph->module, index) : index,
                         dynamic ? index : 0))
            return false;
    }
    return true;
}

static bool extract(struct graph *graph, const struct inst *inst, uint32_t *components)
{
    uint32_t whole[MAX_COMPONENTS];
    struct place place;
    if (!inst->operand_count || !find_part(graph, inst, inst->operand[0], 1, whole, &place) ||
        place.count != inst->components)
        return false;
    place_read(graph, &place, whole, components);
    return true;
}

static bool insert(struct graph *graph, const struct inst *inst, uint32_t *components)
{
    uint32_t part[MAX_COMPONENTS], count = 0, composite = inst->op == SpvOpCompositeInsert;
    struct place place;
    if (inst->operand_count < 2 ||
        graph_value(graph, inst->operand[composite]).count != inst->components ||
        !find_part(graph, inst, inst->operand[composite], 2, components, &place) ||
        !append(graph, inst->operand[!composite], part, &count) || count != place.count)
        return false;
    place_write(graph, &place, components, part);
    return true;
}

static bool rearrange(struct graph *graph, const struct inst *inst, uint32_t *components)
{
    uint32_t count = 0;
    switch (inst->op) {
    case SpvOpVectorShuffle:
        return shuffle(graph, inst, components);
    case SpvOpCompositeExtract:
    case SpvOpVectorExtractDynamic:
        return extract(graph, inst, components);
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return insert(graph, inst, components);
    case ExtOpConstantCompositeReplicateEXT:
    case ExtOpSpecConstantCompositeReplicateEXT:
    case ExtOpCompositeConstructReplicateEXT:
        return replicate(graph, inst, components);
    case SpvOpImage:
        return inst->components == 1 && append(graph, inst->operand[0], components, &count);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case ExtOpFreezeKHR:
    case ExtOpArithmeticFenceEXT:
        return append(graph, inst->operand[0], components, &count) && count == inst->components;
    default:
        return construct(graph, inst, components);
    }
}

bool build_composite(struct builder *builder, const struct inst *inst)
{
    uint32_t components[MAX_COMPONENTS];
    if (!inst->components || !inst->operand_count || !rearrange(builder->graph, inst, components))
        return false;
    define_components(builder, inst->id, components, inst->components);
    return true;
}
