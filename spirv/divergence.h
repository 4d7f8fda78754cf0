/* What differs between the lanes of a wave. */
#ifndef SPIRV_DIVERGENCE_H
#define SPIRV_DIVERGENCE_H

#include "spirv/executions.h"

enum taint {
    TAINT_PER_PIXEL = 1,  /* it comes from an input of the invocation */
    TAINT_NONUNIFORM = 2, /* it comes from something with that decoration */
};

/* Both are NULL in a module that gives no cause to look. */
struct divergence {
    uint8_t *taints;        /* by node */
    bool *branched_in_loop; /* by block: a per-pixel branch inside a loop can skip it */
};

void divergence_find(struct divergence *divergence, const struct solution *solution,
                     const struct executions *executions, struct arena *scratch);

#endif
