/*
 * The contents of the variables as the walk goes, each in a slot. Writes are logged in a tree. A
 * state is a place in that tree, so keeping one costs nothing, and going back to it costs only the
 * writes in between.
 */
#ifndef ANALYSIS_WALK_SLOTS_H
#define ANALYSIS_WALK_SLOTS_H

#include "analysis/graph/nodes.h"

/* What a chain of indices picks: `count` components from `first` on. */
struct place {
    struct slot *slot; /* NULL in a composite */
    uint32_t type;
    uint32_t index; /* NO_NODE, or a node that moves it by strides, up to `span` */
    uint16_t first, count, span, stride;
    uint16_t whole;     /* its count, if it is all of its slot; else 0 */
    uint8_t index_bits; /* 0 unless the index is simply the number of the start */
};

struct slot {
    struct place all;
    struct slot *older;
    const uint32_t *at; /* its nodes, which values and other states may share */
    uint32_t *own;      /* the same, if nothing has shared them since they were copied */
    const bool *in_scope;
    uint32_t id, count;
    uint32_t stretch; /* the last in which it was logged */
    uint32_t row;     /* in the last comparison that saw it */
};

/* What the slot has on the other side of this step from the current state. */
struct logged_write {
    uint32_t parent;
    struct slot *slot;
    const uint32_t *at;
};

/* Start with the first two, and the root of the log. */
struct slots {
    struct arena *arena;
    struct budget *budget;
    VECTOR(struct logged_write) log;
    uint32_t state;
    uint32_t stretch; /* of writes between which no state is kept: each slot is logged once */

    /* The last comparison: for each of these slots, a row with its nodes in each state. */
    VECTOR(struct slot *) compared;
    VECTOR(const uint32_t *) rows;
    index_vector path;
};

/* For a local that comes into scope: no earlier state cares what it held. */
static inline void slot_declare(struct slots *slots, struct slot *slot, const uint32_t *at)
{
    slot->stretch = slots->stretch;
    slot->at = at;
    slot->own = NULL;
}

static inline void slot_write(struct slots *slots, struct slot *slot, const uint32_t *at)
{
    if (slot->stretch != slots->stretch) {
        VECTOR_PUSH(slots->arena, slots->log, (struct logged_write){slots->state, slot, slot->at});
        slots->state = slots->log.count - 1;
    }
    slot_declare(slots, slot, at);
}

static inline const uint32_t *slot_read(struct slot *slot)
{
    slot->own = NULL;
    return slot->at;
}

/* Its nodes, to be changed in place. */
uint32_t *slot_edit(struct slots *slots, struct slot *slot);

/* Returns the current state, which later writes leave as it is. */
static inline uint32_t slots_keep(struct slots *slots)
{
    slots->stretch++;
    return slots->state;
}

void slots_restore(struct slots *slots, uint32_t state);

/* Goes to a state, for one column of a comparison. Column 0 starts a new one. */
void slots_compare(struct slots *slots, uint32_t state, uint32_t column, uint32_t width);

#endif
