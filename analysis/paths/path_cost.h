/* Arithmetic on the costs of paths. It saturates. */
#ifndef ANALYSIS_PATHS_PATH_COST_H
#define ANALYSIS_PATHS_PATH_COST_H

#include "analysis/paths.h"

static const struct path_cost no_cost;

static inline struct path_total total_combine(uint64_t (*combine)(uint64_t, uint64_t),
                                              struct path_total a, struct path_total b)
{
    return (struct path_total){combine(a.if_once, b.if_once), combine(a.open, b.open),
                               (uint32_t)count_max(a.nesting, b.nesting)};
}

static inline struct path_total total_repeated(struct path_total total, uint64_t times)
{
    if (!total.if_once || !times)
        return (struct path_total){0};
    if (times == COUNT_UNKNOWN)
        return (struct path_total){total.if_once, total.if_once, total.nesting + 1};
    return (struct path_total){count_multiply(total.if_once, times),
                               count_multiply(total.open, times), total.nesting};
}

/* For a way that a wave may take, but no lane. With all zero, any other is shorter and longer. */
static inline struct path_cost cost_without_lane(struct path_cost cost)
{
    for (unsigned m = 0; m < PATH_MEASURES; m++)
        cost.shortest[m] = COUNT_UNKNOWN;
    return cost;
}

static inline bool cost_has_lane(const struct path_cost *cost)
{
    return cost->shortest[0] != COUNT_UNKNOWN;
}

/* One after the other. */
static inline void cost_append(struct path_cost *cost, const struct path_cost *next)
{
    for (unsigned m = 0; m < PATH_DEPTH; m++) {
        cost->shortest[m] = count_add(cost->shortest[m], next->shortest[m]);
        cost->longest[m] = total_combine(count_add, cost->longest[m], next->longest[m]);
    }
    cost->shortest[PATH_DEPTH] = count_max(cost->shortest[PATH_DEPTH], next->shortest[PATH_DEPTH]);
    cost->longest[PATH_DEPTH] =
        total_combine(count_max, cost->longest[PATH_DEPTH], next->longest[PATH_DEPTH]);
}

enum extremes { SHORTER = 1, LONGER = 2, BOTH_EXTREMES = SHORTER | LONGER };

/* One or the other. */
static inline void cost_keep(enum extremes which, struct path_cost *cost,
                             const struct path_cost *other)
{
    for (unsigned m = 0; which & SHORTER && m < PATH_MEASURES; m++)
        cost->shortest[m] = count_min(cost->shortest[m], other->shortest[m]);
    for (unsigned m = 0; which & LONGER && m < PATH_MEASURES; m++)
        cost->longest[m] = total_combine(count_max, cost->longest[m], other->longest[m]);
}

/* `most` may be COUNT_UNKNOWN. A depth holds the iterations already. */
static inline struct path_cost cost_repeated(struct path_cost cost, uint64_t least, uint64_t most)
{
    for (unsigned m = 0; m < PATH_MEASURES; m++) {
        cost.shortest[m] = count_multiply(cost.shortest[m], m == PATH_DEPTH ? least > 0 : least);
        cost.longest[m] = total_repeated(cost.longest[m], m == PATH_DEPTH ? most > 0 : most);
    }
    return cost;
}

#endif
