/* --diff OLD NEW. Without the end that the two paths share, they are the roots of two trees. */
#ifndef CLI_INPUTS_ROOTS_H
#define CLI_INPUTS_ROOTS_H

#include "cli/os/file.h"
#include "cli/spv2mimg/options.h"

enum side_name { OLD_SIDE, NEW_SIDE, SIDE_COUNT };

struct roots {
    const char *given[SIDE_COUNT];
    struct text paths[SIDE_COUNT]; /* normalised, so the working folder is "" */
    struct os_file_id ids[SIDE_COUNT];
};

/* Complains and returns false if the two cannot be compared. Free the roots either way. */
bool roots_find(struct roots *roots, const struct options *options);
/* Replaces `out` with that side's own copy of the path. False if it is within neither root. */
bool roots_map(const struct roots *roots, const char *path, enum side_name side, struct text *out);
void roots_free(struct roots *roots);

#endif
