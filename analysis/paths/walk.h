/* The paths through a graph. */
#ifndef ANALYSIS_PATHS_WALK_H
#define ANALYSIS_PATHS_WALK_H

#include "analysis/counts/executions.h"
#include "analysis/lanes/uniformity.h"
#include "analysis/paths/path_cost.h"

struct root_paths {
    struct path_cost returning;
    struct path_cost discarding; /* or ending the invocation in some other way */
};

struct path_walk {
    const struct executions *executions;
    struct uniformity uniformity; /* its graph also tells the values of conditions */
    struct arena *scratch;
    const struct path_cost *in_block; /* by block */
    const bool *demotes;              /* by block */
    int64_t fuel;
};

/* By root. False if the control flow is irreducible, or the fuel runs out. */
bool walk_roots(struct path_walk *walk, struct root_paths *paths);

#endif
