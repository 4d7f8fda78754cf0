/* What changed in one shader on one target, and whether that is for the worse. */
#ifndef REPORT_COMPARE_CHANGES_H
#define REPORT_COMPARE_CHANGES_H

#include "report/compare/tally.h"

/* An entry that was added (no before), removed (no after) or changed. */
struct change {
    const struct entry *before, *after;
};

struct totals {
    struct cost cost;                    /* of the COUNTED entries */
    struct cost nested;                  /* the same, each times its amount_inner_loops */
    struct amount ledgers[LEDGER_COUNT]; /* their weights */
};

/* Start from {0}, and use it again for each shader and target. */
struct changes {
    struct change *items;
    size_t count, capacity;
    struct totals before, after;
    bool failed; /* memory ran out */
};

/* Either shader may be NULL. */
void changes_find(struct changes *changes, const struct shader *before, const struct shader *after,
                  const struct mimg_target *target);
/* The entry that says where it is: the newer. */
const struct entry *change_entry(const struct change *change);
/* The first reason why these changes, taken together, are for the worse, or NULL. */
const char *why_worse(const struct change *items, size_t count);
void changes_free(struct changes *changes);

#endif
