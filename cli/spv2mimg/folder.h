/* The sorted entries of one folder that can matter: shaders, and what may be a folder. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include "cli/spv2mimg/walk.h"

enum entry_type { ENTRY_FILE = 'f', ENTRY_FOLDER = 'd', ENTRY_UNSURE = '?' };

struct folder {
    struct file_id id;
    size_t path_size;  /* of walk.path, with the closing slash */
    struct text names; /* each has its entry_type before it and a NUL after it */
    const char **sorted;
    size_t count, next;
};

/* Returns 0 or the errno. Free the folder either way. */
int folder_read(struct folder *folder, const char *path, const struct options *options);
bool folder_has(const struct folder *folder, const char *name);
void folder_free(struct folder *folder);

static inline enum entry_type entry_type_of(const char *name)
{
    return (enum entry_type)name[-1];
}

/* Whether a file in a folder is taken for a shader. */
bool is_shader_name(const char *name, const struct options *options);

#endif
