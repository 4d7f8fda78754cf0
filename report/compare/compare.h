/* The comparison of two tallies, as data. report/formats/comparison.h prints it. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include "report/compare/verdict.h"
#include "report/permutations.h"

struct target_difference {
    struct changes changes;
    uint64_t hash; /* of the changes */
    struct verdict verdict;
    const struct target_difference *same_as; /* the first target with the same change, or NULL */
};

/* A shader that was added, removed, changed or renamed. */
struct difference {
    struct pair pair;
    const struct permutation *group; /* only the first of equal permutations has a label */
    bool renamed;
    struct target_difference *targets; /* those on which it differs */
    size_t target_count;
    const struct target_difference *worst; /* the first with the worst verdict; NULL without any */
    struct verdict verdict;                /* that one's */
};

enum failure_kind {
    BROKEN,       /* on the new side: an error */
    STILL_BROKEN, /* on both, with the same file: a warning */
    REPAIRED,     /* only on the old side: the shader counts as added */
};

struct failure {
    struct pair pair;
    const struct permutation *group;
    enum failure_kind kind;
};

/* Weighted sums over the shaders that both sides have. */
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
    const char *other_release; /* that wrote the baseline; NULL if it was this one */
    const struct text *notes;  /* the caller may set it: lines that went through text_plain */

    struct pair *pairs;
    struct permutation *permutations; /* for each pair */
    size_t pair_count;
    struct difference *differences; /* in order of name */
    size_t count, capacity;
    struct failure *failures; /* likewise */
    size_t failure_count, failure_capacity;
    struct target_sums *sums; /* for each target */
    struct shader_list limited, over_budget;
    size_t shared, changed, added, removed, renamed, grades[GRADE_COUNT]; /* shaders */
    bool is_weighted;
    bool fails;            /* by the policy, or by a budget */
    bool nothing_compared; /* because of failures */
    bool has_error;        /* that, or a shader is BROKEN */
};

/* Compares two sorted tallies. Returns false without memory. Free the comparison either way. */
bool compare(struct comparison *comparison, const struct settings *settings, struct policy policy,
             const struct tally *before, const struct tally *after);
void comparison_free(struct comparison *comparison);

/* How far it rose on its worst target, which it must have; if it is better, how far it fell. */
struct cost difference_size(const struct difference *difference);
/* The shader whose error counts: the new one, unless it was repaired. */
const struct shader *failed_shader(const struct failure *failure);

#endif
