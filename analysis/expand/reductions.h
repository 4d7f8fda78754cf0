/*
 * Loops that only add up, as over a list of lights. All that matters of such a sum is which texels
 * go into it. Its first iteration shows that, so the others need not be copied.
 */
#ifndef ANALYSIS_EXPAND_REDUCTIONS_H
#define ANALYSIS_EXPAND_REDUCTIONS_H

#include "analysis/expand/loop_shape.h"

/*
 * Takes a loop whose first iteration has just given the header's phis their values. If it is a
 * reduction, they get those of its last iteration instead.
 */
void skip_to_end_of_reduction(struct expander *expander, uint32_t header,
                              const struct unroll_candidate *candidate);

#endif
