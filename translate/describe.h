/* Turns a plan into what users see: instructions in the canonical registers, and what each holds.
 */
#ifndef TRANSLATE_DESCRIBE_H
#define TRANSLATE_DESCRIBE_H

#include "translate/plan.h"

/* Sets the operation's instructions or descriptor_read, in the plan's arena. */
void describe_plan(const struct plan *plan, struct spv2mimg_operation *operation);

#endif
