/* A module's record of its sources: their names and their text. */
#ifndef CLI_LOAD_RECORD_H
#define CLI_LOAD_RECORD_H

#include "cli/spv2mimg/load/sources.h"

/*
 * For a module just compiled: replaces the record with what the files have, since glslang 12
 * overwrites the bytes after a non-ASCII one. The record of options is dropped, so permutations
 * that compile alike give equal modules. Without memory, the module's buffer fails.
 */
void record_rewrite(struct text *module, const struct sources *sources);

enum record_match { RECORD_INCOMPLETE, RECORD_SAME, RECORD_DIFFERENT };

/* For a module built elsewhere: whether it was built from this text. */
enum record_match record_compare(const struct text *module, const struct sources *sources);

#endif
