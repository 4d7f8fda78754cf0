/* What sets the counts that are unknown. */
#ifndef ANALYSIS_COUNTS_CAUSES_H
#define ANALYSIS_COUNTS_CAUSES_H

#include "analysis/counts/executions.h"
#include "analysis/facts/cause_list.h"
#include "analysis/images/resources.h"

/* By block, for all the loops around it; NULL if every site's count is known. */
const struct cause_list *causes_find(const struct executions *executions,
                                     const struct resources *resources, struct arena *scratch);

#endif
