/*
 * The values of variables at each point of a function, by Cytron's method: phis go on the iterated
 * dominance frontier of the writes, component by component. Blocks must be entered in the cfg's
 * order.
 */
#ifndef ANALYSIS_IR_SSA_H
#define ANALYSIS_IR_SSA_H

#include "analysis/ir/variables.h"

struct ssa {
    struct graph *graph;
    struct arena *scratch;
    struct variables variables;
    uint32_t *current; /* by slot */

    struct ssa_block *blocks;
    VECTOR(struct frontier) frontiers;
    VECTOR(struct phi_group) phis;
    VECTOR(struct overwritten) undo;
    index_vector work;
    index_vector unpublished; /* the variables that ssa_publish has yet to see */
    uint32_t round;
};

/* Takes graph, scratch and variables, and sets up the rest. */
void ssa_start(struct ssa *ssa);
void ssa_place_phis(struct ssa *ssa, uint32_t function);
void ssa_enter_block(struct ssa *ssa, uint32_t block);
/* Passes the current values to the phis of its successors. The edges must have their predicates. */
void ssa_leave_block(struct ssa *ssa, uint32_t block);

void ssa_read(struct ssa *ssa, const struct place *place, uint32_t *values);
/* The same, but they are copied to `room` only if the place has an index. */
static inline const uint32_t *ssa_values(struct ssa *ssa, const struct place *place, uint32_t *room)
{
    if (!place->index)
        return ssa->current + ssa->variables.all.at[place->variable].slot + place->first;
    ssa_read(ssa, place, room);
    return room;
}
void ssa_write(struct ssa *ssa, const struct place *place, const uint32_t *values);
/*
 * A global that several functions use is followed only up to the next call or the block's end.
 * There its values go into its NODE_GLOBAL phis, which then stand for it again.
 */
void ssa_publish(struct ssa *ssa, uint32_t predicate);

#endif
