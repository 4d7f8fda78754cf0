/* The most expensive few call sites. The result does not depend on the order of adding. */
#ifndef REPORT_FORMATS_RANKING_H
#define REPORT_FORMATS_RANKING_H

#include "report/cost.h"

/* Items that differ only in their ordinals become one. */
struct ranked {
    struct cost cost; /* weighted */
    size_t ordinal;   /* of the first module that has it */
    uint64_t shader;  /* equal for the permutations of one */
    size_t line, index, instance;
    const char *mnemonic;
    bool names_module; /* its place alone would not tell which it is in */
    struct text description;
    struct text ordinals; /* an array of size_t: the other modules */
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
