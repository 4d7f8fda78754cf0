/* What unrolling needs to know of a source loop. */
#ifndef ANALYSIS_EXPAND_LOOP_SHAPE_H
#define ANALYSIS_EXPAND_LOOP_SHAPE_H

#include "analysis/expand/expander.h"

enum { MAX_LOOP_TESTS = 16 };

/* Its body is what its header dominates and its merge block does not: `x; break;` is part of it. */
struct loop_shape {
    bool is_structured; /* control leaves the body only for the merge block, or by returning */
    struct node_list live_outs;     /* the body's nodes that may be used after it */
    uint32_t tests[MAX_LOOP_TESTS]; /* comparisons and flags that its exits rest on */
    unsigned test_count;
};

const struct loop_shape *loop_shape_of(struct expander *expander, uint32_t header);

/*
 * Whether constants could make the test end the loop in time, given the copies of what comes before
 * the loop. It errs towards true.
 */
bool test_may_end_loop(const struct expander *expander, uint32_t header, uint32_t test);

#endif
