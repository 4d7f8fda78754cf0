#include "analysis/walk/place.h"

#include <string.h>

enum { MAX_CHOICES = 4 };

static bool move_to(const struct graph *graph, struct place *place, uint32_t type, uint32_t offset)
{
    uint32_t whole = place->count;
    place->type = type;
    place->count = layout_of(graph->layouts, type).count;
    place->first += offset;
    return place->count && offset + place->count <= whole;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint32_t scale_index(struct graph *graph, uint32_t index, unsigned bits, uint32_t factor)
{
    return node_compute(graph->nodes, computation(SpvOpIMul, bits, bits), index,
                        node_constant(graph->nodes, factor), NO_NODE);
}

/* With no width, the index is not the number of the start, but only has a say in it. */
static void add_index(struct graph *graph, struct place *place, const struct place *outer,
                      uint32_t index, unsigned bits)
{
    if (bits && !outer->index) {
        place->index = index;
    } else if (bits >= 16 && bits == outer->index_bits) {
        uint32_t rows = scale_index(graph, outer->index, bits, outer->stride / place->stride);
        uint32_t columns = scale_index(graph, index, bits, place->count / place->stride);
        place->index =
            node_compute(graph->nodes, computation(SpvOpIAdd, bits, bits), rows, columns, NO_NODE);
    } else {
        bits = 0;
        place->index = dependence_node(graph->nodes, &(struct dependence){{index, outer->index}, 2},
                                       SpvOpNop, false);
    }
    place->index_bits = (uint8_t)bits;
}

/* `index` may be NO_NODE for a literal. */
static bool enter(struct graph *graph, struct place *place, uint64_t literal, uint32_t index,
                  unsigned bits)
{
    const uint32_t *type = module_def(graph->module, place->type);
    uint32_t op = inst_op(type), offset = 0;
    if (op == SpvOpTypeStruct && literal < inst_length(type) - 2) {
        for (uint32_t i = 0; i < literal; i++)
            offset += layout_of(graph->layouts, type[2 + i]).count;
        return move_to(graph, place, type[2 + literal], offset);
    }
    struct place outer = *place;
    if ((op != SpvOpTypeVector && op != SpvOpTypeMatrix && op != SpvOpTypeArray) ||
        !move_to(graph, place, type[2], 0))
        return false;
    bool is_folded = layout_of(graph->layouts, outer.type).is_folded;
    if (!is_folded && literal < MAX_COMPONENTS && (literal + 1) * place->count <= outer.count) {
        place->first += (uint32_t)literal * place->count;
        return true;
    }
    if (!is_folded) {
        place->span = (uint16_t)(place->span + outer.count - place->count);
        place->stride = (uint16_t)common_divisor(place->count, place->stride);
    }
    add_index(graph, place, &outer, index ? index : node_constant(graph->nodes, literal),
              is_folded ? 0 : bits);
    return true;
}

bool place_enter(struct graph *graph, struct place *place, uint32_t index, unsigned index_bits)
{
    const struct node *node = graph_node(graph, index);
    return enter(graph, place, node->kind == NODE_CONSTANT ? node_value(node) : UINT64_MAX, index,
                 index_bits);
}

bool place_enter_literal(struct graph *graph, struct place *place, uint32_t literal)
{
    return enter(graph, place, literal, NO_NODE, 0);
}

/* A swizzle with an index, `v.yw[i]`, makes the vector's index a choice between constants. */
static bool may_equal(const struct graph *graph, uint32_t index, uint64_t value)
{
    const struct node *node = graph_node(graph, index);
    for (unsigned i = 0; i < MAX_CHOICES && node->kind == NODE_SELECT; i++) {
        if (!graph_is_constant(graph, node->select.if_true) ||
            graph_equals(graph, node->select.if_true, value))
            return true;
        index = node->select.if_false;
        node = graph_node(graph, index);
    }
    return index != UNDEFINED_NODE;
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

static uint32_t next_start(const struct place *place, uint32_t offset)
{
    return offset + (place->stride ? place->stride : 1U);
}

void place_read(struct graph *graph, const struct place *place, const uint32_t *components,
                uint32_t *values)
{
    for (uint32_t i = 0; i < place->count; i++)
        values[i] = place->index ? UNDEFINED_NODE : components[i];
    for (uint32_t at = 0; place->index && at <= place->span; at = next_start(place, at)) {
        uint32_t condition = starts_at(graph, place, at);
        for (uint32_t i = 0; condition && i < place->count; i++)
            values[i] = node_select(graph->nodes, condition, components[at + i], values[i]);
    }
}

void place_write(struct graph *graph, const struct place *place, uint32_t *components,
                 const uint32_t *values)
{
    if (!place->index)
        memcpy(components, values, place->count * sizeof *values);
    for (uint32_t at = 0; place->index && at <= place->span; at = next_start(place, at)) {
        uint32_t condition = starts_at(graph, place, at);
        /* One condition for all would make the elements look alike, though only one is written. */
        if (condition == place->index)
            condition =
                dependence_node(graph->nodes, &(struct dependence){{condition}, 1}, SpvOpNop, true);
        for (uint32_t i = 0; condition && i < place->count; i++)
            components[at + i] =
                node_select(graph->nodes, condition, values[i], components[at + i]);
    }
}
