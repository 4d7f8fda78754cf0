/* The most expensive few of many things. The result does not depend on the order of adding. */
#ifndef REPORT_FORMATS_RANKING_H
#define REPORT_FORMATS_RANKING_H

#include "report/cost.h"

struct ranked {
    struct cost cost;
    size_t ordinal, index, instance; /* these break ties */
    struct text description;
};

/* Start from {0}. */
struct ranking {
    struct ranked *items;
    size_t count, capacity;
    size_t seen; /* how many were offered */
    bool full;   /* the first `top` items are in order, so a cheaper one has no chance */
    bool failed; /* memory ran out */
};

/* Returns the description to fill in, or NULL if the item cannot be among the first `top`. */
struct text *ranking_add(struct ranking *ranking, size_t top, const struct ranked *item);
/* Moves the items of `from`, which is left empty. */
void ranking_merge(struct ranking *into, struct ranking *from, size_t top);
/* Leaves the first `top`, the most expensive first. */
void ranking_sort(struct ranking *ranking, size_t top);
void ranking_free(struct ranking *ranking);

#endif
