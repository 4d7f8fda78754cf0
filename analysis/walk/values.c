/* Giving ids their values and reading them, with the checks that a malformed module needs. */
#include "analysis/walk/walker.h"

const uint32_t *decorate(struct walker *walker, uint32_t id, struct layout type, const uint32_t *at)
{
    bool differs = module_flag(walker->module, id, ID_NONUNIFORM);
    if (!differs && !(type.bits && module_note(walker->module, id)->flags & NOTE_UNIFORM))
        return at;
    uint32_t *out = new_components(walker, type.count);
    for (uint32_t i = 0; i < type.count; i++) /* the promise of Uniform makes it a broadcast */
        out[i] = differs || node_has_value(node_at(walker->nodes, at[i]))
                     ? node_nonuniform(walker->nodes, at[i])
                     : node_opaque(walker->nodes, OP_SUBGROUP + SUBGROUP_AGREEMENT, true, at[i], 0);
    return out;
}

void add_effects(struct walker *walker, const uint32_t *values, uint32_t count)
{
    budget_spend(walker->nodes->budget, count);
    current_block(walker)->has_effect |= count > 0;
    for (uint32_t i = 0; i < count; i++)
        if (node_at(walker->nodes, values[i])->kind > NODE_VARIABLE &&
            !node_has_value(node_at(walker->nodes, values[i])))
            add_event(walker, EVENT_EFFECT, values[i], 0);
}

void add_event(struct walker *walker, enum event_kind kind, uint32_t node, uint32_t detail)
{
    current_block(walker)->is_needed = true;
    VECTOR_PUSH(walker->module->arena, walker->graph->events,
                (struct event){kind, walker->block, node, detail, walker->graph->sites.count});
}

uint32_t block_computing(const struct walker *walker, uint32_t index)
{
    const struct node *node = graph_node(walker->graph, graph_plain(walker->graph, index));
    if (node_is(node, NODE_COMPONENT, FROM_FORMULA))
        node = graph_node(walker->graph, node->component.source);
    return node_has_value(node) || (node_is(node, NODE_COMPONENT, FROM_MEMORY) && !node->pinned)
               ? 0
               : node->block;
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
    if (needs_value && walker->values[id].kind == VALUE_NONE &&
        (!walker->frame || cfg_reaches(walker->frame->function->cfg, walker->frame->source)))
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

/* A variable that it points into is memory from the next walk on, and a function a root. */
static void let_escape(struct walker *walker, uint32_t id)
{
    const struct value *value = value_of(walker, id);
    uint32_t function = module_link(walker->module, id, SpvOpFunction);
    if (value->kind == VALUE_PLACE || value->kind == VALUE_STALE_PLACE) {
        learn(walker, value->place->slot->id, ESCAPES);
    } else if (function != NONE && !walker->functions[function].root) {
        learn(walker, id, ESCAPES);
        learn(walker, 0, ESCAPES);
    }
}

const uint32_t *take_components(struct walker *walker, const uint32_t *words, uint32_t id,
                                uint32_t count)
{
    const struct value *value = value_of(walker, id);
    if (value->count == count && count)
        return value->at;
    check_operand(walker, words, id);
    let_escape(walker, id);
    /* A value too large to follow gets no phi, so only this shows that a branch picks it. */
    current_block(walker)->has_effect |= !count;
    add_effects(walker, value->at, value->count);
    return parts_of(walker, (union head){0}, node_unknown(walker->nodes), count);
}

uint32_t depend_on(struct walker *walker, uint32_t op, const struct value *value, uint32_t more)
{
    budget_spend(walker->nodes->budget, value->count);
    for (uint32_t i = 0; i < value->count; i += 2)
        more = node_over(walker->nodes, (union head){.kind = NODE_OPAQUE, .op = op % OP_LIMIT},
                         value->at[i], i + 1 < value->count ? value->at[i + 1] : NO_NODE, more);
    return more;
}

uint32_t depend_on_operands(struct walker *walker, const uint32_t *words, uint32_t op)
{
    uint32_t all = NO_NODE, first = inst_first_operand(words);
    for (uint32_t i = first + (inst_op(words) == SpvOpFunctionCall); i < inst_length(words); i++)
        if (i != inst_first_literal(words)) {
            let_escape(walker, words[i]);
            all = depend_on(walker, SpvOpNop, value_of(walker, words[i]), all);
        }
    return node_opaque(walker->nodes, op, op != SpvOpArrayLength, all, NO_NODE);
}

uint32_t *parts_of(struct walker *walker, union head what, uint32_t source, uint32_t count)
{
    uint32_t *out = new_components(walker, count);
    uint32_t first = count ? node_components(walker->nodes, what, source, count) : NO_NODE;
    for (uint32_t i = 0; i < count; i++)
        out[i] = first + i;
    return out;
}

void define_parts(struct walker *walker, const uint32_t *words, uint32_t source)
{
    if (!module_result(walker->module, words))
        return;
    struct layout type = layout(walker, words[1]);
    define(walker, words[2], type, parts_of(walker, (union head){0}, source, type.count));
}

void build_opaque(struct walker *walker, const uint32_t *words)
{
    uint32_t op = inst_op(words), id = module_result(walker->module, words);
    bool sound = true, acts = op_has_effects(op),
         is_atomic = grammar_of(op)->family == FAMILY_ATOMIC;
    bool all_ids =
        op == SpvOpExtInst && module_link(walker->module, words[3], SpvOpExtInstImport) == SET_GLSL;
    for (uint32_t i = inst_first_operand(words); i < inst_length(words); i++)
        if (i < inst_first_literal(words) || (all_ids && i > inst_first_literal(words)))
            sound &= check_operand(walker, words, words[i]);
    sound &= !id || check_operand(walker, words, words[1]);
    uint32_t inputs = depend_on_operands(walker, words,
                                         acts          ? OP_BARRIER
                                         : op < OP_OWN ? op
                                                       : SpvOpNop);
    if (acts)
        add_event(walker, op == SpvOpDemoteToHelperInvocation ? EVENT_DEMOTE : EVENT_BARRIER, 0, 0);
    if (is_atomic)
        note_buffer_access(walker, EVENT_BUFFER_ACCESS, words[inst_first_operand(words)]);
    if (acts || !id || !layout(walker, words[1]).count || !sound)
        add_effects(walker, &inputs, 1);
    if (is_atomic && op != SpvOpAtomicLoad) /* lanes take turns */
        inputs = node_opaque(walker->nodes, OP_SUBGROUP + SUBGROUP_POSITION, true, inputs, NO_NODE);
    define_parts(walker, words, inputs);
    if (id && !sound)
        walker->values[id] = (struct value){.kind = VALUE_BROKEN};
}
