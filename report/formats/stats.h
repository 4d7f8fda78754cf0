/* Totals over many modules. They do not depend on the order of gathering or merging. */
#ifndef REPORT_FORMATS_STATS_H
#define REPORT_FORMATS_STATS_H

#include "report/report.h"

/* Start from {0}. */
struct stats {
    struct target_stats *targets;
    size_t target_count;
    bool failed; /* memory ran out */
};

/* Moves the totals of `from`, which is left empty. */
void stats_merge(struct stats *into, struct stats *from);
void stats_write(struct text *out, struct stats *stats);
void stats_free(struct stats *stats);

#endif
