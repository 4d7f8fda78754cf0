#ifndef SPIRV_COMPARISON_H
#define SPIRV_COMPARISON_H

#include "spirv/solve.h"

/* A comparison between a counter and a constant. */
struct comparison {
    const struct node *node;
    unsigned side; /* the counter's */
    uint64_t bound;
    bool goal;
};

bool comparison_is_met(const struct comparison *comparison, uint64_t value);

/*
 * A counter that must pass min(n, 8), clamp(n, 1, 8), or a choice between 4 and 8, is done by 8.
 * Sets the comparison's bound to such a ceiling.
 */
bool comparison_take_ceiling(const struct solution *solution, struct comparison *comparison);

#endif
