/* The paths through one function. */
#ifndef ANALYSIS_PATHS_WALK_H
#define ANALYSIS_PATHS_WALK_H

#include "analysis/loops/executions.h"
#include "analysis/paths/path_cost.h"
#include "analysis/uniformity.h"

struct function_paths {
    struct path_cost returning;
    struct path_cost discarding; /* or ending the invocation in some other way */
};

struct path_walk {
    const struct executions *executions;
    struct uniformity uniformity; /* its solution also tells the values of conditions */
    struct arena *scratch;
    const struct path_cost *in_block;  /* by block, with its calls if they return */
    const struct path_cost **discards; /* by block: the cheapest inside it, or NULL */
    int64_t fuel;
};

/* False if the function's control flow is irreducible, or the fuel runs out. */
bool walk_function(struct path_walk *walk, uint32_t function, struct function_paths *paths);

#endif
