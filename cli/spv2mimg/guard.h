/* Keeps outputs from replacing users' files. These complain and return false if one would. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include "cli/spv2mimg/coverage.h"

#define REPLACES_INPUT "the output would replace an input"
#define REPLACES_BASELINE "the output would replace a baseline; --save-baseline writes one"

/* Before the run, by what it names. */
bool guard_named_files(const struct project *project);
/* Before the outputs are put in place, by what it has read. */
bool guard_read_files(const struct options *options, struct coverage *coverage);
/* Whether the second needs to know what was read. */
bool replaces_a_file(const struct options *options);

#endif
