/* How types lie in components, and which components a chain of indices picks. */
#ifndef ANALYSIS_IR_PLACE_H
#define ANALYSIS_IR_PLACE_H

#include "analysis/ir/graph.h"

enum { MAX_COMPONENTS = 1024 };

/* The most components that a value may have, and an array before it is folded into one element. */
struct type_limits {
    uint32_t value, array;
};

/* `count` components that start at first; with an index, at one of first, first + stride, ... last.
 */
struct place {
    uint32_t variable, type;
    uint16_t count, first, last, stride;
    uint32_t index;     /* a node, or NO_NODE */
    uint8_t index_bits; /* 0 unless the index is simply the number of the start */
};

enum step {
    STEP_FAILED,
    STEP_FIXED,
    STEP_INDEXED, /* the index will pick the start */
    STEP_BLURRED, /* the components also stand for others, whatever the index is */
};

/* Records a type's components, from those of its parts. A type with too many gets none. */
void type_define(struct graph *graph, const uint32_t *inst, struct type_limits limits);

static inline uint32_t type_components(const struct graph *graph, uint32_t type)
{
    if (type >= graph->module->id_count)
        return 0;
    struct value value = graph->values[type];
    if (value.kind == DEFINES_TYPE || value.kind == DEFINES_FOLDED_ARRAY)
        return value.count;
    return inst_op(module_def(graph->module, type)) == SpvOpTypePointer; /* declared ahead */
}

/* type_bits, as type_define recorded it. */
static inline unsigned known_bits(const struct graph *graph, uint32_t type)
{
    bool known = type < graph->module->id_count && graph->values[type].kind == DEFINES_TYPE;
    return known ? graph->values[type].first : 0;
}

static inline struct place place_whole(const struct graph *graph, uint32_t type)
{
    return (struct place){.type = type, .count = (uint16_t)type_components(graph, type)};
}

/* Goes to a member or element. literal is NONE for an index that is no constant. */
enum step place_step(const struct graph *graph, struct place *place, uint32_t literal);

/* The same, and keeps the place's index. `id` is the index, or 0 for a literal one. */
bool place_enter(struct graph *graph, struct place *place, uint32_t literal, uint32_t id);

/* `components` are those of the whole variable or composite. */
void place_read(struct graph *graph, const struct place *place, const uint32_t *components,
                uint32_t *values);
void place_write(struct graph *graph, const struct place *place, uint32_t *components,
                 const uint32_t *values);

#endif
