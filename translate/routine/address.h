/* The set-up formulas: from SPIR-V's operands to what an image instruction takes. */
#ifndef TRANSLATE_ROUTINE_ADDRESS_H
#define TRANSLATE_ROUTINE_ADDRESS_H

#include "translate/routine/convention.h"

/* A value for each role of a layout, in the width that the instruction takes, but not packed. */
struct slots {
    struct machine_value role[MIMG_ROLE_COMPARATOR_HIGH + 1];
};

/* Fills all the slots that the plan's steps read, but the offset. */
void build_slots(struct code *code, const struct inputs *inputs, struct slots *slots);
/* The word for MIMG_ROLE_OFFSET. */
struct machine_value build_offset(struct code *code, const struct inputs *inputs,
                                  enum access_role role);

#endif
