/*
 * Jump threading: the way into a block may decide the way out. That is how `&&` is compiled, and
 * how spirv-opt turns a return inside a loop into a flag.
 */
#ifndef ANALYSIS_PATHS_THREADING_H
#define ANALYSIS_PATHS_THREADING_H

#include "analysis/propagate.h"

/* The edge that must follow this one; NONE if there is a choice, or no branch. */
uint32_t edge_forced_by(const struct solution *solution, uint32_t edge);

#endif
