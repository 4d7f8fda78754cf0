/* When a condition on a loop's counters comes true. */
#ifndef ANALYSIS_LOOPS_COUNTER_H
#define ANALYSIS_LOOPS_COUNTER_H

#include "analysis/loops/trips.h"

/* That a bool node has a value. */
struct goal {
    uint32_t node;
    bool value;
};

/* An iteration, from 0, in which the goal is met; or COUNT_UNKNOWN. */
uint64_t counter_trips(struct trip_search *search, struct goal goal);

#endif
