/* Files that an interrupt removes, and outputs that replace a file in one step. */
#ifndef CLI_OS_TEMPORARY_H
#define CLI_OS_TEMPORARY_H

#include "cli/os/file.h"

/* It must not move while the file exists. */
struct os_temporary {
    char *path;                        /* NULL: there is no file */
    int fd;                            /* for reading and writing; -1 once closed */
    struct os_temporary *next, **link; /* among all that exist */
    struct os_temporary *member;       /* of a folder: its newest, which has the one before */
};

/* Where the system wants temporary files. */
const char *os_temporary_folder(void);
/* A new file there, for this user alone, whose name ends in `suffix`. Remove it either way. */
int os_temporary_create(struct os_temporary *file, const char *suffix);
/* A new folder there, for this user alone. Removing it removes what was added to it. */
int os_temporary_folder_create(struct os_temporary *folder);
/* Adds a file at a path within the folder, or for NULL bytes a folder. */
int os_temporary_add(struct os_temporary *folder, const char *path, const void *bytes, size_t size);
/* On Windows, another program cannot write the file while it is open. */
int os_temporary_close(struct os_temporary *file);
void os_temporary_remove(struct os_temporary *file);

struct os_output {
    struct os_temporary file; /* without a path when writing directly, as to a pipe */
    char *destination;
    bool replaces; /* a file with content */
    bool in_place; /* a new file could not have the old one's owner */
};

/* Refuses a read-only file. Close the output either way. */
int os_output_open(struct os_output *output, const char *path);
/* With `keep`, what was written to file.fd takes the place of the old file. */
int os_output_close(struct os_output *output, bool keep);

#endif
