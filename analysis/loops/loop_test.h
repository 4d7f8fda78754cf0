#ifndef ANALYSIS_LOOPS_LOOP_TEST_H
#define ANALYSIS_LOOPS_LOOP_TEST_H

#include "analysis/propagate.h"

/* A comparison between a counter and a constant. */
struct loop_test {
    const struct node *node;
    unsigned side; /* the counter's */
    uint64_t bound;
    bool goal; /* the result that ends the loop */
};

bool loop_test_is_met(const struct loop_test *test, uint64_t value);

/*
 * A counter that must pass min(n, 8), clamp(n, 1, 8), or a choice between 4 and 8, is done by 8.
 * Sets the test's bound to such a ceiling. False if there is none; the bound is then of no use.
 */
bool loop_test_take_ceiling(const struct solution *solution, struct loop_test *test);

#endif
