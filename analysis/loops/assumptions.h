/* The values that the user gives to uniforms, and the loads that they stand for. */
#ifndef ANALYSIS_LOOPS_ASSUMPTIONS_H
#define ANALYSIS_LOOPS_ASSUMPTIONS_H

#include "analysis/loops/loads.h"
#include "analysis/options.h"

struct assumed_member {
    struct member member;
    uint64_t value;
};

struct assumed_members {
    const struct graph *written;
    VECTOR(struct assumed_member) all;
};

/* Marks the assumptions that the module has a member for. False, with its problem, for a bad one.
 */
bool assumptions_resolve(struct assumed_members *members, const struct graph *written,
                         const struct analysis_options *options, struct arena *scratch);

/* For propagation_options.assumed. NULL if the solution's graph loads none of the members. */
const uint64_t *const *assumptions_by_node(const struct assumed_members *members,
                                           const struct solution *solution);

#endif
