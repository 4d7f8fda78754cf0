/*
 * Costs by name, across shaders. A file counts once, by its most expensive permutation, since only
 * one of them runs. The result does not depend on the order of the modules.
 */
#ifndef REPORT_FORMATS_LEDGER_H
#define REPORT_FORMATS_LEDGER_H

#include "report/cost.h"

struct ledger_row {
    const char *name, *place; /* the key: a resource and "", or a remark and where it is */
    const char *fix;
    uint64_t shader;    /* equal for the permutations of one */
    struct cost cost;   /* weighted; of advice, what it saves */
    struct amount runs; /* weighted executions */
    size_t shaders;

    /* Its most expensive use. */
    const char *path; /* with its entry point, or its module in a container */
    size_t ordinal, index, instance;
    double peak;
};

/* Start from {0}. */
struct ledger {
    struct ledger_row **rows;
    size_t count, capacity, fold_at;
    bool failed; /* memory ran out */
};

/* Copies the row, with its strings. */
void ledger_add(struct ledger *ledger, const struct ledger_row *row);
/* Comes after all the rows of a module. */
void ledger_end_module(struct ledger *ledger);
/* Moves the rows of `from`, which is left empty. */
void ledger_merge(struct ledger *into, struct ledger *from);
/* Leaves one row for each key, the most expensive first. */
void ledger_finish(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

#endif
