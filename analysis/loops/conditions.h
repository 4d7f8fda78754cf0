/* Branch conditions, taken apart into comparisons. */
#ifndef ANALYSIS_LOOPS_CONDITIONS_H
#define ANALYSIS_LOOPS_CONDITIONS_H

#include "analysis/propagate.h"

/* That a bool node has a value. */
struct goal {
    uint32_t node;
    bool value;
};

enum { MAX_GOALS = 32, MAX_GUARDS = 12 };

/* The parts of a goal, any of which is enough to meet it. */
struct goals {
    const struct solution *solution;
    struct goal at[MAX_GOALS];
    unsigned count;
    bool is_complete; /* nothing else meets it */
};

void goals_find(struct goals *goals, const struct solution *solution, struct goal whole);

/* Goals that are all met at some point, the nearest first. What does not fit is left out. */
struct guards {
    struct goal at[MAX_GUARDS];
    unsigned count;
};

void guards_add(struct guards *guards, const struct solution *solution, struct goal known);
void guards_append(struct guards *guards, const struct guards *more);
/* Those of the branches that lead to a predicate, since another or NO_NODE. Returns its steps. */
unsigned guards_add_path(struct guards *guards, const struct solution *solution, uint32_t predicate,
                         uint32_t since);

#endif
