/* Which blocks some of the lanes that run their immediate dominator can miss. */
#ifndef ANALYSIS_LANES_SKIPPABLE_H
#define ANALYSIS_LANES_SKIPPABLE_H

#include "analysis/graph/cfg.h"

/* By block. Lanes that are discarded do not count, since nothing later sees them. */
const bool *find_skippable_blocks(const struct cfg *cfg, struct arena *scratch);

#endif
