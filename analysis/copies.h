/* Lists the copies that expansion has made of each image operation. */
#ifndef ANALYSIS_COPIES_H
#define ANALYSIS_COPIES_H

#include "analysis/program.h"

/* Sets `copies` and `first_copy`. An operation's copies are in the source order of their calls. */
void list_copies(struct program *program, struct arena *scratch);

#endif
