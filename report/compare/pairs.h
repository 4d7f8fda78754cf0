/* Which shader of one tally is which of another. */
#ifndef REPORT_COMPARE_PAIRS_H
#define REPORT_COMPARE_PAIRS_H

#include "report/compare/tally.h"

/* A shader that was added has no before, and one that was removed no after. */
struct pair {
    const struct shader *before, *after;
};

/*
 * Pairs the shaders of two sorted tallies by name, then the rest by their entries, which finds
 * files that were renamed, and then by the name without its folders, which finds those that were
 * moved and edited. A shader that failed on either side is left out. Returns an array to free, in
 * order of name, or NULL without memory.
 */
struct pair *pair_shaders(const struct tally *before, const struct tally *after, size_t *count);

/* Whether both are there, with the same entries. */
bool pair_is_alike(const struct pair *pair);

/* The newer of the two. */
const struct shader *pair_shader(const struct pair *pair);

#endif
