/* What a remark's fix saves: the operation is planned again as the fix would leave it. */
#ifndef TRANSLATE_SAVINGS_H
#define TRANSLATE_SAVINGS_H

#include "translate/operation.h"

void advised_add(struct advised *all, const struct request *request, const struct facts *instance);

/* For one of the plan's remarks. NULL if it cannot be counted. */
const struct spv2mimg_saving *saving_find(const struct request *request, const struct facts *facts,
                                          const struct advised *advised, const struct plan *plan,
                                          enum remark_kind kind);

/* Of the instances' remarks with that name. NULL if none has a saving. */
const struct spv2mimg_saving *saving_of_instances(const struct spv2mimg_operation *operation,
                                                  const char *name, struct arena *arena);

#endif
