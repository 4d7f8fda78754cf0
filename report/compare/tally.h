/*
 * What a comparison sees of a shader: how often each instruction runs on each binding, and what its
 * paths cost. Ids, names, lines and order are no part of it.
 */
#ifndef REPORT_COMPARE_TALLY_H
#define REPORT_COMPARE_TALLY_H

#include "report/compare/settings.h"
#include "report/compare/sites.h"
#include "report/cost.h"

/* Only the first two can make a change worse. */
enum entry_class { COUNTED, REFUSED, QUERY, UNUSED, CLASS_COUNT };

struct entry {
    /* The key. */
    const struct mimg_target *target;
    const char *slot; /* "0.1": set and binding, "-" for none; "0.1|0.2" for a choice */
    enum entry_class class;
    const char *variant; /* the instruction without operands; without one, the SPIR-V operation */
    uint32_t address_dwords, data_dwords; /* 0 without an instruction */
    bool waterfall;                       /* it opens a waterfall loop */
    bool nonuniform_missing;              /* it has the remark of that name */

    struct amount weight; /* its amount_inner_loops is part of the key too */

    /* For people, of the first operations with this key. */
    size_t order;
    const char *label;                       /* "function: resource" */
    struct instance_site *sites, *last_site; /* a baseline has none */
    size_t site_count;
};

#define NONUNIFORM_MISSING "nonuniform-missing"

/* On one target, if no specialization constant ruled out any branch. */
struct paths {
    bool known[PATH_COUNT];
    struct cost of[PATH_COUNT];
};

struct shader {
    char *name;     /* relative to the inputs; it pairs the two sides of a comparison */
    size_t stem;    /* the length of the name without its permutation */
    char *path;     /* as given; NULL in a baseline */
    size_t ordinal; /* of the input */
    bool failed;    /* its entries may be incomplete */
    bool limited;   /* some analysis passed its budget */
    struct entry **entries;
    size_t count, capacity;
    struct paths *paths; /* for each of the settings' targets; NULL below -O2 */
    struct fingerprints fingerprints;
};

/* Start from {0}. */
struct tally {
    struct shader *shaders;
    size_t count, capacity;
    bool failed; /* memory ran out */
};

/* Adds the report's module as a shader. */
void tally_add_report(struct tally *tally, struct report *report, const char *name);
/* Moves the shaders of `from`, which is left empty. */
void tally_merge(struct tally *into, struct tally *from);
/* Sorts by name. Of an input given twice, only the first stays. */
void tally_sort(struct tally *tally);
/* For tallies of one file each: gives the shaders of the first the file name of the second. */
void tally_rename_file(struct tally *tally, const struct tally *other);
void tally_free(struct tally *tally);

/* These copy their strings. Without memory they set tally->failed, and return NULL. */
struct shader *tally_add_shader(struct tally *tally, const char *name, const char *path);
/* Takes over the entry's site, which may be NULL. */
void tally_add_entry(struct tally *tally, struct shader *shader, const struct entry *entry);
/* The shader's paths, made if it has none yet. */
struct paths *tally_add_paths(struct tally *tally, struct shader *shader, size_t target_count);
/* Sorts the entries, and sums those with the same key. */
void shader_sort(struct shader *shader);

/* By target and slot alone, and by the whole key. */
int order_slots(const struct entry *a, const struct entry *b);
int order_keys(const struct entry *a, const struct entry *b);

/* "refused" */
const char *class_name(enum entry_class class);
/* "x9 image_sample dmask:0xf address=2 data=4" */
void entry_write(struct text *out, const struct entry *entry);

#endif
