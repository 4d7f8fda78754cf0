/* A graph, with what the passes have found about it. This is the inside of analysis.h. */
#ifndef ANALYSIS_PROGRAM_H
#define ANALYSIS_PROGRAM_H

#include "analysis/analysis.h"
#include "analysis/counts/causes.h"
#include "analysis/images/demand.h"
#include "analysis/lanes/waterfalls.h"
#include "spirv/source.h"

/* The graph under one assumption about its specialization constants. */
struct view {
    const struct graph *graph;
    const struct site_demand *demand; /* by site */
    struct executions executions;     /* in a view of their own, if uniforms are assumed */
    const struct cause_list *causes;  /* by block; NULL if every count is known */
};

/* A site that repeats another, and the list of a site's own repeats. All lists end in NONE. */
struct repeat {
    uint32_t original; /* or NONE */
    uint32_t first_repeat, next_repeat;
    bool rests_on_spec; /* with other values, it would not be merged */
};

struct analysis {
    struct module module;
    struct sources sources;
    struct budget budget;
    struct graph graph;

    /* They are all the same in a module without specialization constants. */
    struct view generic; /* the constants have any values: this is the graph itself */
    struct view chosen;  /* they have their own */
    struct view variant; /* they have their own, but rule out no branch */

    /* By site. A pointer is NULL if it would say nothing. */
    struct resources resources;
    const struct site_lanes *lanes;
    const struct repeat *repeats;
    const uint16_t *advice;             /* enum advice */
    const struct footprint *footprints; /* at their first tap */
    const uint8_t *limits;              /* enum limit */

    /* The instances of the module's i-th operation start at copies[first_copy[i]]. */
    uint32_t *copies, *first_copy;
};

/* The site that does this one's work. It is the site itself, unless that is merged. */
static inline uint32_t original_of(const struct analysis *analysis, uint32_t site)
{
    return analysis->repeats && analysis->repeats[site].original != NONE
               ? analysis->repeats[site].original
               : site;
}

/* What a site and those that are merged into it demand. */
static inline struct site_demand merged_demand(const struct analysis *analysis,
                                               const struct view *view, uint32_t site)
{
    struct site_demand all = view->demand[site];
    for (uint32_t r = analysis->repeats ? analysis->repeats[site].first_repeat : NONE; r != NONE;
         r = analysis->repeats[r].next_repeat) {
        all.read |= view->demand[r].read;
        all.as_half |= view->demand[r].as_half;
        all.as_is |= view->demand[r].as_is;
        all.half_loss = all.half_loss ? all.half_loss : view->demand[r].half_loss;
    }
    return all;
}

#endif
