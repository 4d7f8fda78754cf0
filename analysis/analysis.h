/* Runs every pass over a module, and keeps what they find. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/divergence.h"
#include "analysis/ir/build.h"
#include "analysis/resources.h"

struct analysis_options {
    const char *entry; /* NULL: every entry point */
    struct spec_choice *specs;
    size_t spec_count;
    bool literal; /* rule nothing out */
};

/* The module under one assumption about its specialization constants. */
struct view {
    struct solution solution;
    const uint8_t *uses; /* NULL when literal */
    struct executions executions;
};

enum stage_trait {
    STAGE_WITH_DERIVATIVES = 1,
    STAGE_WITHOUT_DERIVATIVES = 2,
    STAGE_FRAGMENT = 4,
};

struct analysis {
    struct budget budget;
    struct cfg cfg;
    struct graph graph;
    bool coarse; /* the full analysis ran out of budget */

    /* They are all the same in a module without specialization constants. */
    struct view chosen;  /* the constants have their values */
    struct view generic; /* they have any */
    struct view variant; /* they have their values, but rule out no branch */

    struct resources resources;
    struct divergence divergence;
    const uint32_t *originals; /* see duplicates_find */
    bool *called;              /* by function: a chain of calls leads to it from a root */
    uint8_t *stages;           /* by function: the traits of those that run it */
};

/*
 * Reads and analyses a module into `arena`. False if no operation can be translated. There may be a
 * problem in the module either way.
 */
bool analyse(struct analysis *analysis, struct module *module, struct arena *arena,
             struct arena *scratch, const void *bytes, size_t size,
             const struct analysis_options *options);

#endif
