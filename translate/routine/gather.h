/* Gathers, which can take up to five image instructions. */
#ifndef TRANSLATE_ROUTINE_GATHER_H
#define TRANSLATE_ROUTINE_GATHER_H

#include "translate/routine/address.h"

/* Everything from the slots to the outputs. */
void build_gather(struct code *code, const struct inputs *inputs, struct slots *slots);

#endif
