/* Files, folders and paths. */
#ifndef CLI_OS_FILE_H
#define CLI_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_STDIN, OS_STDOUT, OS_STDERR };

enum os_kind {
    OS_REGULAR,
    OS_FOLDER,
    OS_SPECIAL, /* a pipe, a terminal or another device */
    OS_UNSURE,  /* only in a folder's list: a link, or an entry of unknown kind */
};

struct os_file_id {
    uint64_t device, number;
};

struct os_status {
    enum os_kind kind;
    struct os_file_id id;
    uint64_t size;
};

static inline bool os_same_file(struct os_file_id a, struct os_file_id b)
{
    return a.device == b.device && a.number == b.number;
}

/* For qsort and bsearch, on items that start with an os_file_id. */
int os_order_files(const void *first, const void *second);

/* Links are followed. */
int os_status(const char *path, struct os_status *status);
int os_status_of(int fd, struct os_status *status);
bool os_is_folder(const char *path);

/* For reading. On failure, *fd is -1. */
int os_open(const char *path, int *fd);
/* Waits for some bytes, not for all. *count is 0 at the end of the file. */
int os_read(int fd, void *bytes, size_t size, size_t *count);
/* Of a regular file. *count is less than `size` only at its end. */
int os_read_at(int fd, uint64_t offset, void *bytes, size_t size, size_t *count);
/* Writes all the bytes. */
int os_write(int fd, const void *bytes, size_t size);
int os_close(int fd);

/* A terminal that takes ANSI escapes. */
bool os_is_terminal(int fd);
/* Whether both go to one place, so that the order of writes shows. */
bool os_stderr_is_stdout(void);

typedef void os_visitor(void *context, const char *name, enum os_kind kind);

/* In no particular order. */
int os_list_folder(const char *path, os_visitor *visit, void *context);
int os_make_folder(const char *path);

/* Rewrites a path from the user with slashes between its parts, as all other code expects. */
char *os_use_slashes(char *path);
/* Whether it does not start from the working folder. */
bool os_is_absolute(const char *path);
/*
 * The path from the root, in new memory, or NULL. It may hold "." and "..", and is for naming, not
 * for opening: a drive is a folder of the root, "/C".
 */
char *os_rooted_path(const char *path);
/* Whether the text matches the glob, whose * also matches slashes. */
bool os_matches(const char *glob, const char *text);
/* Whether the argument is a glob that the system's shells leave to the program. */
bool os_is_unexpanded(const char *argument);

#endif
