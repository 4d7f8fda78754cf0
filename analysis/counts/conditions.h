/* Branch conditions, taken apart into comparisons. */
#ifndef ANALYSIS_COUNTS_CONDITIONS_H
#define ANALYSIS_COUNTS_CONDITIONS_H

#include "analysis/graph/graph.h"

/* That a bool node has a value. */
struct goal {
    uint32_t node;
    bool value;
};

enum { MAX_GOALS = 32, MAX_GUARDS = 12 };

/* The parts of a goal, any of which is enough to meet it. */
struct goals {
    const struct graph *graph;
    struct goal at[MAX_GOALS];
    unsigned count;
    bool is_complete; /* nothing else meets it */
};

void goals_find(struct goals *goals, const struct graph *graph, struct goal whole);

/* Goals that are all met at some point, the nearest first. What does not fit is left out. */
struct guards {
    struct goal at[MAX_GUARDS];
    unsigned count;
};

void guards_add(struct guards *guards, const struct graph *graph, struct goal known);
void guards_append(struct guards *guards, const struct guards *more);
/* Those of the branches since a block or NONE, up to an edge, or without one a block. Returns its
 * steps. */
unsigned guards_add_path(struct guards *guards, const struct graph *graph, uint32_t edge,
                         uint32_t block, uint32_t since);

#endif
