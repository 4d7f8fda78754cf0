/* Which shader of one tally is which of another. */
#ifndef REPORT_PAIRS_H
#define REPORT_PAIRS_H

#include "report/tally.h"

/* A shader that was added has no before, and one that was removed no after. */
struct pair {
    const struct shader *before, *after;
};

/*
 * Pairs the shaders of two sorted tallies by name, and then the rest by their entries, which finds
 * files that were renamed. A shader that failed on either side is left out. Returns an array to
 * free, in order of name, or NULL without memory.
 */
struct pair *pair_shaders(const struct tally *before, const struct tally *after, size_t *count);

/* The newer of the two. */
const struct shader *pair_shader(const struct pair *pair);

#endif
