#ifndef REPORT_FORMATS_ROUTINE_EQUAL_H
#define REPORT_FORMATS_ROUTINE_EQUAL_H

#include <spv2mimg_routine.h>

/* Whether they have the same parameters and code. All the rest follows from those. */
bool routines_equal(const struct mimg_target *target, const struct spv2mimg_routine *a,
                    const struct spv2mimg_routine *b);

#endif
