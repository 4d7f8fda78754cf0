/* What unrolling needs to know of a source loop. */
#ifndef ANALYSIS_EXPAND_LOOP_SHAPE_H
#define ANALYSIS_EXPAND_LOOP_SHAPE_H

#include "analysis/expand/expander.h"

enum { MAX_LOOP_TESTS = 16 };

/* A loop's body is what its header dominates and its merge block does not, so `x; break;` too. */
struct promise {
    /* Those that constants could make end the loop in time. Without any, it cannot be unrolled. */
    uint32_t tests[MAX_LOOP_TESTS];
    unsigned test_count;
    bool rests_on_spec;
    struct node_list live_outs; /* the body's nodes that may be used after it */
};

/* For the copies that there are of what comes before the loop. It errs towards hope. */
struct promise promise_of_loop(struct expander *expander, uint32_t header);

#endif
