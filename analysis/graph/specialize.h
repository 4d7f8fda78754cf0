/*
 * A view of a graph, in which specialization constants or uniforms have values. It has the graph's
 * blocks, edges and sites, under the same indices, but takes fewer edges and names simpler nodes.
 */
#ifndef ANALYSIS_GRAPH_SPECIALIZE_H
#define ANALYSIS_GRAPH_SPECIALIZE_H

#include "analysis/graph/assumptions.h"

struct specialization {
    bool applies_specs;
    const struct assumed_members *assumed; /* or NULL */
    const struct graph
        *edges_of; /* if set, it takes the edges that this view takes, and no fewer */
};

const struct graph *graph_specialize(const struct graph *graph, struct specialization how,
                                     struct arena *scratch);

#endif
