/* Keeps outputs from replacing users' files. These complain and return false if one would. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "cli/spv2mimg/convert.h"

/* Before the run, by what it names. That counts as read from then on. */
bool guard_named_files(const struct project sides[SIDE_COUNT], struct outcome *outcome);
/* After it, by what it has read. Then it puts the outputs below --out-dir in place. */
bool guard_read_files(const struct options *options, struct outcome *outcome);
/* Whether the second needs to know what was read. */
bool replaces_a_file(const struct options *options);
/* False for NULL and for "-". */
bool is_regular_file(const char *path);

#endif
