/* The shortest and the longest path through a module, given a weight for each instance. */
#ifndef ANALYSIS_PATHS_H
#define ANALYSIS_PATHS_H

#include "analysis/facts.h"

/* Each has paths of its own. The caller weighs the instances by those before the gap. */
enum path_measure {
    PATH_INSTRUCTIONS,
    PATH_ADDRESS_DWORDS,
    PATH_DATA_DWORDS,
    PATH_WATERFALL_LOOPS,
    PATH_TEXEL_BYTES,

    PATH_BUFFER_ACCESSES,
    PATH_DEPTH, /* the only one that is the most on a path, and not the sum */
    PATH_MEASURES,
};

struct site_weight {
    uint8_t of[PATH_BUFFER_ACCESSES];
    bool is_specialized_out;
};

/* On the longest path. Each member is the most on any way, so no side hides another's growth. */
struct path_total {
    uint64_t if_once; /* if each loop of unknown count ran once */
    uint64_t open;    /* the part in such loops */
    uint32_t nesting; /* the most of them around any of it */
};

struct path_cost {
    uint64_t shortest[PATH_MEASURES];
    struct path_total longest[PATH_MEASURES];
};

/* A branch by which a lane can skip what has a weight. */
struct early_out {
    struct location location;
    bool discards;
};

struct module_paths {
    struct path_cost chosen;   /* with the values of the specialization constants */
    struct path_cost variant;  /* if they ruled out no branch; so are the rest */
    struct path_cost if_twice; /* if each unknown loop ran twice, so that a `break` shows */
    struct path_cost kept;     /* likewise, of the lanes that are not discarded */
    VECTOR(struct early_out) early_outs;
};

/* There is a weight for each site. An instance's is the one at its facts.site. */
void paths_find(struct module_paths *paths, struct analysis *analysis,
                const struct site_weight *weights, struct arena *scratch);

#endif
