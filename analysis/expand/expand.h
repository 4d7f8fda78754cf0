/*
 * Inlines calls and unrolls loops, as a driver does. It copies a graph and folds constants on the
 * way, so that a copy has only the branches and iterations that its own constants leave.
 */
#ifndef ANALYSIS_EXPAND_EXPAND_H
#define ANALYSIS_EXPAND_EXPAND_H

#include "analysis/propagate.h"

bool has_calls_or_loops(const struct graph *graph);
bool is_reducible(const struct graph *graph);

/*
 * Takes a detailed and reducible graph, by way of its solution for any specialization. What there
 * is no room for stays a call to a shared function, or a loop. It adds its own allowance to the
 * graph's budget, with enough for the passes after it.
 */
void graph_expand(struct graph *expanded, const struct solution *solution, struct arena *scratch);

#endif
