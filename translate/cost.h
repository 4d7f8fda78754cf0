/* What a module's image instructions add up to, on its shortest and its longest path. */
#ifndef TRANSLATE_COST_H
#define TRANSLATE_COST_H

#include "translate/operation.h"

void cost_find(const struct request *request, struct spv2mimg_cost *cost);

#endif
