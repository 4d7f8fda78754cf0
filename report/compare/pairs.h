/* Which shader of one tally is which of another. */
#ifndef REPORT_COMPARE_PAIRS_H
#define REPORT_COMPARE_PAIRS_H

#include "report/compare/tally.h"

/* A shader that was added has no before, and one that was removed no after. */
struct pair {
    const struct shader *before, *after;
};

/*
 * Pairs the shaders of two sorted tallies by name. The rest were moved or renamed: they are paired
 * by a file name or an end of their path that no other has, then by their entries, then as one file
 * with other options, then by any file name. Returns an array to free, in order of name, or NULL
 * without memory.
 */
struct pair *pair_shaders(const struct tally *before, const struct tally *after, size_t *count);

/* The newer of the two. */
const struct shader *pair_shader(const struct pair *pair);

#endif
