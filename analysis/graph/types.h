/* How each type lies in scalars, its components. */
#ifndef ANALYSIS_GRAPH_TYPES_H
#define ANALYSIS_GRAPH_TYPES_H

#include "spirv/module.h"

/* The most components of a value, and of an array whose elements are told apart. */
enum { MAX_COMPONENTS = 1024, MAX_ARRAY_COMPONENTS = 256 };

struct layout {
    uint16_t count; /* 0 if it has none, or too many */
    uint8_t bits;   /* of a number, or of those in a vector or matrix; else 0 */
    bool is_folded; /* a longer array: one element's components stand for all */
};

/* By id, and all zero for what is no type. */
struct layouts {
    const struct layout *of_id;
    uint32_t count;
};

struct layouts layouts_find(const struct module *module, uint32_t most_components);

static inline struct layout layout_of(struct layouts layouts, uint32_t type)
{
    return layouts.of_id[type < layouts.count ? type : 0];
}

#endif
