/* What facts.c needs of facts_union.c, beyond facts.h. */
#ifndef ANALYSIS_FACTS_UNION_H
#define ANALYSIS_FACTS_UNION_H

#include "analysis/facts.h"

/* Sorts in place, and adds up the uses of the same variable. */
struct resource_list sorted_resources(struct resource_use *uses, uint32_t count);

#endif
