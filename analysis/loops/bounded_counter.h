/* When a condition on a counter comes true, given the ranges of its start, step and bound. */
#ifndef ANALYSIS_LOOPS_BOUNDED_COUNTER_H
#define ANALYSIS_LOOPS_BOUNDED_COUNTER_H

#include "analysis/loops/trips.h"

struct trip_range bounded_counter_trips(struct trip_search *search, struct goal goal);

#endif
