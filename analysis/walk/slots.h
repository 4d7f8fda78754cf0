/*
 * The values of the variables as the walk goes, one scalar in each slot. Writes are logged in a
 * tree. A state is a place in that tree, so keeping one costs nothing, and going back to it costs
 * only the writes in between.
 */
#ifndef ANALYSIS_WALK_SLOTS_H
#define ANALYSIS_WALK_SLOTS_H

#include "analysis/graph/nodes.h"

/* There is room for this many values past the last slot, so that a short read needs no loop. */
enum { SPARE_SLOTS = 8 };

/* The value that the slot has on the other side of this step from the current state. */
struct logged_write {
    uint32_t parent, slot, value;
};

struct slot_facts {
    uint32_t stretch; /* the last in which it was logged */
    uint32_t owner;   /* a function, or NONE for a slot that is always in scope */
    uint32_t row;     /* in the last comparison that saw it */
};

struct slots {
    struct arena *arena;
    struct budget *budget;
    index_vector values;
    VECTOR(struct slot_facts) facts;
    const bool *is_active; /* by function */

    VECTOR(struct logged_write) log;
    uint32_t state;
    uint32_t stretch; /* of writes between which no state is kept: each slot is logged once */

    /* The last comparison: for each of these slots, a row with its value in each state. */
    index_vector compared, rows;
    index_vector path;
};

/* Takes arena, budget and is_active. */
void slots_start(struct slots *slots);
/* Returns the first of `count` new ones, which are undefined. */
uint32_t slots_add(struct slots *slots, uint32_t count, uint32_t owner);

static inline void slots_write_all(struct slots *slots, uint32_t first, const uint32_t *values,
                                   uint32_t count)
{
    VECTOR_RESERVE(slots->arena, slots->log, count);
    uint32_t *old = slots->values.at + first, stretch = slots->stretch;
    struct slot_facts *facts = slots->facts.at + first;
    for (uint32_t i = 0; i < count; i++) {
        if (facts[i].stretch != stretch && old[i] != values[i]) {
            facts[i].stretch = stretch;
            slots->log.at[slots->log.count] =
                (struct logged_write){slots->state, first + i, old[i]};
            slots->state = slots->log.count++;
        }
        old[i] = values[i];
    }
}

static inline void slots_write(struct slots *slots, uint32_t slot, uint32_t value)
{
    slots_write_all(slots, slot, &value, 1);
}

/* For a local that comes into scope: no earlier state cares what it held. */
static inline void slots_declare(struct slots *slots, uint32_t first, uint32_t count)
{
    for (uint32_t slot = first; slot < first + count; slot++) {
        slots->values.at[slot] = UNDEFINED_NODE;
        slots->facts.at[slot].stretch = slots->stretch;
    }
}

/* Returns the current state, which later writes leave as it is. */
static inline uint32_t slots_keep(struct slots *slots)
{
    slots->stretch++;
    return slots->state;
}

static inline bool slot_is_in_scope(const struct slots *slots, uint32_t slot)
{
    uint32_t owner = slots->facts.at[slot].owner;
    return owner == NONE || slots->is_active[owner];
}

void slots_restore(struct slots *slots, uint32_t state);

/* Lists the slots in scope that may differ between the states. It ends in the last of them. */
void slots_compare(struct slots *slots, const uint32_t *states, uint32_t count);
/* NULL for a slot that the last comparison did not list. */
const uint32_t *slots_row(const struct slots *slots, uint32_t slot, uint32_t count);

#endif
