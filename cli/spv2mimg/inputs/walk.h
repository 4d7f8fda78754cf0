/* Turns a project's arguments into inputs, one at a time and in order. */
#ifndef CLI_INPUTS_WALK_H
#define CLI_INPUTS_WALK_H

#include "cli/spv2mimg/containers/container.h"
#include "cli/spv2mimg/coverage.h"
#include "cli/spv2mimg/inputs/naming.h"
#include "cli/spv2mimg/inputs/overrides.h"
#include "cli/spv2mimg/inputs/skipped.h"

enum { MAX_FOLDER_DEPTH = 256 };
/* The errors of an input that are no errno. */
enum { TOO_DEEP = -1, LISTED_TWICE = -2, HOLDS_NO_MODULE = -3 };

/* A file or a member of one, with one choice of its options. */
struct input {
    const char *path;        /* to show; "-" is standard input */
    const char *real_path;   /* to open */
    const char *source;      /* of a module in a folder: the source beside it, or "" */
    const char *name;        /* see naming.h; "" unless the project is named */
    const char *permutation; /* the options that set it apart from the file's other inputs, or "" */
    const struct argument *argument;
    struct member *member; /* NULL for a whole file; whoever takes the input frees it */
    size_t index;          /* among the argument's permutations */
    size_t ordinal;
    enum standing standing; /* of the path, with --since */
    bool regular;           /* a regular file, so a short read is its end */
    int error;              /* for a folder or an argument that cannot be read */
};

/* A note is only to be shown, and does not count among the inputs. */
static inline bool is_note(const struct input *input)
{
    return input->member && input->member->kind == MEMBER_NOTE;
}

/* It includes nothing, so it is the same on both sides if its file is. */
bool is_module(const struct input *input);

struct walk {
    const struct project *project;
    struct coverage *coverage; /* gets what looks like a shader and is left out; or NULL */
    size_t next_argument;
    struct naming naming;
    struct overrides overrides;

    struct input file; /* the one at `path` */
    size_t permutations_left;
    struct text path, real_path, source, permutation;
    struct shader_options scratch;
    struct container container;
    bool in_container;
    bool may_hold_nothing; /* the file is only a guess at a container */
    size_t root_size;      /* of the argument's part of path */

    struct folder *folders; /* from the argument down */
    size_t depth, folder_capacity;
    struct os_file_id *linked; /* the folders entered through a link */
    size_t linked_count, linked_capacity;

    size_t found;
    struct skipped skipped;
    bool failed; /* memory ran out, and the walk ended early */
};

void walk_begin(struct walk *walk, const struct project *project, struct coverage *coverage);
/* The input's strings stay valid until the next call. Returns false at the end. */
bool walk_next(struct walk *walk, struct input *input);
bool walk_may_continue(const struct walk *walk);
void walk_end(struct walk *walk);

#endif
