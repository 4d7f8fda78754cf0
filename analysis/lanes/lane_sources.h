/* Where differences between the lanes of a wave start. */
#ifndef ANALYSIS_LANES_LANE_SOURCES_H
#define ANALYSIS_LANES_LANE_SOURCES_H

#include "analysis/graph/graph.h"

enum lane_source {
    LANES_FOLLOW_INPUTS, /* the node is uniform if its inputs are */
    LANES_FOLLOW_INDEX,  /* or if its second input is */
    LANES_AGREE,         /* whatever its inputs are */
    LANES_DIFFER,
    LANES_MAY_DIFFER, /* we cannot see where it comes from */
};

/* Among the lanes of a wave, which can hold several primitives, or of one quad. */
enum lane_source lane_source_of(const struct graph *graph, uint32_t index, bool in_quad);

#endif
