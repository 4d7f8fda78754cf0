/* The shortest and the longest path through a module, given a weight for each instance. */
#ifndef ANALYSIS_PATHS_H
#define ANALYSIS_PATHS_H

#include "analysis/analysis.h"

/* Each measure has paths of its own. What they measure is the caller's business. */
enum { PATH_MEASURES = 4 };

struct site_weight {
    uint8_t of[PATH_MEASURES];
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

struct module_paths {
    struct path_cost chosen;  /* with the values of the specialization constants */
    struct path_cost variant; /* if they ruled out no branch */
};

/* The number of weights. A used instance's is the one at its facts.site. */
uint32_t paths_site_count(const struct analysis *analysis);

struct module_paths paths_find(const struct analysis *analysis, const struct site_weight *weights,
                               struct arena *scratch);

#endif
