/* Which blocks some of the lanes that run their immediate dominator can miss. */
#ifndef ANALYSIS_SKIPPABLE_H
#define ANALYSIS_SKIPPABLE_H

#include "analysis/propagate.h"

/* By block. Lanes that are discarded do not count, since nothing later sees them. */
const bool *find_skippable_blocks(const struct solution *solution, struct arena *scratch);

static inline bool cfg_loop_holds(const struct cfg *cfg, uint32_t block, uint32_t header)
{
    uint32_t loop = cfg->blocks.at[block].loop;
    while (loop != NONE && cfg->blocks.at[loop].rank > cfg->blocks.at[header].rank)
        loop = cfg->blocks.at[loop].outer_loop;
    return loop == header;
}

#endif
