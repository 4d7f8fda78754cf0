/* Turns the arguments into inputs, one at a time and in order. */
#ifndef CLI_INPUTS_WALK_H
#define CLI_INPUTS_WALK_H

#include "cli/os/file.h"
#include "cli/spv2mimg/inputs/naming.h"
#include "cli/spv2mimg/inputs/skipped.h"
#include "cli/spv2mimg/options.h"

enum { MAX_FOLDER_DEPTH = 256, TOO_DEEP = -1 };

/* A file, with one choice of its options. */
struct input {
    const char *path;        /* "-" is standard input */
    const char *name;        /* see naming.h; "" unless the walk was asked for names */
    const char *permutation; /* the options that set it apart from the file's other inputs, or "" */
    const struct argument *argument;
    const char *entry; /* NULL if none is given */
    size_t ordinal;
    bool regular; /* a regular file, so a short read is its end */
    int error;    /* the errno or TOO_DEEP, for a folder or an argument that cannot be read */
};

struct walk {
    const struct options *options;
    const struct argument *arguments;
    size_t argument_count, next_argument;
    bool named;
    struct naming naming;

    struct input file; /* the one at `path` */
    size_t entries_left;
    struct text path, permutation;
    size_t root_size; /* of the argument's part of path */

    struct folder *folders; /* from the argument down */
    size_t depth, folder_capacity;
    struct os_file_id *linked; /* the folders entered through a link */
    size_t linked_count, linked_capacity;

    size_t found;
    struct skipped skipped;
    bool failed; /* memory ran out, and the walk ended early */
};

void walk_begin(struct walk *walk, const struct options *options, const struct argument *arguments,
                size_t count, bool named);
/* The input's strings stay valid until the next call. Returns false at the end. */
bool walk_next(struct walk *walk, struct input *input);
bool walk_may_continue(const struct walk *walk);
void walk_end(struct walk *walk);

/* The stage for sources whose name does not say, or NULL. */
static inline const char *given_stage(const struct options *options,
                                      const struct argument *argument)
{
    return argument->own.stage ? argument->own.stage : options->shader.stage;
}

#endif
