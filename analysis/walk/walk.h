/* Makes a module's graph, in one walk from its entry points. */
#ifndef ANALYSIS_WALK_WALK_H
#define ANALYSIS_WALK_WALK_H

#include "analysis/graph/graph.h"
#include "analysis/options.h"

/* The steps that inlining and unrolling may take. A step is a word of SPIR-V that is walked. */
uint64_t expansion_allowance(const struct module *module);

/*
 * Takes a graph with its module and is_coarse. False, with the module's problem, if its control
 * flow is malformed. An ill-formed instruction is a problem too, but leaves the graph whole.
 */
bool graph_build(struct graph *graph, const struct analysis_options *options, struct budget *budget,
                 struct arena *scratch);

/* Whether the options leave that entry point in. */
bool is_selected_entry(const struct module *module, const struct entry_point *entry,
                       const struct analysis_options *options);

#endif
