/* Grounds for remarks. Each search starts its analyses only if it has a candidate. */
#ifndef ANALYSIS_ADVICE_ADVICE_H
#define ANALYSIS_ADVICE_ADVICE_H

#include "analysis/facts.h"
#include "analysis/program.h"

struct adviser {
    const struct analysis *analysis; /* with its merges and its lists of instances */
    const struct graph *graph;       /* the chosen view */
    struct arena *scratch;
    uint16_t *advice; /* by site, its enum advice */
};

void advice_find(struct analysis *analysis, struct arena *scratch);

/* Whether the site is sound, and has an instruction of its own in the chosen view. */
bool adviser_is_issued(const struct adviser *adviser, uint32_t site);

void find_undefined_derivatives(const struct adviser *adviser);
void find_needless_gradients(const struct adviser *adviser);
void find_wide_constants(const struct adviser *adviser);
const struct footprint *find_footprints(const struct adviser *adviser);
void find_merged_invariants(const struct adviser *adviser);
void find_loop_invariants(const struct adviser *adviser);
void find_branches_in_loops(const struct adviser *adviser);

#endif
