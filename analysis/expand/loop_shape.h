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
    struct node_list live_outs; /* the body's nodes that may be used after it */
};

/* Given what has been copied before the loop. In doubt it keeps a test: a trial run decides. */
struct unroll_candidate find_unroll_candidate(struct expander *expander, uint32_t header);

#endif
