/* Totals over many modules. They do not depend on the order of gathering or merging. */
#ifndef REPORT_FORMATS_STATS_H
#define REPORT_FORMATS_STATS_H

#include "report/formats/ledger.h"
#include "report/formats/ranking.h"
#include "report/permutations.h"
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
enum stats_ledger { STATS_RESOURCES, STATS_ADVICE, STATS_WARNINGS, STATS_LEDGERS };
/* A cost with a loop of unknown count cannot be ranked against one without. */
enum stats_list { KNOWN_COUNTS, UNKNOWN_COUNTS, STATS_LISTS };

struct variant {
    const char *mnemonic;
    uint64_t places;
    struct cost cost;
};

struct stats_module {
    char *path, *permutation; /* the latter "" without one */
    size_t ordinal;
    uint64_t result;  /* equal for permutations with the same instructions, paths and remarks */
    struct cost cost; /* weighted: the longest path, or below -O2 the total */
    struct amount shortest;
    double weight;
    uint32_t workgroup_size[3];
    bool limited, from_archive;
    size_t pipelines;
};

struct target_stats {
    const char *name;
    uint64_t counts[STATS_COUNTS];
    struct variant *variants;
    size_t variant_count, variant_capacity;
    struct variant modes[STATS_MODES];
    struct stats_module *modules; /* once finished, by path and then by ordinal */
    struct permutation *groups;   /* once finished, for each of those */
    size_t module_count, module_capacity;
    struct ledger ledgers[STATS_LEDGERS];
    struct ranking sites[STATS_LISTS];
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

/* These two return false without memory. The second takes over the module's strings. */
bool stats_add_variant(struct target_stats *totals, const struct variant *more);
bool stats_add_module(struct target_stats *totals, const struct stats_module *module);
/* The modules, in their order, with no result yet. An array to free, or NULL without memory. */
struct permutation *stats_permutations(const struct target_stats *totals);

/* Moves the totals of `from`, which is left empty. */
void stats_merge(struct stats *into, struct stats *from);
/* Sorts and folds, once all is gathered. */
void stats_finish(struct stats *stats);
/* Finishes them first. */
void stats_write(struct text *out, struct stats *stats);
void stats_free(struct stats *stats);

#endif
