/* From a plan to a routine: the instructions between the SPIR-V operands and the SPIR-V result. */
#ifndef TRANSLATE_ROUTINE_ROUTINE_H
#define TRANSLATE_ROUTINE_ROUTINE_H

#include "translate/plan.h"

/* Takes any plan that plan_make() accepted. The routine lives in the plan's arena. */
const struct spv2mimg_routine *routine_build(const struct plan *plan);

#endif
