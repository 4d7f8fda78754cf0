/* What sets the counts that are unknown. */
#ifndef ANALYSIS_LOOPS_CAUSES_H
#define ANALYSIS_LOOPS_CAUSES_H

#include "analysis/loops/cause_list.h"
#include "analysis/resources.h"

/*
 * By site, for all the loops around it and around its callers; NULL if every count is known.
 * `written` is the graph that has the module's types.
 */
const struct cause_list *causes_find(const struct executions *executions,
                                     const struct resources *resources, const struct graph *written,
                                     struct arena *scratch);

#endif
