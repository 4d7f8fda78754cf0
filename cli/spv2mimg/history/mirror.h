/*
 * A snapshot's text files as a real tree, for --compiler: what another compiler includes or imports
 * cannot be known in advance.
 */
#ifndef CLI_HISTORY_MIRROR_H
#define CLI_HISTORY_MIRROR_H

#include "cli/spv2mimg/history/snapshot.h"

/* Start from {0}. */
struct mirror {
    struct snapshot *snapshot;
    struct os_temporary folder;
    struct text root; /* its path, with a closing slash */
};

/* On failure, writes why to the snapshot's cause. Free it either way. */
bool mirror_create(struct mirror *mirror, struct snapshot *snapshot);
/* Adds the path of its copy. If it has none, adds nothing and returns false. */
bool mirror_path(const struct mirror *mirror, const char *path, struct text *out);
void mirror_free(struct mirror *mirror);

#endif
