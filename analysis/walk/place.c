/* Which components of a variable or a composite a chain of indices picks. */
#include <string.h>

#include "analysis/walk/walker.h"

static bool move_to(const struct walker *walker, struct place *place, uint32_t type, uint32_t at)
{
    uint32_t whole = place->count;
    place->type = type;
    place->count = layout(walker, type).count;
    place->first = (uint16_t)(place->first + at);
    return place->count && at + place->count <= whole;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    for (uint32_t rest; b; a = b, b = rest)
        rest = a % b;
    return a;
}

/* With no width, the index is not the number of the start, but only has a say in it. */
static void add_index(struct nodes *nodes, struct place *place, const struct place *outer,
                      uint32_t index, unsigned bits)
{
    if (bits && !outer->index) {
        place->index = index;
    } else if (bits >= 16 && bits == outer->index_bits) {
        uint32_t rows = node_constant(nodes, outer->stride / place->stride);
        uint32_t columns = node_constant(nodes, place->count / place->stride);
        rows = node_binary(nodes, SpvOpIMul, bits, outer->index, rows);
        columns = node_binary(nodes, SpvOpIMul, bits, index, columns);
        place->index = node_binary(nodes, SpvOpIAdd, bits, rows, columns);
    } else {
        bits = 0;
        place->index = node_opaque(nodes, SpvOpNop, false, index, outer->index);
    }
    place->index_bits = (uint8_t)bits;
}

bool place_enter(struct walker *walker, struct place *place, uint32_t word, bool is_literal)
{
    const struct value *index = value_of(walker, word);
    if (!is_literal && index->count != 1)
        return false;
    const struct node *node = node_at(walker->nodes, is_literal ? NO_NODE : *index->at);
    uint64_t number = is_literal ? word : node->kind == NODE_CONSTANT ? node_value(node) : NONE;
    const uint32_t *type = module_def(walker->module, place->type);
    uint32_t op = inst_op(type), offset = 0;
    if (op == SpvOpTypeStruct && number < inst_length(type) - 2) {
        for (uint32_t i = 0; i < number; i++)
            offset += layout(walker, type[2 + i]).count;
        return move_to(walker, place, type[2 + number], offset);
    }
    struct place outer = *place;
    if ((op != SpvOpTypeVector && op != SpvOpTypeMatrix && op != SpvOpTypeArray) ||
        !move_to(walker, place, type[2], 0))
        return false;
    bool is_folded = layout(walker, outer.type).is_folded;
    if (!is_folded && number < MAX_COMPONENTS && (number + 1) * place->count <= outer.count) {
        place->first = (uint16_t)(place->first + number * place->count);
        return true;
    }
    if (!is_folded) {
        place->span = (uint16_t)(place->span + outer.count - place->count);
        place->stride = (uint16_t)common_divisor(place->count, place->stride);
    }
    add_index(walker->nodes, place, &outer,
              is_literal ? node_constant(walker->nodes, word) : *index->at,
              is_folded || is_literal ? 0 : index->bits);
    return true;
}

/* A swizzle with an index, `v.yw[i]`, makes the vector's index a choice between constants. */
static bool may_equal(const struct graph *graph, uint32_t index, uint64_t value)
{
    enum { MAX_CHOICES = 4 };
    const struct node *node = graph_node(graph, index);
    for (unsigned i = 0; i < MAX_CHOICES && node->kind == NODE_SELECT; i++) {
        if (!graph_is_constant(graph, node->select.if_true) ||
            graph_equals(graph, node->select.if_true, value))
            return true;
        index = node->select.if_false;
        node = graph_node(graph, index);
    }
    return node->kind == NODE_CONSTANT ? node_value(node) == value : index != UNDEFINED_NODE;
}

/* The condition under which the place starts that far from its first; NO_NODE if it never does. */
static uint32_t starts_at(struct graph *graph, const struct place *place, uint32_t offset)
{
    budget_spend(graph->nodes->budget, place->count);
    if (!place->index_bits || place->index == UNDEFINED_NODE)
        return place->index;
    uint32_t number = offset / place->stride;
    return may_equal(graph, place->index, number)
               ? node_equals(graph->nodes, place->index, place->index_bits, number)
               : NO_NODE;
}

const uint32_t *place_read(struct walker *walker, const struct place *place, const uint32_t *all)
{
    uint32_t *values = new_components(walker, place->count);
    all += place->first;
    for (uint32_t i = 0; i < place->count; i++)
        values[i] = place->index ? UNDEFINED_NODE : all[i];
    for (uint32_t at = 0; place->index && at <= place->span;
         at += place->stride ? place->stride : 1U) {
        uint32_t condition = starts_at(walker->graph, place, at);
        for (uint32_t i = 0; condition && i < place->count; i++)
            values[i] = node_select(walker->nodes, condition, all[at + i], values[i]);
    }
    return values;
}

void place_write(struct walker *walker, const struct place *place, uint32_t *all,
                 const uint32_t *values)
{
    all += place->first;
    if (!place->index)
        memcpy(all, values, place->count * sizeof *values);
    for (uint32_t at = 0; place->index && at <= place->span;
         at += place->stride ? place->stride : 1U) {
        uint32_t condition = starts_at(walker->graph, place, at);
        /* One condition for all would make the elements look alike, though only one is written. */
        if (condition == place->index)
            condition = node_opaque(walker->nodes, SpvOpNop, true, condition, NO_NODE);
        for (uint32_t i = 0; condition && i < place->count; i++)
            all[at + i] = node_select(walker->nodes, condition, values[i], all[at + i]);
    }
}
