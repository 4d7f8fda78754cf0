/*
 * What may have written an image, for a walk through the sites in their order. As SPIR-V allows,
 * two bindings are taken for two images unless one is Aliased, or they are a kernel's.
 */
#ifndef ANALYSIS_IMAGE_WRITES_H
#define ANALYSIS_IMAGE_WRITES_H

#include "analysis/ir/node_map.h"
#include "analysis/program.h"

struct image_writes {
    const struct program *program;
    /*
     * The times of the latest writes. A time is 0 if there is no write at all, NONE if one can
     * come at any point, and otherwise 1 plus the number of sites up to it.
     */
    struct node_map latest; /* by image */
    uint32_t latest_anywhere, latest_untraced;
    /* The same for barriers, after which the writes of other invocations can be seen. */
    uint32_t latest_barrier, next_effect;
};

struct image_writes image_writes_start(const struct program *program, struct arena *scratch);

/*
 * Goes past the next site. Returns the first site since which its image is surely unchanged, or
 * NONE if it can change at any time.
 */
uint32_t image_writes_pass(struct image_writes *writes, uint32_t site);

#endif
