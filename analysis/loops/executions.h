/* How often each block and each function runs, at most. */
#ifndef ANALYSIS_LOOPS_EXECUTIONS_H
#define ANALYSIS_LOOPS_EXECUTIONS_H

#include "analysis/propagate.h"
#include "support/count.h"

/* All zero for what cannot run. */
struct frequency {
    struct runs runs;
    uint32_t loop_depth, unknown_loops;
    bool under_branch;
    /* Of a block: no branch skips it, within its loop or else its function. */
    bool on_every_path;
};

/* How often a loop's back edge is taken, each time that the loop is entered. */
struct loop_trips {
    uint64_t least; /* before `test` can end the loop; without one, before any exit can */
    uint64_t most;  /* or COUNT_UNKNOWN */
    uint32_t test;  /* the block whose branch ends the loop after `most`, or NONE */
    bool repeats;   /* false, with the rest zero, for a block that heads no loop that does */
};

struct executions {
    const struct solution *solution; /* what they were counted in */
    struct loop_trips *loops;        /* by header; NULL if the graph has no loops */
    struct frequency *blocks;        /* in one call of the function */
    struct frequency *functions;     /* in one invocation, of the entry point that calls it most */
};

struct counting_options {
    bool uses_ranges;               /* else only constants and ceilings bound a loop */
    const struct solution *written; /* of the graph that is not expanded, specialized alike */
};

void executions_count(struct executions *executions, const struct solution *solution,
                      struct counting_options options, struct arena *scratch);

/* Of something that happens with the frequency `inner` each time that `outer` does. */
static inline struct frequency frequency_within(struct frequency outer, struct frequency inner)
{
    return (struct frequency){runs_combine(count_multiply, outer.runs, inner.runs),
                              outer.loop_depth + inner.loop_depth,
                              outer.unknown_loops + inner.unknown_loops,
                              outer.under_branch || inner.under_branch, inner.on_every_path};
}

/* In one invocation. */
static inline struct frequency frequency_of_block(const struct executions *executions,
                                                  const struct cfg *cfg, uint32_t block)
{
    return frequency_within(executions->functions[cfg->blocks.at[block].function],
                            executions->blocks[block]);
}

#endif
