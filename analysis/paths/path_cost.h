/* Arithmetic on the costs of paths. It saturates. */
#ifndef ANALYSIS_PATHS_PATH_COST_H
#define ANALYSIS_PATHS_PATH_COST_H

#include "analysis/paths.h"
#include "support/count.h"

/* Of no path at all: any other is both shorter and longer. */
struct path_cost cost_of_no_path(void);

static inline bool cost_has_path(const struct path_cost *cost)
{
    return cost->shortest[0] != COUNT_UNKNOWN;
}

/* One after the other. */
void cost_append(struct path_cost *cost, const struct path_cost *next);

/* One or the other: on the shortest path, on the longest, and on both. */
void cost_keep_shorter(struct path_cost *cost, const struct path_cost *other);
void cost_keep_longer(struct path_cost *cost, const struct path_cost *other);
void cost_keep_extremes(struct path_cost *cost, const struct path_cost *other);

/* `most` may be COUNT_UNKNOWN. */
struct path_cost cost_repeated(const struct path_cost *cost, uint64_t least, uint64_t most);

#endif
