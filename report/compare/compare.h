/* The comparison of two tallies, as data. report/formats/comparison.h prints it. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include "report/compare/verdict.h"

struct target_difference {
    struct changes changes;
    struct verdict verdict;
    const struct target_difference *same_as; /* the first target with the same change, or NULL */
};

/* A shader that was added, removed, changed or renamed. */
struct difference {
    struct pair pair;
    bool renamed;
    struct target_difference *targets; /* those on which it differs */
    size_t target_count;
    struct verdict verdict; /* the worst of theirs */
};

/* Sums over the shaders that both sides have. */
struct target_sums {
    struct side before, after;
};

struct shader_list {
    const struct shader **items;
    size_t count, capacity;
};

/* It points into the settings and the tallies. */
struct comparison {
    const struct settings *settings;
    struct policy policy;

    struct difference *differences; /* in order of name */
    size_t count, capacity;
    struct target_sums *sums; /* for each target */
    struct shader_list limited;
    struct shader_list failed; /* on either side; they are not compared */
    size_t shared, changed, added, removed, renamed, worse, better; /* shaders */
    bool fails;
};

/* Compares two sorted tallies. Returns false without memory. Free the comparison either way. */
bool compare(struct comparison *comparison, const struct settings *settings, struct policy policy,
             const struct tally *before, const struct tally *after);
void comparison_free(struct comparison *comparison);

#endif
