/* Paths with wildcards. */
#ifndef CLI_INPUTS_GLOB_H
#define CLI_INPUTS_GLOB_H

#include "cli/spv2mimg/history/snapshot.h"

/*
 * Adds the paths below `folder`, which is "" or ends in a slash, that the glob matches part by
 * part, and sorts them. A part ** stands for any number of folders. Hidden names match no wildcard.
 * `blocks` owns the paths. Returns false without memory.
 */
bool glob_expand(struct snapshot *past, const char *folder, const char *glob, struct words *paths,
                 struct words *blocks);

#endif
