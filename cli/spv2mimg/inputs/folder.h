/* The sorted entries of one folder that can matter: files, and what may be a folder. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include "cli/spv2mimg/inputs/walk.h"

struct folder {
    struct os_file_id id;
    size_t path_size;  /* of walk.path, with the closing slash */
    struct text names; /* each has its os_kind before it and a NUL after it */
    struct words sorted;
    size_t next;
    bool has_sources; /* or other files that are not modules */
};

/* Reads the folder at walk->path. Returns 0 or the errno. Free the folder either way. */
int folder_read(struct folder *folder, struct walk *walk);
bool folder_has(const struct folder *folder, const char *name);
void folder_free(struct folder *folder);

static inline enum os_kind entry_kind(const char *name)
{
    return (enum os_kind)name[-1];
}

#endif
