/* Grounds for the remarks of -O2. Each search starts its analyses only if it has a candidate. */
#ifndef ANALYSIS_ADVICE_ADVICE_H
#define ANALYSIS_ADVICE_ADVICE_H

#include "analysis/facts.h"
#include "analysis/program.h"
#include "analysis/value_numbers.h"

struct adviser {
    const struct program *program; /* with its merges */
    const struct graph *graph;
    struct value_numbers *numbers; /* of the chosen view; see adviser_numbers */
    struct arena *scratch;
    uint8_t *advice; /* by site, its enum advice */
};

/* Returns the advice by site. `numbers` is all zero if merging had no need for them. */
const uint8_t *advice_find(const struct program *program, struct value_numbers *numbers,
                           struct arena *scratch);

struct value_numbers *adviser_numbers(const struct adviser *adviser);

/* Whether the site is sound, and has an instruction of its own in the chosen view. */
bool adviser_is_issued(const struct adviser *adviser, uint32_t site);

void find_missing_nonuniform(const struct adviser *adviser);
void find_divergent_derivatives(const struct adviser *adviser);
void find_needless_gradients(const struct adviser *adviser);
void find_possible_gathers(const struct adviser *adviser);
void find_loop_invariants(const struct adviser *adviser);

#endif
