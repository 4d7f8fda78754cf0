/*
 * Demanded components: which nodes can change what the shader does. It is a backward slice from the
 * effects. A function with several callers is summarised first, after Horwitz, Reps and Binkley, so
 * that what one caller reads of its result is not asked of another's arguments.
 */
#ifndef ANALYSIS_DEMAND_H
#define ANALYSIS_DEMAND_H

#include "analysis/propagate.h"

enum demand {
    DEMAND_ANY = 1,
    /* Not just by way of its function's outputs, which a caller may ignore. */
    DEMAND_BY_EVERY_CALLER = 2,
    /* These two are set only in a graph that narrows something to f16. */
    DEMAND_AS_HALF = 4,
    DEMAND_AS_IS = 8,
    DEMAND_CALLERS_DIFFER =
        16, /* on a site's inputs: its callers read different components of it */
    /* On a predicate, in a detailed graph: it matters whether control comes that way. */
    DEMAND_CONTROL = 32,
};

/* Returns each node's enum demand. */
const uint8_t *demand_find(const struct solution *solution, struct arena *scratch);

#endif
