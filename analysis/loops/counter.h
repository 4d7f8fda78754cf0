/* When a condition on counters with constant starts and steps comes true. */
#ifndef ANALYSIS_LOOPS_COUNTER_H
#define ANALYSIS_LOOPS_COUNTER_H

#include "analysis/loops/loop_test.h"
#include "analysis/loops/trips.h"

struct trip_range counter_trips(struct trip_search *search, struct goal goal);

/* The steps, each of them rounded, that take a float to the test's bound; or COUNT_UNKNOWN. */
uint64_t float_steps(const struct loop_test *test, uint64_t start, double step, int64_t *fuel);

#endif
