/* A tally as a text file. docs/ci.md describes the format. */
#ifndef REPORT_COMPARE_BASELINE_H
#define REPORT_COMPARE_BASELINE_H

#include "report/compare/tally.h"

#include <stdio.h>

enum { BASELINE_VERSION = 1, BASELINE_MAX_LINE = 1 << 16 };

/* The tally must be sorted. */
void baseline_write(struct text *out, const struct settings *settings, const struct tally *tally);
/*
 * Reads a baseline made with these settings into an empty tally, which ends up sorted. On failure
 * it writes `name[:line]: error: cause` to messages. The caller frees the tally either way.
 */
bool baseline_read(FILE *file, const char *name, struct settings *settings, bool any_level,
                   struct tally *tally, struct text *messages);

#endif
