/*
 * Value ranges, found on demand by walking back from the node that is asked about. Nothing is kept
 * between questions, since the answer depends on the branches around the place of asking.
 */
#ifndef ANALYSIS_LOOPS_RANGES_H
#define ANALYSIS_LOOPS_RANGES_H

#include "analysis/loops/built_ins.h"
#include "analysis/loops/conditions.h"
#include "analysis/loops/executions.h"
#include "analysis/loops/sums.h"

struct ranges {
    const struct solution *solution;
    const struct loop_trips *loops; /* those that have been counted so far */
    struct workgroup workgroup;
    int64_t fuel, simulation_fuel; /* for the whole graph */
    /* Before -O2, a value is bounded only from above, by the limit of a min or a clamp. */
    bool ceilings_only;
};

/* What is known at the place of asking. Start from {0}. */
struct scope {
    struct guards guards;
    uint32_t pinned; /* a node that is taken to lie in `pinned_range`, or NO_NODE */
    struct interval pinned_range;
    struct number_type pinned_type;
};

/* An answer that would take too many steps is wider than it could be, but never wrong. */
struct interval range_of(struct ranges *ranges, uint32_t node, struct number_type type,
                         const struct scope *scope);
struct interval range_of_sum(struct ranges *ranges, const struct sum *sum, struct number_type type,
                             const struct scope *scope);

/* Of a phi of a loop's header: its first value, and the one that it has an iteration later. */
struct interval range_of_start(struct ranges *ranges, uint32_t phi, struct number_type type,
                               const struct scope *scope);
struct interval range_of_next(struct ranges *ranges, uint32_t phi, struct number_type type,
                              const struct scope *scope);
/* What an iteration adds to it. False if that is not all that the iteration does to it. */
bool range_of_step(struct ranges *ranges, uint32_t phi, struct number_type type,
                   const struct scope *scope, struct interval *step);

/* The same for a node that is computed from the phi. */
bool range_of_offset(struct ranges *ranges, uint32_t node, uint32_t phi, struct number_type type,
                     const struct scope *scope, struct interval *offset);

/* The constant that a node cannot exceed, as `ceilings_only` finds it. False if there is none. */
bool find_ceiling(const struct solution *solution, uint32_t node, struct number_type type,
                  uint64_t *ceiling);

#endif
