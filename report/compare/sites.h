/*
 * Where a tally's instructions come from. None of this is compared: it only lets a report point at
 * the line that changed, which is seldom the line in a helper that holds the operation.
 */
#ifndef REPORT_COMPARE_SITES_H
#define REPORT_COMPARE_SITES_H

#include "report/report.h"

/*
 * Hashes of a shader's calls and operations, made from the text of their lines and not from line
 * numbers, so that they tell what is new after an edit. Start from {0}.
 */
struct fingerprints {
    uint32_t *items;
    size_t count, capacity;
    bool failed; /* memory ran out */
};
enum { FINGERPRINT_DIGITS = 5, NO_FINGERPRINT = 0 };

void fingerprints_add(struct fingerprints *set, uint32_t fingerprint);
/* Drops repeats too. A set must be sorted before it is searched. */
void fingerprints_sort(struct fingerprints *set);

/* A baseline has no line numbers. For one of its early-outs, `line` is 0 and `file` a quotation. */
struct source_line {
    const char *file;
    uint32_t line;
};

/* A call on the way to an operation, or the operation itself. */
struct site_frame {
    struct source_line place;
    uint32_t fingerprint; /* of its function and line */
};

/* One instance. A single block holds it and its strings. */
struct instance_site {
    struct instance_site *next;
    const char *label;
    uint32_t fingerprint; /* of its frames and cost */
    bool in_getter;       /* in a helper, but in none of its loops: the callers set its count */
    size_t frame_count;
    struct site_frame frames[]; /* those that have a line, outermost first */
};

/*
 * A site to free, or NULL without memory. `cost` is any text that changes with the instance's cost.
 * Adds its fingerprints to the set.
 */
struct instance_site *site_create(struct report *report, const struct spv2mimg_operation *op,
                                  const struct spv2mimg_operation *instance, const char *label,
                                  const char *cost, struct fingerprints *set);

enum { MOST_PLACES = 4 };

/* Start from {0}. */
struct source_lines {
    struct source_line items[MOST_PLACES];
    size_t count;
    bool has_more;
    const char *label; /* of the first site */
};

/* Unless it is there already. */
void places_add_one(struct source_lines *places, struct source_line place);
/* Adds the places of the sites in a list; with `only_new`, of those that `other` lacks. */
void places_add(struct source_lines *places, const struct instance_site *sites,
                const struct fingerprints *other, bool only_new);

/* The line of a branch or a discard that lets a lane skip instructions. */
struct early_out {
    struct source_line place;
    uint32_t fingerprint;
    const char *quotation; /* "function: the line's text", or "" */
};

/* Start from {0}. */
struct early_outs {
    struct early_out *items;
    size_t count, capacity;
};

/* These two return false without memory. This one copies the strings. */
bool early_outs_push(struct early_outs *list, struct early_out out);
/* Adds their fingerprints to the set. */
bool early_outs_find(struct early_outs *list, struct report *report,
                     const struct spv2mimg_cost *cost, struct fingerprints *set);
/* Adds the places of those that `other` lacks. */
void early_outs_add_new(struct source_lines *places, const struct early_outs *list,
                        const struct fingerprints *other);
void early_outs_free(struct early_outs *list);

#endif
