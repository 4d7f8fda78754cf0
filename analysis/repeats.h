/* Samples and loads that repeat one that has always run before them. */
#ifndef ANALYSIS_REPEATS_H
#define ANALYSIS_REPEATS_H

#include "analysis/program.h"
#include "analysis/value_numbers.h"

/* Both need the program's resources, and give NULL if no two sites take the same image. */

/* Samples that are written alike. */
const struct repeat *find_duplicates(const struct program *program, struct arena *scratch);

/*
 * What a driver merges: used operations with equal folded operands, and no write between them.
 * If it numbers the chosen view's values, it leaves them in `numbers`.
 */
const struct repeat *find_merges(const struct program *program, struct value_numbers *numbers,
                                 struct arena *scratch);

#endif
