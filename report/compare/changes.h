/* What differs in one shader on one target. */
#ifndef REPORT_COMPARE_CHANGES_H
#define REPORT_COMPARE_CHANGES_H

#include "report/compare/pairs.h"

/* An entry that was added (no before), removed (no after) or changed. */
struct change {
    const struct entry *before, *after;
    struct source_lines places; /* in the newer source that has it */
};

struct totals {
    struct cost cost;                   /* of the COUNTED entries */
    struct amount classes[CLASS_COUNT]; /* their weights */
};

/* The shader before or after, as far as it can be compared with the other side. */
struct side {
    struct totals totals;
    bool has_paths;
    struct cost paths[PATH_COUNT];
    double weight;
    struct source_lines early_outs; /* that only this side has, if its shortest path is shorter */
};

struct changes {
    const struct mimg_target *target;
    struct change *items; /* sorted by slot */
    size_t count, capacity;
    struct side before, after;
};

/* For the target with that index. Returns false without memory. Free the items either way. */
bool changes_find(struct changes *changes, const struct pair *pair, const struct settings *settings,
                  size_t target);
/* Whether an entry, a path or the weight differs. Buffer accesses alone are no change. */
bool changes_exist(const struct changes *changes);
/* Equal for the same changes, whatever the target and however it spells an image's shape. */
uint64_t hash_changes(const struct changes *changes);
/* The lines that are new in a pair, for when only a path changed. */
struct source_lines changed_places(const struct pair *pair);

/* The entry that says where it is: the newer. */
const struct entry *change_entry(const struct change *change);
/* "function: resource" */
const char *change_label(const struct change *change);
/* How many of the changes, from the first on, share its slot. */
size_t count_in_slot(const struct change *items, size_t count);

/* The entry may be NULL. */
void totals_add(struct totals *totals, const struct entry *entry);
/* The longest path, or without paths the total. */
const struct cost *side_cost(const struct side *side);
/* Those of side_cost, times the weight. */
struct amount side_instructions(const struct side *side);
/* The larger of the two paths' weighted rises, as cost_excess has them. */
struct cost side_rise(const struct side *before, const struct side *after);

#endif
