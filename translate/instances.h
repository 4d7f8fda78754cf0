/* An operation at -O2: its instances, with alike ones taken together. */
#ifndef TRANSLATE_INSTANCES_H
#define TRANSLATE_INSTANCES_H

#include "translate/operation.h"

void translate_instances(const struct request *request, uint32_t index,
                         struct spv2mimg_operation *operation);

#endif
