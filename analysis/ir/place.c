#include "analysis/ir/place.h"

#include <assert.h>
#include <string.h>

enum { MAX_CHOICES = 4 };

static uint64_t struct_components(const struct graph *graph, const uint32_t *inst)
{
    uint64_t sum = 0;
    for (uint32_t i = 2; i < inst_length(inst); i++) {
        uint32_t member = type_components(graph, inst[i]);
        if (!member)
            return 0;
        sum += member;
    }
    return sum;
}

void type_define(struct graph *graph, const uint32_t *inst, struct type_limits limits)
{
    enum definition_kind kind = DEFINES_TYPE;
    uint64_t components;
    switch (inst_op(inst)) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeRuntimeArray:
        components = 0;
        break;
    case SpvOpTypeSampledImage:
        components = 2;
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        components = (uint64_t)type_components(graph, inst[2]) * inst[3];
        break;
    case SpvOpTypeArray:
        components =
            (uint64_t)type_components(graph, inst[2]) * module_literal(graph->module, inst[3]);
        if (components > limits.array) {
            kind = DEFINES_FOLDED_ARRAY;
            components = type_components(graph, inst[2]);
        }
        break;
    case SpvOpTypeStruct:
        components = struct_components(graph, inst);
        break;
    default:
        components = 1;
    }
    graph->values[inst[1]] =
        (struct value){type_bits(graph->module, inst[1]),
                       components <= limits.value ? (uint16_t)components : 0, (uint8_t)kind};
}

static void move_to(const struct graph *graph, struct place *place, uint32_t type, uint32_t offset)
{
    place->type = type;
    place->count = (uint16_t)type_components(graph, type);
    place->first = (uint16_t)(place->first + offset);
    place->last = (uint16_t)(place->last + offset);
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

static enum step step_to_element(const struct graph *graph, struct place *place, uint32_t element,
                                 uint32_t literal)
{
    uint32_t whole = place->count, size = type_components(graph, element);
    assert(size); /* or the whole would have no components */
    bool folded = graph->values[place->type].kind == DEFINES_FOLDED_ARRAY;
    bool fixed = !folded && literal < whole / size;
    move_to(graph, place, element, fixed ? literal * size : 0);
    if (fixed || folded)
        return fixed ? STEP_FIXED : STEP_BLURRED;
    place->last = (uint16_t)(place->last + whole - size);
    place->stride = (uint16_t)common_divisor(size, place->stride);
    return STEP_INDEXED;
}

enum step place_step(const struct graph *graph, struct place *place, uint32_t literal)
{
    const uint32_t *type = module_def(graph->module, place->type);
    uint32_t op = inst_op(type), offset = 0;
    if (!place->count)
        return STEP_FAILED;
    if (op == SpvOpTypeVector || op == SpvOpTypeMatrix || op == SpvOpTypeArray)
        return step_to_element(graph, place, type[2], literal);
    if (op != SpvOpTypeStruct || literal >= inst_length(type) - 2)
        return STEP_FAILED;
    for (uint32_t i = 0; i < literal; i++)
        offset += type_components(graph, type[2 + i]);
    move_to(graph, place, type[2 + literal], offset);
    return STEP_FIXED;
}

static uint32_t scale_index(struct graph *graph, uint32_t index, uint8_t bits, uint32_t factor)
{
    if (factor == 1)
        return index;
    return graph_compute(graph, (struct computation){SpvOpIMul, bits, bits, false}, index,
                         graph_constant(graph, NODE_CONSTANT, factor), NO_NODE);
}

/* The number of the start that `a[i][j]` picks. `outer` is the place `a[i]`. */
static uint32_t combine_indices(struct graph *graph, const struct place *outer,
                                const struct place *place, uint32_t index)
{
    uint8_t bits = outer->index_bits;
    uint32_t rows = scale_index(graph, outer->index, bits, outer->stride / place->stride);
    uint32_t columns = scale_index(graph, index, bits, place->count / place->stride);
    return graph_compute(graph, (struct computation){SpvOpIAdd, bits, bits, false}, rows, columns,
                         NO_NODE);
}

bool place_enter(struct graph *graph, struct place *place, uint32_t literal, uint32_t id)
{
    struct place outer = *place;
    enum step step = place_step(graph, place, literal);
    if (step == STEP_FAILED || step == STEP_FIXED)
        return step == STEP_FIXED;
    uint32_t index =
        id ? graph_component(graph, id, 0) : graph_constant(graph, NODE_CONSTANT, literal);
    unsigned bits =
        step == STEP_INDEXED ? type_bits(graph->module, module_type_id(graph->module, id)) : 0;
    if (bits && outer.index == NO_NODE) {
        place->index = index;
    } else if (graph->is_detailed && bits >= 16 && bits == outer.index_bits) {
        place->index = combine_indices(graph, &outer, place, index);
    } else {
        bits = 0;
        place->index =
            dependence_node(graph, &(struct dependence){{index, outer.index}, 2}, SpvOpNop);
    }
    place->index_bits = (uint8_t)bits;
    return true;
}

/* A swizzle with an index, `v.yw[i]`, makes the vector's index a choice between constants. */
static bool may_equal(const struct graph *graph, uint32_t index, uint64_t value)
{
    const struct node *nodes = graph->nodes.at;
    for (unsigned i = 0; i < MAX_CHOICES && nodes[index].kind == NODE_SELECT; i++) {
        const struct node *choice = &nodes[nodes[index].select.if_true];
        if (choice->kind != NODE_CONSTANT || node_constant(choice) == value)
            return true;
        index = nodes[index].select.if_false;
    }
    return index != UNDEFINED_NODE;
}

/* The condition under which the place starts at `start`; NO_NODE if it never does. */
static uint32_t starts_at(struct graph *graph, const struct place *place, uint32_t start)
{
    if (!place->index_bits || place->index == UNDEFINED_NODE)
        return place->index;
    uint32_t number = (start - place->first) / place->stride;
    if (!may_equal(graph, place->index, number))
        return NO_NODE;
    if (graph->nodes.at[place->index].varies)
        return place->index;
    return graph_equals(graph, place->index, place->index_bits, number);
}

static uint32_t next_start(const struct place *place, uint32_t start)
{
    return start + (place->stride ? place->stride : 1U);
}

void place_read(struct graph *graph, const struct place *place, const uint32_t *components,
                uint32_t *values)
{
    for (uint32_t i = 0; i < place->count; i++)
        values[i] = place->index ? UNDEFINED_NODE : components[place->first + i];
    for (uint32_t at = place->first; place->index && at <= place->last;
         at = next_start(place, at)) {
        uint32_t condition = starts_at(graph, place, at);
        for (uint32_t i = 0; condition && i < place->count; i++)
            values[i] = graph_select(graph, condition, components[at + i], values[i]);
    }
}

void place_write(struct graph *graph, const struct place *place, uint32_t *components,
                 const uint32_t *values)
{
    if (!place->index)
        memcpy(components + place->first, values, place->count * sizeof *values);
    for (uint32_t at = place->first; place->index && at <= place->last;
         at = next_start(place, at)) {
        uint32_t condition = starts_at(graph, place, at);
        /* The bare index would make the elements look alike, though only one is written. */
        if (condition == place->index && condition != UNDEFINED_NODE)
            condition = dependence_node(graph, &(struct dependence){{condition, UNKNOWN_NODE}, 2},
                                        SpvOpNop);
        for (uint32_t i = 0; condition && i < place->count; i++)
            components[at + i] = graph_select(graph, condition, values[i], components[at + i]);
    }
}
