/*
 * The folders on the way to a path, by identity. Unlike their names, that does not depend on links,
 * letter case or where the path starts.
 */
#ifndef CLI_INPUTS_ANCESTORS_H
#define CLI_INPUTS_ANCESTORS_H

#include "cli/os/file.h"
#include "report/text.h"

struct ancestors {
    struct os_file_id id; /* of the folder last found */
    const char *below;    /* the path from there on */
    struct text path;     /* of that folder, as a prefix: "" or with a closing slash */
    struct text rooted;
    size_t rooted_size;
    bool has_drive;
};

/* The path need not exist. */
void ancestors_begin(struct ancestors *ancestors, const char *path);
/* Moves to the next that exists, from the innermost out. Returns false at the end. */
bool ancestors_next(struct ancestors *ancestors);
/* Returns false if memory ran out. */
bool ancestors_end(struct ancestors *ancestors);

/* Replaces `out` with the normalised path from the root, for naming: see os_rooted_path. */
void set_rooted(struct text *out, const char *path);

#endif
