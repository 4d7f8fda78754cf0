/* Samples that repeat an earlier one. */
#ifndef ANALYSIS_DUPLICATES_H
#define ANALYSIS_DUPLICATES_H

#include "analysis/resources.h"

/* By site, one that has always run before it with the same operands, or NONE. NULL: none has. */
const uint32_t *duplicates_find(const struct graph *graph, const struct resources *resources,
                                struct arena *scratch);

#endif
