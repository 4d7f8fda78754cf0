/* The permutations of a file that have the same result, under one label. */
#ifndef REPORT_PERMUTATIONS_H
#define REPORT_PERMUTATIONS_H

#include "report/text.h"

struct permutation {
    /* The caller sets these, and leaves the rest zero. */
    const char *file;
    size_t file_size;
    const char *options; /* "-DHALF=0 -DTAPS=9" */
    size_t options_size;
    uint64_t result; /* a hash of what would be shown; 0 if nothing would */

    size_t first; /* the index of the first with the same file and result */
    size_t count; /* on that first: how many they are */
    char *label;  /* on that first: "blur.frag[-DTAPS=9] and 15 more", by the options that matter */
};

/* Those of a file must be adjacent. Returns false without memory. Free them either way. */
bool permutations_fold(struct permutation *items, size_t count);
/* Frees the array too. */
void permutations_free(struct permutation *items, size_t count);

#endif
