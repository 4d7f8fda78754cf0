/*
 * What a comparison sees of a shader: how often each instruction runs on each binding, and what its
 * paths cost. Ids, names, lines and order are no part of it.
 */
#ifndef REPORT_COMPARE_TALLY_H
#define REPORT_COMPARE_TALLY_H

#include "report/compare/settings.h"
#include "report/compare/sites.h"
#include "report/cost.h"

/* A WARNING stands beside its operation's entries, with the remark's name as its variant. */
enum entry_class { COUNTED, REFUSED, QUERY, UNUSED, WARNING, CLASS_COUNT };

struct entry {
    /* The key. */
    const struct mimg_target *target;
    const char *slot; /* "0.1": set and binding, "-" for none; "0.1|0.2" for a choice */
    enum entry_class class;
    const char *variant; /* the instruction without operands; without one, the SPIR-V operation */
    uint32_t address_dwords, data_dwords; /* 0 without an instruction */
    bool waterfall;                       /* it opens a waterfall loop */
    bool nonuniform_missing;              /* it has that warning, which has no entry of its own */

    struct amount weight; /* its amount_inner_loops is part of the key too */

    /* For people, of the first operations with this key. */
    size_t order;
    const char *label;                       /* "function: resource" */
    const char *assumptions;                 /* "give --assume p.n=...", or "" */
    struct instance_site *sites, *last_site; /* a baseline has none */
    size_t site_count;
};

#define NONUNIFORM_MISSING "nonuniform-missing"

/* On one target, if no specialization constant ruled out any branch. */
struct paths {
    bool known[PATH_COUNT];
    struct cost of[PATH_COUNT];
};

/* The path that one after LONGEST most often equals. A baseline then leaves it out. */
static inline enum path usual_path(enum path path)
{
    return path == SHORTEST_KEPT ? SHORTEST_IF_TWICE : SHORTEST;
}

/* What the analysis found. Equal shaders of a baseline share one. */
struct result {
    bool limited; /* some analysis passed its budget */
    bool is_old;  /* from a baseline of version 1 or 2: it has no weight and no WARNING */
    double weight;
    struct entry **entries;
    size_t count, capacity;
    struct paths *paths; /* for each of the settings' targets; NULL below -O2 */
    uint64_t discards;
    struct early_outs early_outs;
    struct fingerprints fingerprints;
};

struct shader {
    char *name;               /* relative to the inputs; it pairs the two sides of a comparison */
    char *path, *permutation; /* as given; NULL in a baseline */
    size_t ordinal;           /* of the input */
    char *error;              /* NULL unless it failed; then its result may be incomplete */
    char *rename;             /* equal on both sides if git saw its file renamed; else NULL */
    uint64_t file_hash;
    bool lacks_tool, has_budget, over_budget;
    uint64_t budget;
    struct result *result;
    bool owns_result;
};

/* Start from {0}. */
struct tally {
    struct shader *shaders;
    size_t count, capacity;
    char release[32]; /* that wrote the baseline, if it was not this one */
    bool failed;      /* memory ran out */
};

/* The length of a shader's name without its permutation. */
size_t name_stem(const char *name);
/* Whether they are permutations of one file. */
bool same_stem(const char *a, const char *b);

/* Adds the report's module as a shader. */
void tally_add_report(struct tally *tally, struct report *report, const char *name);
/* Moves the shaders of `from`, which is left empty. */
void tally_merge(struct tally *into, struct tally *from);
/* Sorts by name. Of an input given twice, only the first stays. */
void tally_sort(struct tally *tally);
/* In a sorted tally; NULL if there is none. */
const struct shader *tally_find(const struct tally *tally, const char *name);
/* Adds a shader of another tally, which must outlive any comparison, without its budget. */
void tally_copy_shader(struct tally *tally, const struct shader *shader);
void tally_free(struct tally *tally);

/* These copy their strings. Without memory they set tally->failed, and return NULL. */
/* It shares the result, or without one gets its own. */
struct shader *tally_add_shader(struct tally *tally, const char *name, struct result *result);
/* NULL for NULL. */
char *tally_copy_string(struct tally *tally, const char *string);
/* Takes over the entry's site, which may be NULL. */
void tally_add_entry(struct tally *tally, struct result *result, const struct entry *entry);
/* The result's paths, made if it has none yet. */
struct paths *tally_add_paths(struct tally *tally, struct result *result, size_t target_count);
/* Sorts the entries, and sums those with the same key. */
void result_sort(struct result *result);

/* By target and slot alone, with the warnings last, and by the whole key. */
int order_slots(const struct entry *a, const struct entry *b);
int order_keys(const struct entry *a, const struct entry *b);

/* The name of its warning, or NULL. */
const char *entry_warning(const struct entry *entry);
/* "refused" */
const char *class_name(enum entry_class class);
/* "x9 image_sample dmask:0xf address=2 data=4" */
void entry_write(struct text *out, const struct entry *entry);

#endif
