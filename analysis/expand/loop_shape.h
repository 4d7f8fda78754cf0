/* What unrolling needs to know of a source loop. */
#ifndef ANALYSIS_EXPAND_LOOP_SHAPE_H
#define ANALYSIS_EXPAND_LOOP_SHAPE_H

#include "analysis/expand/expander.h"

enum { MAX_LOOP_TESTS = 16 };

/* A loop's body is what its header dominates and its merge block does not, so `x; break;` too. */
struct unroll_candidate {
    /* Those that constants could make end the loop in time. Without any, it cannot be unrolled. */
    uint32_t tests[MAX_LOOP_TESTS];
    unsigned test_count;
    bool rests_on_spec;
    /* From the trial run of the last test. Without its end, trips is 0. */
    uint32_t counter, trips;
    uint64_t last_value;        /* of the counter */
    struct node_list live_outs; /* the body's nodes that may be used after it */
};

/* Given what has been copied before the loop. In doubt it keeps a test: a trial run decides. */
struct unroll_candidate find_unroll_candidate(struct expander *expander, uint32_t header);

/* What a header's phi gets from its back edge; NO_NODE if there are several. */
uint32_t next_value_of(const struct graph *source, uint32_t phi);

#endif
