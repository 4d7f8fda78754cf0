/* A tally as a text file. docs/reference/comparisons.md describes the format. */
#ifndef REPORT_COMPARE_BASELINE_H
#define REPORT_COMPARE_BASELINE_H

#include "report/compare/tally.h"

enum { BASELINE_VERSION = 3, BASELINE_MAX_LINE = 1 << 16 };

#define BASELINE_MAGIC "spv2mimg baseline "
#define BASELINE_LIMITED "analysis was limited"
#define BASELINE_EMPTY "no image operations"
#define BASELINE_SITES "; sites"
#define BASELINE_EARLY_OUT "; early-out"
#define BASELINE_ASSUMPTIONS "; give --assume "

/* The tally must be sorted. */
void baseline_write(struct text *out, const struct settings *settings, const struct tally *tally);
/*
 * Reads a baseline made with these settings, as plain UTF-8, into an empty tally, which it sorts.
 * With `any_level`, the settings take the baseline's level; without settings, only names are read.
 * On failure it writes `name[:line]: error: cause` to messages. The caller frees the tally either
 * way.
 */
bool baseline_read(struct text *file, const char *name, struct settings *settings, bool any_level,
                   struct tally *tally, struct text *messages);
/* Whether it starts as a baseline of any version does. Without memory, the text fails. */
bool baseline_is_one(struct text *file);

#endif
