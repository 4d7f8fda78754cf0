/* All that the analysis says about one image operation. */
#ifndef ANALYSIS_FACTS_H
#define ANALYSIS_FACTS_H

#include "analysis/analysis.h"
#include "spirv/image.h"

enum site_use {
    SITE_USED,
    SITE_UNREAD,
    SITE_UNCALLED,
    SITE_RULED_OUT,
    SITE_SPECIALIZED_OUT,
};

struct facts {
    struct image_op op; /* without a problem, its access is complete */
    enum site_use use;
    bool specialized;
    bool specialized_a16,
        specialized_d16; /* it is, if the instruction has that flag; a16 stands for g16 too */
    struct frequency frequency;
    struct runs variant_runs;

    bool misplaced_nonuniform; /* the decoration is on the way to the operand, but not on it */
    bool branched_in_loop;
    uint32_t original;          /* the site that it repeats, or NONE */
    const char *callers_differ; /* in what, or NULL */
};

/* Texts go in `arena`. */
void facts_gather(struct facts *facts, const struct analysis *analysis, uint32_t index,
                  struct arena *arena);

/* How often a site runs with one of its variables. */
struct runs facts_share_runs(const struct analysis *analysis, uint32_t index,
                             const struct share *share, unsigned counting);

#endif
