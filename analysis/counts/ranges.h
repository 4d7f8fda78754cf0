/*
 * Value ranges, found on demand by walking back from the node that is asked about. Nothing is kept
 * between questions, since the answer depends on the branches around the place of asking.
 */
#ifndef ANALYSIS_COUNTS_RANGES_H
#define ANALYSIS_COUNTS_RANGES_H

#include "analysis/counts/conditions.h"
#include "analysis/counts/executions.h"
#include "analysis/counts/interval.h"
#include "analysis/counts/invariance.h"
#include "analysis/counts/sums.h"

struct ranges {
    const struct graph *graph;
    const struct loop_trips *loops; /* those that have been counted so far */
    int64_t fuel, simulation_fuel;  /* for the whole graph */
};

/* What is known at the place of asking. Start from {0}. */
struct scope {
    struct guards guards;
    struct given { /* a node that is taken to lie in a range */
        uint32_t node;
        struct number_type type;
        struct interval range;
    } given[MAX_COUNTERS];
    unsigned given_count;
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

#endif
