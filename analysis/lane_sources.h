/* Where differences between the lanes of a wave start, and where they end. */
#ifndef ANALYSIS_LANE_SOURCES_H
#define ANALYSIS_LANE_SOURCES_H

#include "analysis/ir/site.h"

enum lane_source {
    LANES_FOLLOW_INPUTS, /* the node is uniform if its inputs are */
    LANES_DIFFER,
    PRIMITIVES_DIFFER, /* a flat input: a wave can hold several primitives */
    LANES_MAY_DIFFER,  /* we cannot see where it comes from */
    LANES_AGREE,       /* a subgroup operation gives them all one result */
};

enum lane_source lane_source_of(const struct graph *graph, const struct node *node);

/* Whether equal operands give each lane a result of its own. */
static inline bool site_differs_by_lane(const struct graph_site *site)
{
    const struct access *access = &site->signature->access;
    return access->action == ACCESS_ATOMIC || access->shape == SHAPE_SUBPASS;
}

#endif
