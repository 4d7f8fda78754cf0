/* Which variables an image or a sampler can come from, and how often from each. */
#ifndef ANALYSIS_RESOURCES_H
#define ANALYSIS_RESOURCES_H

#include "analysis/loops/executions.h"

/* Counts are kept under the chosen specialization, and with the branches of every other one. */
enum { CHOSEN, VARIANT, COUNTINGS };

struct share {
    uint32_t variable; /* its id */
    uint32_t node;
    /* In how many calls of the function the handle can be this one. All unknown: in any. */
    struct runs calls[COUNTINGS];
};

struct resource_set {
    uint32_t first, count; /* in the shares */
    bool indexed;          /* an index or a choice at run time picks the descriptor */
    bool abandoned;        /* it is empty because there was no room to trace it */
};

/* A set, and whether something on the way from it to the operation is indexed. */
struct handle {
    unsigned set : 31;
    unsigned indexed : 1;
};

struct resources {
    VECTOR(struct share) shares;
    VECTOR(struct resource_set) sets; /* the first is empty */
    struct site_handles {
        struct handle image, sampler;
    } * sites;
    /* A larger set is not listed, lest the output grow with the square of the module. */
    uint32_t most_listed;
};

void resources_trace(struct resources *resources, const struct solution *solution,
                     const struct executions *executions[COUNTINGS], struct arena *scratch);

#endif
