/*
 * An input's name in baselines and below --out-dir: its path from the deepest folder that holds all
 * the arguments, then any permutation in brackets. It does not depend on the system, on where the
 * tree is or on how it was spelt, and never leads out of --out-dir.
 */
#ifndef CLI_INPUTS_NAMING_H
#define CLI_INPUTS_NAMING_H

#include "cli/spv2mimg/inputs/arguments.h"

/* Start from {0}. */
struct naming {
    struct text common, argument, name; /* paths from the root */
    bool failed;                        /* memory ran out */
};

void naming_begin(struct naming *naming, const struct argument *arguments, size_t count);
void naming_enter(struct naming *naming, const struct argument *argument);
/* For the path `below` the argument last entered, which may be "". Valid until the next call. */
const char *naming_name(struct naming *naming, const char *below, const char *permutation);
void naming_end(struct naming *naming);

/* Writes the name, with a hash in place of its end if that is too long for a file's name. */
void write_as_file_name(struct text *out, const char *name);

#endif
