/* What differs between the lanes of a wave. */
#ifndef ANALYSIS_DIVERGENCE_H
#define ANALYSIS_DIVERGENCE_H

#include "analysis/loops/executions.h"

struct nonuniform_handles {
    bool image, sampler; /* it comes from something with the NonUniform decoration */
};

/* Each is NULL in a module that gives no cause to look. */
struct divergence {
    const struct nonuniform_handles *nonuniform; /* by site */
    bool *branched_in_loop; /* by block: a per-pixel branch inside a loop can skip it */
};

void divergence_find(struct divergence *divergence, const struct solution *solution,
                     const struct executions *executions, struct arena *scratch);

#endif
