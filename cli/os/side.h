/* Private to cli/os: what the shared files and each side give each other. */
#ifndef CLI_OS_SIDE_H
#define CLI_OS_SIDE_H

#include "cli/os/temporary.h"

/* From the shared files */

/* "FOLDER/NAMESUFFIX" in new memory, or NULL. Only `size` bytes of the folder count; 0 is none. */
char *join_path(const char *folder, size_t size, const char *name, const char *suffix);
/* The size of the path up to its file name, with the slash. */
size_t folder_size_of(const char *path);
/* os_find_program, in a list of folders such as PATH. The file's name ends in the suffix. */
int search_folders(const char *folders, char separator, const char *name, const char *suffix,
                   char **path);

/* Creates output->file beside output->destination, since a rename cannot leave a file system. */
int create_beside_destination(struct os_output *output);
/* For an interrupt handler. No temporary file can be made afterwards. */
void remove_all_temporaries(void);

/* From the side */

/* Fails with EEXIST if the path is taken. */
int side_create(const char *path, bool owner_only, int *fd);
/* The same, for this user alone. */
int side_create_folder(const char *path);
/* A file, or an empty folder. */
void side_remove(const char *path);
/* Puts the closed file in the place of the destination. */
int side_replace(const struct os_output *output);

/* Makes interrupts call remove_all_temporaries, but not on this thread until they are allowed. */
void side_defer_interrupts(void);
void side_allow_interrupts(void);

bool side_is_program(const char *path);

#endif
