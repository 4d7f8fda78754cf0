/* Totals over many modules. They do not depend on the order of gathering or merging. */
#ifndef REPORT_FORMATS_STATS_H
#define REPORT_FORMATS_STATS_H

#include "report/formats/ranking.h"
#include "report/report.h"

enum stats_count {
    STATS_MODULES,
    STATS_OPERATIONS,
    STATS_UNUSED,
    STATS_SIZE_QUERIES,
    STATS_REFUSED,
    STATS_MERGED,
    STATS_COUNTS,
};
enum stats_mode { STATS_D16, STATS_A16, STATS_G16, STATS_MODES };
/* A cost with a loop of unknown count cannot be ranked against one without. */
enum stats_list { KNOWN_SHADERS, UNKNOWN_SHADERS, KNOWN_SITES, UNKNOWN_SITES, STATS_LISTS };

struct variant {
    const char *mnemonic;
    uint64_t places;
    struct cost cost;
};

struct target_stats {
    const char *name;
    uint64_t counts[STATS_COUNTS];
    struct variant *variants;
    size_t variant_count, variant_capacity;
    struct variant modes[STATS_MODES];
    struct ranking lists[STATS_LISTS];
};

/* Start from {0}. */
struct stats {
    struct target_stats *targets;
    size_t target_count;
    size_t top;    /* the rows of each list */
    bool expanded; /* shaders are ranked by their longest paths, not by their totals */
    bool failed;   /* memory ran out */
};

static inline void variant_add(struct variant *sum, const struct variant *more)
{
    sum->places += more->places;
    cost_add(&sum->cost, &more->cost);
}

/* Right-aligned, as wide as the other columns. */
void write_amount_column(struct text *out, struct amount amount);

/* Moves the totals of `from`, which is left empty. */
void stats_merge(struct stats *into, struct stats *from);
void stats_write(struct text *out, struct stats *stats);
void stats_free(struct stats *stats);

#endif
