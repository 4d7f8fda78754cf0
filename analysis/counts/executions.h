/* How often each block runs, at most. */
#ifndef ANALYSIS_COUNTS_EXECUTIONS_H
#define ANALYSIS_COUNTS_EXECUTIONS_H

#include "analysis/graph/graph.h"
#include "support/count.h"

/* In one invocation. All zero for what cannot run. */
struct frequency {
    struct runs runs;
    uint32_t loop_depth, unknown_loops; /* of the graph's loops */
    bool is_past_bound; /* it is in an unrolled iteration that the loop's bound never allows */
};

/* How often a loop's back edge is taken, each time that the loop is entered. */
struct loop_trips {
    uint64_t least; /* before `test` can end the loop; without one, before any exit can */
    uint64_t most;  /* or COUNT_UNKNOWN */
    uint32_t test;  /* the block whose branch ends the loop after `most`, or NONE */
    uint32_t exits, first_exit; /* how many edges leave it, and the earliest block with one */
};

struct executions {
    const struct graph *graph; /* what they were counted in */
    struct loop_trips *loops;  /* by header; NULL if the graph has no loops */
    struct frequency *blocks;
};

/* Among variants, a loop that a specialization constant empties counts once, like a branch. */
struct executions executions_count(const struct graph *graph, bool among_variants,
                                   struct arena *scratch);

#endif
