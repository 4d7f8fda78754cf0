/*
 * What a comparison sees of a shader: how often each instruction runs on each binding. Ids, names,
 * lines and order are no part of it.
 */
#ifndef REPORT_COMPARE_TALLY_H
#define REPORT_COMPARE_TALLY_H

#include "report/compare/settings.h"
#include "report/cost.h"

/* Only the first two can make a change worse. */
enum ledger { COUNTED, REFUSED, QUERY, UNUSED, LEDGER_COUNT };

enum { ENTRY_LINES = 4 };

struct entry {
    /* The key. */
    const struct mimg_target *target;
    const char *slot; /* "0.1": set and binding, "-" for none; "0.1|0.2" for a choice */
    enum ledger ledger;
    const char *variant; /* the instruction without operands; without one, the SPIR-V operation */
    uint32_t address_dwords, data_dwords; /* 0 without an instruction */
    bool waterfall;                       /* it opens a waterfall loop */

    struct amount weight; /* its amount_inner_loops is part of the key too */

    /* For people, of the first operations with this key. */
    size_t order;
    const char *label; /* "function: resource" */
    const char *file;
    uint32_t lines[ENTRY_LINES]; /* 0 past the last */
};

struct shader {
    char *name;     /* relative to the inputs; it pairs the two sides of a comparison */
    size_t stem;    /* the length of the name without its permutation */
    char *path;     /* as given */
    size_t ordinal; /* of the input */
    bool failed;    /* its entries may be incomplete */
    struct entry **entries;
    size_t count, capacity;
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

/* These copy their strings. Without memory they set tally->failed, and the first returns NULL. */
struct shader *tally_add_shader(struct tally *tally, const char *name, const char *path);
void tally_add_entry(struct tally *tally, struct shader *shader, const struct entry *entry);
/* Sorts the entries, and sums those with the same key. */
void shader_sort(struct shader *shader);

/* By target and slot alone, and by the whole key. */
int order_slots(const struct entry *a, const struct entry *b);
int order_keys(const struct entry *a, const struct entry *b);

/* "refused"; "" for COUNTED */
const char *ledger_name(enum ledger ledger);
/* "x9 image_sample dmask:0xf address=2 data=4" */
void entry_write(struct text *out, const struct entry *entry);

#endif
