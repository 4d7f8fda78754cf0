/* --baseline, --save-baseline and --diff: their files, and the comparison's exit status. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "cli/spv2mimg/convert.h"
#include "cli/spv2mimg/message.h"

/*
 * Comes before any input is converted. Reads the baseline, if there is one, into `before`, and
 * changes the options to its level. Complains and returns false on failure.
 */
bool begin_comparison(struct options *options, struct tally *before);
/* Compares, and writes the report. `page` is the unfinished page of --emit html, or else NULL. */
enum exit_status write_comparison(const struct options *options, const struct tally *before,
                                  const struct outcome *after, struct text *page);
/* Complains and returns false on failure. */
bool save_baseline(const struct options *options, const struct outcome *outcome);

#endif
