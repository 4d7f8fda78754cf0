/* An operation's routine, as assembly and as JSON. */
#ifndef REPORT_FORMATS_ROUTINE_H
#define REPORT_FORMATS_ROUTINE_H

#include "report/report.h"

/* What makes a routine's label unique in an output. */
struct routine_label {
    const struct mimg_target *target;
    size_t input, operation; /* the report's ordinal, and the operation's index */
    size_t instance;         /* counted from 1; 0 for the operation's own routine */
};

struct labelled_routine {
    const struct spv2mimg_routine *routine;
    struct routine_label label;
};

struct routine_label operation_label(const struct report *report, size_t target, size_t index);
/* That of the index-th instance: the operation's, unless it has a routine that differs. */
struct routine_label instance_label(struct routine_label label, const struct spv2mimg_operation *op,
                                    size_t index);

/* The header comment, the label and the code. Writes nothing for a NULL routine. */
void write_routine_asm(struct text *out, struct labelled_routine labelled);
/* One JSON value: an object, or null for a NULL routine. */
void write_routine_json(struct text *out, struct labelled_routine labelled);

#endif
