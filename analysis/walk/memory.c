/*
 * Variables, pointers, loads and stores. A local, private or output variable is kept in slots,
 * unless a pointer to it escapes. All else is memory: stores to it are effects.
 */
#include "analysis/walk/walker.h"
#include "spirv/members.h"

void let_escape(struct walker *walker, uint32_t id)
{
    const struct value *value = value_of(walker, id);
    uint32_t function = module_link(walker->module, id, SpvOpFunction);
    if (value->kind == VALUE_PLACE) {
        walker->escapes[value->place.variable] = walker->must_restart = true;
    } else if (function != NONE && !walker->outline->functions[function].root) {
        walker->outline->functions[function].root = ROOT_INDIRECT;
        *walker->follows_globals = false;
        walker->must_restart = true;
    }
}

/* In other stages, outputs are emitted on the way or read by other invocations. */
static bool outputs_are_read_last(const struct module *module)
{
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        uint32_t model = module->words[module->entry_points.at[i].word + 1];
        if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment &&
            model != SpvExecutionModelTessellationEvaluation && model != SpvExecutionModelGLCompute)
            return false;
    }
    return true;
}

static bool is_followed(const struct walker *walker, const uint32_t *words, const uint32_t *type)
{
    if (inst_op(words) != SpvOpVariable || inst_op(type) != SpvOpTypePointer ||
        !layout(walker, type[3]).count || walker->escapes[words[2]] || walker->graph->is_coarse)
        return false;
    if (walker->frame)
        return type[2] == SpvStorageClassFunction;
    budget_spend(walker->nodes->budget, walker->module->entry_points.count / 16);
    return *walker->follows_globals && !module_flag(walker->module, words[2], ID_LINKED) &&
           (type[2] == SpvStorageClassPrivate ||
            (type[2] == SpvStorageClassOutput && outputs_are_read_last(walker->module)));
}

static void add_slots(struct walker *walker, uint32_t id, const uint32_t *type)
{
    struct place place = place_whole(walker->graph, type[3]);
    place.variable = id;
    place.first =
        slots_add(&walker->slots, place.count, walker->frame ? walker->frame->function : NONE);
    walker->values[id] = (struct value){.kind = VALUE_PLACE, .place = place};
    for (uint32_t slot = place.first; !walker->frame && slot < place.first + place.count; slot++) {
        if (type[2] == SpvStorageClassOutput)
            VECTOR_PUSH(walker->scratch, walker->outputs, slot);
        else if (!walker->module->is_glsl)
            walker->slots.values.at[slot] = ZERO_NODE;
    }
}

void build_variable(struct walker *walker, const uint32_t *words)
{
    const struct value *value = &walker->values[words[2]];
    if (value->kind == VALUE_NONE) {
        const uint32_t *type = module_def(walker->module, words[1]);
        if (is_followed(walker, words, type))
            add_slots(walker, words[2], type);
        else
            define(walker, words[2], (struct layout){.count = 1},
                   (uint32_t[FEW_COMPONENTS]){node_variable(walker->nodes, words[2])});
    }
    uint32_t count = value->kind == VALUE_PLACE ? value->place.count : 0;
    if (count && walker->frame) {
        budget_spend(walker->nodes->budget, count / 4);
        slots_declare(&walker->slots, value->place.first, count);
    }
    uint32_t initializer = inst_op(words) == SpvOpVariable ? 4 : 5, initial[MAX_COMPONENTS];
    if (inst_length(words) <= initializer)
        return;
    take_components(walker, words, words[initializer], initial, count);
    slots_write_all(&walker->slots, value->place.first, initial, count);
}

/* Pointers */

/* The words from `base` on are a pointer and its indices. `first_index` may come before those. */
static bool build_memory_chain(struct walker *walker, const uint32_t *words, uint32_t base,
                               uint32_t first_index)
{
    const struct node chain = {.kind = NODE_ACCESS_CHAIN};
    for (uint32_t i = base; i < inst_length(words); i++)
        if (value_of(walker, words[i])->count != 1)
            return false;
    uint32_t pointer[FEW_COMPONENTS] = {value_of(walker, words[base])->few[0]};
    if (first_index)
        *pointer = node_over(walker->nodes, chain, *pointer, first_index, NO_NODE);
    for (uint32_t i = base + 1; i < inst_length(words); i++)
        *pointer =
            node_over(walker->nodes, chain, *pointer, value_of(walker, words[i])->few[0], NO_NODE);
    define(walker, words[2], (struct layout){.count = 1}, pointer);
    return true;
}

bool build_chain(struct walker *walker, const uint32_t *words)
{
    const struct value *base = value_of(walker, words[3]);
    if (base->kind != VALUE_PLACE)
        return build_memory_chain(walker, words, 3, NO_NODE);
    struct place place = base->place;
    for (uint32_t i = 4; i < inst_length(words); i++) {
        const struct value *index = value_of(walker, words[i]);
        walker->computed_indices +=
            module_def(walker->module, words[i]) >= walker->module->functions_begin;
        if (index->count != 1 || !place_enter(walker->graph, &place, index->few[0], index->bits))
            return false;
    }
    walker->values[words[2]] = (struct value){.kind = VALUE_PLACE, .place = place};
    return true;
}

/* Unless it is read as its variable's own type, that type is a step of the chain too. */
bool build_untyped_chain(struct walker *walker, const struct inst *inst)
{
    const uint32_t *base = module_def(walker->module, inst->operand[1]);
    bool steps_over_base = inst->op >= ExtOpUntypedPtrAccessChainKHR;
    if (!steps_over_base && inst_op(base) == ExtOpUntypedVariableKHR && inst_length(base) > 4 &&
        base[4] == inst->operand[0])
        return build_memory_chain(walker, inst->words, 4, NO_NODE);
    uint64_t view = (uint64_t)(steps_over_base ? 2 : 1) << 32 | inst->operand[0];
    return build_memory_chain(walker, inst->words, 4, node_constant(walker->nodes, view));
}

/* Memory */

static uint32_t storage_of(const struct module *module, uint32_t pointer)
{
    const uint32_t *type = module_type(module, pointer);
    return inst_length(type) > 2 ? type[2] : NONE;
}

void note_buffer_access(struct walker *walker, enum event_kind kind, uint32_t pointer)
{
    uint32_t storage = storage_of(walker->module, pointer);
    const struct value *address = value_of(walker, pointer);
    if (address->count != 1 ||
        (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer &&
         storage != SpvStorageClassPhysicalStorageBuffer))
        return;
    const struct node *node = node_at(walker->nodes, address->few[0]);
    for (unsigned i = 0; i < MEMBER_MAX_DEPTH && node->kind == NODE_ACCESS_CHAIN &&
                         graph_is_constant(walker->graph, node->access_chain.index);
         i++)
        node = node_at(walker->nodes, node->access_chain.base);
    if (node->kind != NODE_VARIABLE)
        add_event(walker, kind, address->few[0], 0);
}

/* The variable that an address lies in, or 0. */
static uint32_t variable_at(const struct walker *walker, uint32_t address)
{
    const struct node *node = node_at(walker->nodes, address);
    for (; node->kind == NODE_ACCESS_CHAIN || node->kind == NODE_NONUNIFORM;
         node = node_at(walker->nodes, node->operand[0]))
        budget_spend(walker->nodes->budget, 1);
    return node->kind == NODE_VARIABLE ? node->variable.id : 0;
}

/* A demote changes the one, and a ray stage may go on in another wave after each call. */
static bool is_volatile_built_in(const struct module *module, uint32_t built_in)
{
    if (built_in == SpvBuiltInHelperInvocation)
        return module->has_demote;
    return module->has_ray_stages &&
           (built_in == SpvBuiltInRayTmaxKHR || built_in == SpvBuiltInSubgroupSize ||
            built_in == SpvBuiltInSubgroupLocalInvocationId ||
            (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
            built_in == SpvBuiltInSMIDNV || built_in == SpvBuiltInWarpIDNV);
}

/* Whether a load through the pointer gives the same value each time. */
static bool is_unchanging(const struct walker *walker, uint32_t address, uint32_t storage)
{
    const struct module *module = walker->module;
    bool is_constant = storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant ||
                       storage == SpvStorageClassUniformConstant ||
                       (storage == SpvStorageClassUniform && !module->has_buffer_blocks);
    if (is_constant && !module->has_volatile && !module->has_demote && !module->has_ray_stages)
        return true;
    uint32_t variable = variable_at(walker, address);
    const uint32_t *type = module_variable_type(module, variable);
    const struct note *note = module_note(module, variable);
    const struct note *block = module_note(module, inst_op(type) == SpvOpTypeStruct ? type[1] : 0);
    unsigned flags = note->flags | block->flags;
    /* On an image, Volatile speaks of the texels. */
    if ((flags & NOTE_VOLATILE && inst_op(type) != SpvOpTypeImage) ||
        (note->built_in && is_volatile_built_in(module, module->words[note->built_in])))
        return false;
    if (is_constant || inst_op(type) != SpvOpTypeStruct || flags & NOTE_ALIASED ||
        (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer))
        return is_constant;
    return (storage == SpvStorageClassUniform && !(flags & NOTE_BUFFER_BLOCK)) ||
           flags & NOTE_READ_ONLY || block->read_only_members == inst_length(type) - 2;
}

/* `access` is the instruction's memory operand. */
static void load_memory(struct walker *walker, uint32_t pointer, uint32_t access,
                        uint32_t *components, uint32_t count)
{
    uint32_t address = value_of(walker, pointer)->few[0];
    uint32_t storage = storage_of(walker->module, pointer);
    bool pinned = access & SpvMemoryAccessVolatileMask || !is_unchanging(walker, address, storage);
    enum component_origin origin =
        storage == SpvStorageClassUniformConstant ? FROM_HANDLE : FROM_MEMORY;
    if (!count) /* nothing will lead back to it */
        add_effect(walker, address);
    note_buffer_access(walker, pinned ? EVENT_BUFFER_ACCESS : EVENT_BUFFER_READ, pointer);
    for (uint32_t i = 0; i < count; i++)
        components[i] = node_component(walker->nodes, origin, pinned, address, i);
}

/* False if the pointer has no value, or points to a variable of another size. */
static bool load(struct walker *walker, uint32_t pointer, uint32_t access, uint32_t *components,
                 uint32_t count)
{
    const struct value *value = value_of(walker, pointer);
    if (value->kind == VALUE_PLACE && value->place.count == count)
        place_read(walker->graph, &value->place, walker->slots.values.at + value->place.first,
                   components);
    else if (value->count == 1)
        load_memory(walker, pointer, access, components, count);
    else
        return false;
    return true;
}

bool build_load(struct walker *walker, const uint32_t *words)
{
    struct layout type = layout(walker, words[1]);
    uint32_t components[MAX_COMPONENTS];
    if (module_def(walker->module, words[1]) == no_inst ||
        !load(walker, words[3], inst_length(words) > 4 ? words[4] : 0, components, type.count))
        return false;
    define(walker, words[2], type, components);
    return true;
}

static void store_in_place(struct walker *walker, const struct place *place, const uint32_t *values)
{
    uint32_t changed[MAX_COMPONENTS], count = place->count;
    if (place->index) {
        count += place->span;
        memcpy(changed, walker->slots.values.at + place->first, count * sizeof *changed);
        place_write(walker->graph, place, changed, values);
        values = changed;
    }
    if (count > FEW_COMPONENTS)
        budget_spend(walker->nodes->budget, count);
    slots_write_all(&walker->slots, place->first, values, count);
}

void store_components(struct walker *walker, const uint32_t *words, uint32_t pointer,
                      const uint32_t *components, uint32_t count)
{
    const struct value *value = value_of(walker, pointer);
    if (value->kind == VALUE_PLACE && value->place.count == count) {
        store_in_place(walker, &value->place, components);
        return;
    }
    take_components(walker, words, pointer, NULL, 0);
    note_buffer_access(walker, EVENT_BUFFER_ACCESS, pointer);
    for (uint32_t i = 0; i < count; i++)
        add_effect(walker, components[i]);
}

void build_store(struct walker *walker, const uint32_t *words)
{
    const struct value *value = value_of(walker, words[2]);
    if (!value->count)
        take_components(walker, words, words[2], NULL, 0);
    store_components(walker, words, words[1], nodes_of(value), value->count);
}

void build_copy(struct walker *walker, const uint32_t *words)
{
    const struct value *to = value_of(walker, words[1]), *from = value_of(walker, words[2]);
    uint32_t components[MAX_COMPONENTS], count = to->kind == VALUE_PLACE     ? to->place.count
                                                 : from->kind == VALUE_PLACE ? from->place.count
                                                                             : 0;
    /* A second memory operand is the source's, but we take either for it. */
    uint32_t access = inst_length(words) > 4   ? SpvMemoryAccessVolatileMask
                      : inst_length(words) > 3 ? words[3]
                                               : 0;
    if (!load(walker, words[2], access, components, count)) {
        take_components(walker, words, words[2], NULL, 0);
        count = 0;
    }
    store_components(walker, words, words[1], components, count);
}
