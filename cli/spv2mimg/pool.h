/* Converts the inputs of a walk on several threads, and writes the results in input order. */
#ifndef CLI_POOL_H
#define CLI_POOL_H

#include "cli/spv2mimg/convert.h"

/* Adds to the outcome. Stops early if the output cannot be written. */
void pool_run(struct walk *walk, struct output *output, struct outcome *outcome);

#endif
