/* How many times a loop goes round before one of its tests ends it. */
#ifndef ANALYSIS_COUNTS_TRIPS_H
#define ANALYSIS_COUNTS_TRIPS_H

#include "analysis/counts/loop_test.h"
#include "analysis/counts/ranges.h"

/* Iterations, from 0. A goal is not met before `least`, and is met by `most`, if that is known. */
struct trip_range {
    uint64_t least, most;
};

#define TRIPS_UNKNOWN ((struct trip_range){0, COUNT_UNKNOWN})

/*
 * `i < n / 2` ends within 2^30 trips, but that tells of n's type, not of the shader. So the count
 * is unknown if the distance to go is this uncertain.
 */
#define VAGUE_DISTANCE 0x1p20

/* Of two that both hold. */
static inline struct trip_range trips_intersect(struct trip_range a, struct trip_range b)
{
    return (struct trip_range){count_max(a.least, b.least), count_min(a.most, b.most)};
}

struct trip_range trips_until(struct ranges *ranges, uint32_t header, struct goal goal);

bool never_meets(struct ranges *ranges, struct goal goal);

/* The first iteration in which an edge inside the loop may be taken. */
uint64_t trips_before(struct ranges *ranges, uint32_t header, uint32_t edge);

/* A test whose one side is computed from a phi of the loop's header. */
struct counted_test {
    struct ranges *ranges;
    uint32_t header;
    struct loop_test test;
    struct number_type type;
    uint32_t phi, tested, bound;
    struct scope scope;
};

/* closed_forms.c. False unless the tested value moves by additions. */
bool find_additive_trips(const struct counted_test *counted, struct trip_range *trips);

/* constant_steps.c: the steps that take a value to the test's bound; or COUNT_UNKNOWN. */
uint64_t integer_steps(const struct loop_test *test, uint64_t start, uint64_t step);
uint64_t float_steps(const struct loop_test *test, uint64_t start, double step, int64_t *fuel);

#endif
