/* An operation's routine, as assembly and as JSON. */
#ifndef REPORT_FORMATS_ROUTINE_H
#define REPORT_FORMATS_ROUTINE_H

#include "report/text.h"

#include <spv2mimg.h>

/* A routine, and what makes its label unique in an output. */
struct labelled_routine {
    const struct spv2mimg_routine *routine;
    const struct mimg_target *target;
    size_t input, operation; /* the report's ordinal, and the operation's index */
};

/* The header comment, the label and the code. Writes nothing for a NULL routine. */
void write_routine_asm(struct text *out, struct labelled_routine labelled);
/* One JSON value: an object, or null for a NULL routine. */
void write_routine_json(struct text *out, struct labelled_routine labelled);

#endif
