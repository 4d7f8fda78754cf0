/* What a value that is computed in a loop changes with. */
#ifndef ANALYSIS_COUNTS_INVARIANCE_H
#define ANALYSIS_COUNTS_INVARIANCE_H

#include "analysis/graph/graph.h"

enum { MAX_COUNTERS = 4 };

struct variation {
    uint32_t counters[MAX_COUNTERS]; /* phis of the loop's header, the nearest first */
    unsigned counter_count;
    bool has_other_cause; /* or the formula is too large to tell */
};

/* Adds a node's causes. Start from {0}. */
void variation_add(struct variation *variation, const struct graph *graph, uint32_t node,
                   uint32_t header);

static inline struct variation variation_of(const struct graph *graph, uint32_t node,
                                            uint32_t header)
{
    struct variation variation = {0};
    variation_add(&variation, graph, node, header);
    return variation;
}

static inline bool is_loop_invariant(const struct graph *graph, uint32_t node, uint32_t header)
{
    struct variation variation = variation_of(graph, node, header);
    return !variation.counter_count && !variation.has_other_cause;
}

/* What a header's phi gets from its back edges, or from the others; NO_NODE if that differs. */
uint32_t counter_input(const struct graph *graph, uint32_t phi, bool of_back_edges);

#endif
