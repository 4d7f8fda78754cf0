/* The parts of diagnostics.c that only report.c uses. */
#ifndef REPORT_DIAGNOSTICS_H
#define REPORT_DIAGNOSTICS_H

#include "report/report.h"

/* "a.frag:9: error: cause (OpImageFetch at word 80, in main)" */
void report_message(const struct report *report, const struct spv2mimg_operation *op, bool error,
                    const char *cause);
/* Sets over_budget, with an error, for the first target whose longest path may exceed it. */
void check_budget(struct report *report);
/* Whether write_diagnostics has anything to say about this translation. */
bool has_diagnostics(const struct report *report, const struct spv2mimg_operation *op);
/* Writes each operation's errors and warnings, once however many targets have them. */
void write_diagnostics(struct report *report);

#endif
