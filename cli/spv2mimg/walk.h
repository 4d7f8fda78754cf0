/* Turns the arguments into input files, one at a time and in order. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "cli/spv2mimg/options.h"

#include <sys/stat.h>

enum { MAX_FOLDER_DEPTH = 256, TOO_DEEP = -1 };

struct input {
    const char *path; /* "-" is standard input */
    const char *name; /* relative to the inputs; "" unless the walk was asked for names */
    size_t ordinal;
    bool regular; /* a regular file, so a short read is its end */
    int error;    /* the errno or TOO_DEEP, for a folder or an argument that cannot be read */
};

struct file_id {
    dev_t device;
    ino_t inode;
};

struct walk {
    const struct options *options;
    const char *const *arguments;
    size_t argument_count, next_argument;
    bool named;

    struct text path, name;
    size_t root_size;      /* of the argument's part of path */
    size_t common_size;    /* of the folder that holds all arguments, as an absolute path */
    struct text directory; /* the working directory */

    struct folder *folders; /* from the argument down */
    size_t depth, folder_capacity;
    struct file_id *linked; /* the folders entered through a link */
    size_t linked_count, linked_capacity;

    size_t found;
    bool failed; /* memory ran out, and the walk ended early */
};

void walk_begin(struct walk *walk, const struct options *options, const char *const *arguments,
                size_t count, bool named);
/* The input's strings stay valid until the next call. Returns false at the end. */
bool walk_next(struct walk *walk, struct input *input);
bool walk_may_continue(const struct walk *walk);
void walk_end(struct walk *walk);

#endif
