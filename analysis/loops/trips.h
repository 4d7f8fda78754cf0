/* How many times a loop goes round before one of its tests must end it. */
#ifndef ANALYSIS_LOOPS_TRIPS_H
#define ANALYSIS_LOOPS_TRIPS_H

#include "analysis/propagate.h"

struct trip_search {
    const struct solution *solution;
    uint32_t header;
    int64_t fuel; /* for all of a module's loops that have no closed form */
};

/* An iteration, from 0, in which the condition surely has that value; or COUNT_UNKNOWN. */
uint64_t trips_until(struct trip_search *search, uint32_t condition, bool value);

#endif
