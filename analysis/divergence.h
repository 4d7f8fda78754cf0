/* What differs between the lanes of a wave. */
#ifndef ANALYSIS_DIVERGENCE_H
#define ANALYSIS_DIVERGENCE_H

#include "analysis/loops/executions.h"

struct program;

struct nonuniform_handles {
    bool image, sampler; /* it comes from something with the NonUniform decoration */
    /* A descriptor heap needs no decoration: its index counts unless it is proved uniform. */
    bool heap_image, heap_sampler;
};

/* These give NULL in a module that gives no cause to look. */

/* By site. */
const struct nonuniform_handles *find_nonuniform_handles(const struct program *program,
                                                         struct arena *scratch);

/* By block, whether a per-pixel branch inside a loop can skip it. */
const bool *find_branches_in_loops(const struct solution *solution,
                                   const struct executions *executions, struct arena *scratch);

/*
 * By site, whether it has an implicit lod and constant coordinates, in a loop or under a divergent
 * branch. RADV moves such coordinates out, for the derivatives' sake, and leaves them 32-bit.
 */
const bool *find_wide_constants(const struct program *program, struct arena *scratch);

#endif
