/* A level is a way to show the one analysis. */
#ifndef TRANSLATE_LEVELS_H
#define TRANSLATE_LEVELS_H

#include "translate/operation.h"

/* An instance's facts, as the request's level shows them. */
void facts_at_level(struct facts *facts, const struct request *request, uint32_t site);

/* Of the union of an operation's instances, so far: notes why one more needs a dearer instruction.
 */
void compare_callers(struct facts *all, const struct facts *instance, struct arena *arena);

#endif
