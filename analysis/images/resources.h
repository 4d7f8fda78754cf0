/* Which variables an image or a sampler can come from. */
#ifndef ANALYSIS_IMAGES_RESOURCES_H
#define ANALYSIS_IMAGES_RESOURCES_H

#include "analysis/graph/graph.h"

/* It has no variables if it cannot be traced. */
struct handle {
    uint32_t first, count; /* in `variables` */
    bool is_indexed;       /* an index or a choice at run time picks the descriptor */
    bool is_unlisted;      /* it has none, lest the output grow with the square of the module */
};

struct resources {
    index_vector variables; /* ids */
    struct site_handles {
        struct handle image, sampler;
    } * sites;
    bool has_indexed;
};

struct resources resources_trace(const struct graph *graph, struct arena *scratch);

#endif
