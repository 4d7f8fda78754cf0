/* What there was no room to work out. */
#ifndef ANALYSIS_FACTS_LIMITS_H
#define ANALYSIS_FACTS_LIMITS_H

#include "analysis/program.h"

/* By site, its enum limit; NULL if no instance has one. */
const uint8_t *find_limits(const struct analysis *analysis, struct arena *scratch);

#endif
