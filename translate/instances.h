/* An operation: the union of its instances and, at -O2, those too, with alike ones taken together.
 */
#ifndef TRANSLATE_INSTANCES_H
#define TRANSLATE_INSTANCES_H

#include "translate/operation.h"

void operation_translate(const struct request *request, uint32_t index,
                         struct spv2mimg_operation *operation);

#endif
