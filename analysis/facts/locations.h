/* Where an operation is, in the terms of its source. facts_calls is here too. */
#ifndef ANALYSIS_FACTS_LOCATIONS_H
#define ANALYSIS_FACTS_LOCATIONS_H

#include "analysis/facts.h"

struct location locate_operation(struct analysis *analysis, uint32_t operation);
struct location locate_branch(struct analysis *analysis, uint32_t source_block);

#endif
