/*
 * Variables, pointers, loads and stores. A local, private or output variable is kept in a slot,
 * unless a pointer to it escapes. All else is memory: stores to it are effects.
 */
#include "analysis/walk/walker.h"

struct slot *slot_for(struct walker *walker, uint32_t id, uint32_t count)
{
    if (walker->slot_of[id])
        return walker->slot_of[id];
    struct slot *slot = ARENA_ARRAY(walker->scratch, struct slot, 1);
    struct place all = {slot, .count = (uint16_t)count, .whole = (uint16_t)count};
    *slot = (struct slot){all, walker->last_slot, walker->undefined, .id = id, .count = count};
    return walker->last_slot = walker->slot_of[id] = slot;
}

static bool is_followed(const struct walker *walker, const uint32_t *words, const uint32_t *type)
{
    if (inst_op(words) != SpvOpVariable || inst_op(type) != SpvOpTypePointer ||
        !layout(walker, type[3]).count || walker->lessons[words[2]] || walker->graph->is_coarse)
        return false;
    if (walker->frame)
        return type[2] == SpvStorageClassFunction;
    return !walker->lessons[0] && !module_flag(walker->module, words[2], ID_LINKED) &&
           (type[2] == SpvStorageClassPrivate ||
            (type[2] == SpvStorageClassOutput && !walker->shares_outputs));
}

OUT_OF_LINE static void add_variable(struct walker *walker, const uint32_t *words)
{
    const uint32_t *type = module_def(walker->module, words[1]);
    if (!is_followed(walker, words, type)) {
        uint32_t *node = new_components(walker, 1);
        *node = node_leaf(walker->nodes, (union head){.kind = NODE_VARIABLE}, words[2], 0, 0);
        define(walker, words[2], (struct layout){.count = 1}, node);
        return;
    }
    uint16_t count = layout(walker, type[3]).count;
    struct slot *slot = slot_for(walker, words[2], count);
    slot->all.type = type[3];
    walker->values[words[2]] = (struct value){.place = &slot->all, .kind = VALUE_PLACE};
    slot->in_scope = walker->frame ? &walker->frame->function->is_active : NULL;
    if (type[2] == SpvStorageClassOutput)
        VECTOR_PUSH(walker->scratch, walker->outputs, slot);
    bool starts_at_zero = type[2] == SpvStorageClassPrivate && !walker->module->is_glsl;
    for (uint32_t i = 0; starts_at_zero && i < count; i++)
        slot_edit(&walker->slots, slot)[i] = ZERO_NODE;
}

void build_variable(struct walker *walker, const uint32_t *words)
{
    const struct value *value = &walker->values[words[2]];
    if (value->kind == VALUE_NONE)
        add_variable(walker, words);
    struct slot *slot = value->kind == VALUE_PLACE ? value->place->slot : NULL;
    uint32_t initializer = inst_op(words) == SpvOpVariable ? 4 : 5;
    const uint32_t *initial = walker->undefined;
    if (inst_length(words) > initializer)
        initial = take_components(walker, words, words[initializer], slot ? slot->count : 0);
    if (slot && (walker->frame || initial != walker->undefined))
        slot_declare(&walker->slots, slot, initial);
}

/* Pointers */

/* The words from `base` on are a pointer and its indices. `first_index` may come before those. */
static bool build_memory_chain(struct walker *walker, const uint32_t *words, uint32_t base,
                               uint32_t first_index)
{
    const union head chain = {.kind = NODE_ACCESS_CHAIN};
    uint32_t *pointer = new_components(walker, 1);
    for (uint32_t i = base; i < inst_length(words); i++) {
        const struct value *value = value_of(walker, words[i]);
        if (value->count != 1)
            return false;
        *pointer = i > base      ? node_over(walker->nodes, chain, *pointer, *value->at, NO_NODE)
                   : first_index ? node_over(walker->nodes, chain, *value->at, first_index, NO_NODE)
                                 : *value->at;
    }
    return define(walker, words[2], (struct layout){.count = 1}, pointer);
}

bool build_chain(struct walker *walker, const uint32_t *words)
{
    const struct value *base = value_of(walker, words[3]);
    if (base->kind != VALUE_PLACE)
        return build_memory_chain(walker, words, 3, NO_NODE);
    struct place *place = ARENA_ARRAY(walker->scratch, struct place, 1);
    *place = *base->place;
    place->whole = 0;
    for (uint32_t i = 4; i < inst_length(words); i++) {
        walker->computed_indices +=
            module_def(walker->module, words[i]) >= walker->module->functions_begin;
        if (!place_enter(walker, place, words[i], false))
            return false;
    }
    walker->values[words[2]] = (struct value){.place = place, .kind = VALUE_PLACE};
    return true;
}

/* Unless it is read as its variable's own type, that type is a step of the chain too. */
bool build_untyped_chain(struct walker *walker, const uint32_t *words)
{
    const uint32_t *base = module_def(walker->module, words[4]);
    bool steps_over_base = inst_op(words) >= ExtOpUntypedPtrAccessChainKHR;
    if (!steps_over_base && inst_op(base) == ExtOpUntypedVariableKHR && inst_length(base) > 4 &&
        base[4] == words[3])
        return build_memory_chain(walker, words, 4, NO_NODE);
    uint64_t view = (uint64_t)(steps_over_base ? 2 : 1) << 32 | words[3];
    return build_memory_chain(walker, words, 4, node_constant(walker->nodes, view));
}

/* Memory */

/* The variable that an address lies in, or 0. It `is_fixed` if all the indices are constants. */
static uint32_t variable_at(const struct walker *walker, uint32_t address, bool *is_fixed)
{
    const struct node *node = node_at(walker->nodes, address);
    for (*is_fixed = true; node->kind == NODE_ACCESS_CHAIN || node->kind == NODE_NONUNIFORM;
         node = node_at(walker->nodes, node->operand[0])) {
        *is_fixed &= graph_is_constant(walker->graph, node->access_chain.index);
        budget_spend(walker->nodes->budget, 1);
    }
    return node->kind == NODE_VARIABLE ? node->variable.id : 0;
}

void note_buffer_access(struct walker *walker, enum event_kind kind, uint32_t pointer)
{
    uint32_t storage = module_pointer_storage(walker->module, pointer);
    const struct value *address = value_of(walker, pointer);
    bool is_fixed = false;
    if (address->count == 1 &&
        (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
         storage == SpvStorageClassPhysicalStorageBuffer) &&
        !(variable_at(walker, *address->at, &is_fixed) && is_fixed))
        add_event(walker, kind, *address->at, 0);
}

/* Whether a load through the pointer gives the same value each time. */
static bool is_unchanging(const struct walker *walker, uint32_t address, uint32_t storage)
{
    bool is_fixed;
    return storage_never_changes(walker->module, storage) ||
           variable_never_changes(walker->module, variable_at(walker, address, &is_fixed), storage);
}

/* `access` is the instruction's memory operand. */
const uint32_t *load(struct walker *walker, uint32_t pointer, uint32_t access, uint32_t count)
{
    const struct value *value = value_of(walker, pointer);
    if (value->kind == VALUE_PLACE && value->place->count == count)
        return place_read(walker, value->place, value->place->slot->at);
    if (value->count != 1)
        return NULL;
    uint32_t storage = module_pointer_storage(walker->module, pointer);
    union head what = {.op = storage == SpvStorageClassUniformConstant ? FROM_HANDLE : FROM_MEMORY,
                       .pinned = access & SpvMemoryAccessVolatileMask ||
                                 !is_unchanging(walker, *value->at, storage)};
    if (!count) /* nothing will lead back to it */
        add_effects(walker, value->at, 1);
    note_buffer_access(walker, what.pinned ? EVENT_BUFFER_ACCESS : EVENT_BUFFER_READ, pointer);
    return parts_of(walker, what, *value->at, count);
}

void store(struct walker *walker, const uint32_t *words, uint32_t pointer, const uint32_t *values,
           uint32_t count)
{
    const struct value *value = value_of(walker, pointer);
    if (value->kind == VALUE_PLACE && value->place->count == count) {
        place_write(walker, value->place, slot_edit(&walker->slots, value->place->slot), values);
        return;
    }
    take_components(walker, words, pointer, 0);
    note_buffer_access(walker, EVENT_BUFFER_ACCESS, pointer);
    add_effects(walker, values, count);
}

void build_copy(struct walker *walker, const uint32_t *words)
{
    const struct value *to = value_of(walker, words[1]), *from = value_of(walker, words[2]);
    uint32_t count = to->kind == VALUE_PLACE     ? to->place->count
                     : from->kind == VALUE_PLACE ? from->place->count
                                                 : 0;
    /* A second memory operand is the source's, but we take either for it. */
    uint32_t access = inst_length(words) > 4   ? SpvMemoryAccessVolatileMask
                      : inst_length(words) > 3 ? words[3]
                                               : 0;
    const uint32_t *values = load(walker, words[2], access, count);
    store(walker, words, words[1],
          values ? values : take_components(walker, words, words[2], count), count);
}
