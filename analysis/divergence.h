/* What differs between the lanes of a wave. */
#ifndef ANALYSIS_DIVERGENCE_H
#define ANALYSIS_DIVERGENCE_H

#include "analysis/loops/executions.h"

struct nonuniform_handles {
    bool image, sampler; /* it comes from something with the NonUniform decoration */
};

/* These two give NULL in a module that gives no cause to look. */

/* By site. */
const struct nonuniform_handles *find_nonuniform_handles(const struct solution *solution,
                                                         struct arena *scratch);

/* By block, whether a per-pixel branch inside a loop can skip it. */
const bool *find_branches_in_loops(const struct solution *solution,
                                   const struct executions *executions, struct arena *scratch);

#endif
