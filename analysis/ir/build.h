/* Makes a module's graph. */
#ifndef ANALYSIS_IR_BUILD_H
#define ANALYSIS_IR_BUILD_H

#include "analysis/ir/graph.h"
#include "analysis/options.h"

enum detail {
    DETAIL_COARSE, /* follows no variable and no large composite */
    DETAIL_USUAL,
    /*
     * For expansion: passes global variables through calls, tells the elements of longer arrays
     * apart, spells out sums of products, and allows identities.
     */
    DETAIL_FULL,
};

/*
 * Takes a graph with its module, budget and cfg. An ill-formed instruction becomes the module's
 * problem, but the graph is still whole.
 */
void graph_build(struct graph *graph, struct arena *scratch, const struct analysis_options *options,
                 enum detail detail);

/* Whether the options leave that entry point in. */
bool is_selected_entry(const struct module *module, const struct entry_point *entry,
                       const struct analysis_options *options);

#endif
