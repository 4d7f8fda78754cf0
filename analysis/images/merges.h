/* What a driver merges: used sites with equal operands, and no write between them. */
#ifndef ANALYSIS_IMAGES_MERGES_H
#define ANALYSIS_IMAGES_MERGES_H

#include "analysis/program.h"

/* By site. It needs the views and the resources, and gives NULL if no site repeats another. */
const struct repeat *find_merges(const struct analysis *analysis, struct arena *scratch);

#endif
