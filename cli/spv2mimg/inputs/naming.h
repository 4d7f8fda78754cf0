/*
 * An input's name in baselines and below --out-dir: its path from the deepest folder that holds all
 * the arguments, then any permutation in brackets. It does not depend on the system, on where the
 * tree is or on how it was spelt, and never leads out of --out-dir. The old side of a comparison is
 * named as if it were in the new side's place.
 */
#ifndef CLI_INPUTS_NAMING_H
#define CLI_INPUTS_NAMING_H

#include "cli/spv2mimg/inputs/project.h"

/* Moves `folder`, which starts empty, up until it holds the project's arguments. */
void naming_widen(struct text *folder, const struct project *project);

/* Start from {project}. */
struct naming {
    const struct project *project;
    struct text argument; /* from the root */
    struct text name;     /* it has failed if memory ran out */
};

void naming_enter(struct naming *naming, const struct argument *argument);
/* For the path `below` the argument last entered, which may be "". Valid until the next call. */
const char *naming_name(struct naming *naming, const char *below, const char *permutation);
void naming_end(struct naming *naming);

/* Writes the name, with a hash in place of its end if that is too long for a file's name. */
void write_as_file_name(struct text *out, const char *name);

#endif
