/*
 * Jump threading through flags. spirv-opt turns a return inside a loop into a flag and a break, and
 * tests the flag after the loop. The paths must not change with that.
 */
#ifndef ANALYSIS_PATHS_THREADING_H
#define ANALYSIS_PATHS_THREADING_H

#include "analysis/graph/graph.h"

/* The edge that must follow this one; NONE if there is a choice, or no branch. */
uint32_t edge_forced_by(const struct graph *graph, uint32_t edge);

#endif
