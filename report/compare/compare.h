/* The comparison of two tallies. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include "report/compare/tally.h"

struct comparison {
    struct targets targets;
    bool annotate;   /* also write GitHub Actions' workflow commands */
    bool worse_only; /* only a change for the worse fails */
};

/*
 * Writes what differs between two sorted tallies, and nothing if they agree. A shader that failed
 * on either side is left out. Returns whether the comparison fails.
 */
bool compare(const struct comparison *comparison, struct text *out, const struct tally *before,
             const struct tally *after);

#endif
