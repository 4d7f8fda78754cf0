/* What a vector operation makes of constants. */
#ifndef TRANSLATE_ROUTINE_FOLD_H
#define TRANSLATE_ROUTINE_FOLD_H

#include "translate/routine/isa.h"

/* False for an opcode that is left to the GPU. A comparison gives 0 or 1. */
bool fold_constants(enum opcode opcode, const uint32_t source[3], uint32_t *result);

#endif
