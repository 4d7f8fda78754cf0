/* Finds the image and the coordinate of each atomic, which are behind its pointer. */
#ifndef ANALYSIS_ATOMICS_H
#define ANALYSIS_ATOMICS_H

#include "analysis/propagate.h"

/* Gives each atomic of the graph its signature and its operands. */
void atomics_resolve(struct graph *graph, const struct solution *solution);

#endif
