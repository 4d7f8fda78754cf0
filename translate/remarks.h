/* An operation's remarks: the plan's, and those that rest on the analysis. */
#ifndef TRANSLATE_REMARKS_H
#define TRANSLATE_REMARKS_H

#include "translate/operation.h"

/* The operation's instances, if it has any, must be complete: its savings are their sums. */
void list_remarks(const struct request *request, const struct facts *facts,
                  const struct advised *advised, struct plan *plan,
                  struct spv2mimg_operation *operation);

#endif
