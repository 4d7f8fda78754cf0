/* Lists the instances of each image operation. */
#ifndef ANALYSIS_FACTS_COPIES_H
#define ANALYSIS_FACTS_COPIES_H

#include "analysis/program.h"

/*
 * Sets `copies` and `first_copy`. An operation's instances are in the source order of their calls.
 * One that cannot run has a single instance, in dead code.
 */
void list_copies(struct analysis *analysis, struct arena *scratch);

#endif
