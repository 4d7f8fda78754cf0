/* From what an image instruction returns, or a descriptor holds, to the SPIR-V result. */
#ifndef TRANSLATE_ROUTINE_RESULT_H
#define TRANSLATE_ROUTINE_RESULT_H

#include "translate/routine/issue.h"

/* Every output of an operation with one step. */
void output_reply(struct code *code, const struct inputs *inputs, struct reply reply);
/* The output of an operation with no step. */
void output_from_descriptor(struct code *code, const struct inputs *inputs);
/* One component, given in the width that the instruction returns. */
void output_texel(struct code *code, unsigned component, struct machine_value texel);

#endif
