/* Demanded components: which texels can change what the shader does. */
#ifndef ANALYSIS_IMAGES_DEMAND_H
#define ANALYSIS_IMAGES_DEMAND_H

#include "analysis/graph/graph.h"

/* The masks have a bit for each of the first components of the result. */
struct site_demand {
    bool is_used; /* it can run, and has an effect or a component that is read */
    uint8_t read;
    uint8_t as_half, as_is; /* those with a use that converts them to f16, and with any other */
    uint8_t half_loss;      /* enum half_loss */
};

/*
 * By site. It is a backward slice from the effects. If `demanded` is set, it gets the slice's
 * nodes; otherwise the search leaves out those that no texel goes into.
 */
const struct site_demand *demand_find(const struct graph *graph, bool *demanded,
                                      struct arena *arena, struct arena *scratch);

#endif
