/* The values that the user gives to uniforms, and the loads that they stand for. */
#ifndef ANALYSIS_GRAPH_ASSUMPTIONS_H
#define ANALYSIS_GRAPH_ASSUMPTIONS_H

#include "analysis/graph/loads.h"
#include "analysis/options.h"

struct assumed_member {
    struct member member;
    uint64_t value;
};

struct assumed_members {
    VECTOR(struct assumed_member) all;
};

/* Marks those that the module has a member for. False, with its problem, for a bad one. */
bool assumptions_resolve(struct assumed_members *members, const struct graph *graph,
                         const struct analysis_options *options, struct arena *scratch);

/* False, with the value untouched, unless the node loads one of the members. */
bool assumed_value(const struct assumed_members *members, const struct graph *graph, uint32_t node,
                   uint64_t *value);

#endif
