/* The descriptors that differ between the lanes of a wave, and so need a waterfall loop. */
#ifndef ANALYSIS_LANES_WATERFALLS_H
#define ANALYSIS_LANES_WATERFALLS_H

#include "analysis/images/resources.h"

enum descriptor_lanes {
    DESCRIPTOR_UNIFORM,
    DESCRIPTOR_DIFFERS,   /* but nothing says so, and a driver makes no loop */
    DESCRIPTOR_DECORATED, /* it comes from something with NonUniform */
    /* It needs no decoration: it is in a descriptor heap, or the shader has a loop of its own. */
    DESCRIPTOR_LOOPED,
    /* It differs again, since that loop ends before its use. spirv-opt does this to `x; break;`. */
    DESCRIPTOR_PAST_LOOP,
};

static inline bool descriptor_differs(enum descriptor_lanes lanes)
{
    return lanes == DESCRIPTOR_DIFFERS || lanes == DESCRIPTOR_PAST_LOOP;
}

/* Each is an enum descriptor_lanes. */
struct site_lanes {
    uint8_t image, sampler;
};

/* By site; NULL if no descriptor is chosen at run time. */
const struct site_lanes *find_waterfalls(const struct graph *graph,
                                         const struct resources *resources, struct arena *scratch);

#endif
