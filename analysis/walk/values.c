/* Giving ids their values and reading them, with the checks that a malformed module needs. */
#include "analysis/walk/walker.h"

static uint32_t decorated(struct walker *walker, uint32_t id, uint32_t node)
{
    const struct module *module = walker->module;
    if (module_flag(module, id, ID_NONUNIFORM))
        return node_nonuniform(walker->nodes, node);
    /* The promise of Uniform makes it a broadcast. */
    if (!module->has_uniform || !(module_note(module, id)->flags & NOTE_UNIFORM) ||
        node_has_value(node_at(walker->nodes, node)) ||
        !type_bits(module, module_type_id(module, id)))
        return node;
    return dependence_node(walker->nodes, &(struct dependence){{node}, 1},
                           OP_SUBGROUP + SUBGROUP_AGREEMENT, true);
}

void define_any(struct walker *walker, uint32_t id, struct layout type, const uint32_t *components)
{
    struct value *value = &walker->values[id];
    budget_spend(walker->nodes->budget, type.count / 4U);
    if (type.count > FEW_COMPONENTS && value->count != type.count) {
        budget_spend(walker->nodes->budget, 2U * type.count);
        value->many = ARENA_ARRAY(walker->scratch, uint32_t, type.count);
    }
    value->kind = VALUE_NODES;
    value->bits = type.bits;
    value->count = type.count;
    uint32_t *nodes = type.count > FEW_COMPONENTS ? value->many : value->few;
    memmove(nodes, components, type.count * sizeof *nodes);
    for (uint32_t i = 0;
         (walker->module->has_nonuniform || walker->module->has_uniform) && i < type.count; i++)
        nodes[i] = decorated(walker, id, nodes[i]);
}

void add_effect(struct walker *walker, uint32_t value)
{
    current_block(walker)->has_effect = true;
    budget_spend(walker->nodes->budget, 1);
    if (node_at(walker->nodes, value)->kind > NODE_VARIABLE &&
        !node_has_value(node_at(walker->nodes, value)))
        VECTOR_PUSH(walker->module->arena, walker->graph->effects,
                    (struct effect){value, walker->block});
}

void add_event(struct walker *walker, enum event_kind kind, uint32_t node, uint32_t detail)
{
    VECTOR_PUSH(walker->module->arena, walker->graph->events,
                (struct event){kind, walker->block, node, detail, walker->graph->sites.count});
}

uint32_t block_computing(const struct walker *walker, uint32_t index)
{
    const struct node *node = graph_node(walker->graph, graph_plain(walker->graph, index));
    bool moves = node_has_value(node) || (node_comes_from(node, FROM_MEMORY) && !node->pinned);
    return moves ? 0 : node->block;
}

/* What is wrong with an operand that has no nodes; NULL if it needs none. */
static const char *operand_fault(const struct walker *walker, uint32_t id)
{
    const struct module *module = walker->module;
    const uint32_t *definition = module_def(module, id);
    if (id >= module->bound)
        return "is outside the id bound";
    if (definition == no_inst)
        return module->has_unknown_opcodes ? NULL : "is not defined";
    bool needs_value = module_flag(module, id, ID_TYPED) && inst_op(definition) != SpvOpFunction &&
                       !module_is_debug(module, definition);
    const struct cfg *cfg = walker->frame ? walker->frame->outline->cfg : NULL;
    if (needs_value && walker->values[id].kind == VALUE_NONE &&
        (!cfg || cfg_reaches(cfg, walker->frame->source)))
        return "is used before it is defined: is there a cycle?";
    return NULL;
}

bool is_unusable(const struct walker *walker, uint32_t id)
{
    const struct value *value = value_of(walker, id);
    return !value->count && (operand_fault(walker, id) || value->kind == VALUE_BROKEN);
}

static bool check_operand(struct walker *walker, const uint32_t *words, uint32_t id)
{
    const char *fault = operand_fault(walker, id);
    if (fault)
        return module_fail(walker->module, PROBLEM_MALFORMED, words, "%%%u %s", id, fault);
    return value_of(walker, id)->kind != VALUE_BROKEN;
}

void take_components(struct walker *walker, const uint32_t *words, uint32_t id,
                     uint32_t *components, uint32_t count)
{
    const struct value *value = value_of(walker, id);
    if (value->count == count && count) {
        memcpy(components, nodes_of(value), count * sizeof *components);
        return;
    }
    check_operand(walker, words, id);
    let_escape(walker, id);
    /* A value too large to follow gets no phi, so only this shows that a branch picks it. */
    current_block(walker)->has_effect |= !count;
    for (uint32_t i = 0; i < value->count; i++)
        add_effect(walker, nodes_of(value)[i]);
    for (uint32_t i = 0; i < count; i++)
        components[i] = node_unknown(walker->nodes);
}

uint32_t depend_on_operands(struct walker *walker, const struct inst *inst, uint32_t op)
{
    struct operand_words words = inst_operand_words(inst->words);
    struct dependence dependence = {0};
    for (uint32_t i = words.first; i < inst_length(inst->words); i++) {
        const struct value *value = value_of(walker, inst->words[i]);
        if (i == words.literal || (i == words.first && inst->op == SpvOpFunctionCall))
            continue;
        let_escape(walker, inst->words[i]);
        budget_spend(walker->nodes->budget, value->count);
        for (uint32_t c = 0; c < value->count; c++)
            dependence_add(walker->nodes, &dependence, nodes_of(value)[c]);
    }
    return dependence_node(walker->nodes, &dependence, op, op != SpvOpArrayLength);
}

void define_parts(struct walker *walker, const struct inst *inst, uint32_t source)
{
    uint32_t components[MAX_COMPONENTS];
    for (uint32_t i = 0; i < inst->result.count; i++)
        components[i] = node_component(walker->nodes, FROM_FORMULA, false, source, i);
    if (inst->id)
        define(walker, inst->id, inst->result, components);
}

static bool check_operands(struct walker *walker, const struct inst *inst)
{
    struct operand_words words = inst_operand_words(inst->words);
    bool sound = true,
         all_ids = inst->op == SpvOpExtInst &&
                   module_link(walker->module, inst->operand[0], SpvOpExtInstImport) == SET_GLSL;
    for (uint32_t i = words.first; i < inst_length(inst->words); i++)
        if (i < words.literal || (all_ids && i > words.literal))
            sound &= check_operand(walker, inst->words, inst->words[i]);
    return (!inst->id || check_operand(walker, inst->words, inst->type)) && sound;
}

/* The grammar files the last of these under memory, though they follow from the pointers alone. */
static bool has_effects(uint32_t op)
{
    return grammar_of(op)->family != FAMILY_PURE && op != SpvOpImageSparseTexelsResident &&
           op != SpvOpImageTexelPointer && op != ExtOpUntypedImageTexelPointerEXT &&
           op != SpvOpArrayLength && op != SpvOpPtrEqual && op != SpvOpPtrNotEqual &&
           op != SpvOpPtrDiff;
}

void build_opaque(struct walker *walker, const struct inst *inst)
{
    bool sound = check_operands(walker, inst), acts = has_effects(inst->op);
    uint32_t inputs = depend_on_operands(walker, inst,
                                         acts                ? OP_BARRIER
                                         : inst->op < OP_OWN ? inst->op
                                                             : SpvOpNop);
    if (acts)
        add_event(walker, inst->op == SpvOpDemoteToHelperInvocation ? EVENT_DEMOTE : EVENT_BARRIER,
                  NO_NODE, (uint32_t)(inst->words - walker->module->words));
    if (grammar_of(inst->op)->family == FAMILY_ATOMIC && inst->operand_count)
        note_buffer_access(walker, EVENT_BUFFER_ACCESS, inst->operand[0]);
    if (acts || !inst->result.count || !sound)
        add_effect(walker, inputs);
    if (grammar_of(inst->op)->family == FAMILY_ATOMIC && inst->op != SpvOpAtomicLoad)
        inputs = dependence_node(walker->nodes, &(struct dependence){{inputs}, 1},
                                 OP_SUBGROUP + SUBGROUP_POSITION, true); /* lanes take turns */
    define_parts(walker, inst, inputs);
    if (inst->id && !sound)
        walker->values[inst->id] = (struct value){.kind = VALUE_BROKEN};
}
