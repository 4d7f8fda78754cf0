/* Which components of a variable or a composite a chain of indices picks. */
#ifndef ANALYSIS_WALK_PLACE_H
#define ANALYSIS_WALK_PLACE_H

#include "analysis/graph/graph.h"

/* `count` components from `first` on. An index moves that by strides, up to `span`. */
struct place {
    uint32_t variable, type;
    uint32_t first;
    uint32_t index; /* a node, or NO_NODE */
    uint16_t count, span, stride;
    uint8_t index_bits; /* 0 unless the index is simply the number of the start */
};

static inline struct place place_whole(const struct graph *graph, uint32_t type)
{
    return (struct place){.type = type, .count = layout_of(graph->layouts, type).count};
}

/* Goes to a member or an element. False if it has none such. */
bool place_enter(struct graph *graph, struct place *place, uint32_t index, unsigned index_bits);
bool place_enter_literal(struct graph *graph, struct place *place, uint32_t literal);

/* Both take the components from the place's first on. */
void place_read(struct graph *graph, const struct place *place, const uint32_t *components,
                uint32_t *values);
void place_write(struct graph *graph, const struct place *place, uint32_t *components,
                 const uint32_t *values);

#endif
