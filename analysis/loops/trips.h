/* How many times a loop goes round before one of its tests ends it. */
#ifndef ANALYSIS_LOOPS_TRIPS_H
#define ANALYSIS_LOOPS_TRIPS_H

#include "analysis/loops/ranges.h"

struct trip_search {
    const struct solution *solution;
    struct ranges *ranges; /* NULL if only constants and ceilings may be used */
    uint32_t header;
    int64_t fuel; /* for all of a module's loops that have no closed form */
};

/* Iterations, from 0. A goal is not met before `least`, and is met by `most`, if that is known. */
struct trip_range {
    uint64_t least, most;
};

#define TRIPS_UNKNOWN ((struct trip_range){0, COUNT_UNKNOWN})

/* Of two that both hold. */
static inline struct trip_range trips_intersect(struct trip_range a, struct trip_range b)
{
    return (struct trip_range){count_max(a.least, b.least), count_min(a.most, b.most)};
}

struct trip_range trips_until(struct trip_search *search, struct goal goal);

/* The first iteration in which a predicate inside the loop may be reached. */
uint64_t trips_before(struct trip_search *search, uint32_t predicate);

#endif
