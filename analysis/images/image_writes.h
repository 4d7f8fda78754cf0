/*
 * What may have written an image, for a walk through the sites in their order. As SPIR-V allows,
 * two bindings are taken for two images unless one is Aliased, or they are a kernel's.
 */
#ifndef ANALYSIS_IMAGES_IMAGE_WRITES_H
#define ANALYSIS_IMAGES_IMAGE_WRITES_H

#include "analysis/images/resources.h"

/*
 * The times of the latest writes. A time is 0 if there is no write at all, NONE if one can come at
 * any point, and otherwise 1 plus the number of sites up to it.
 */
struct image_writes {
    const struct graph *graph;
    const struct resources *resources;
    uint32_t walk; /* part of each image's key, whose value is its time */
    uint32_t latest_anywhere, latest_untraced;
    /* The same for barriers, after which the writes of other invocations can be seen. */
    uint32_t latest_barrier, next_event;
};

struct image_writes image_writes_start(const struct graph *graph,
                                       const struct resources *resources);

/*
 * Goes past the next site. Returns the first site since which its image is surely unchanged, or
 * NONE if it can change at any time.
 */
uint32_t image_writes_pass(struct image_writes *writes, uint32_t site);

#endif
