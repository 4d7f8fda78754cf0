/* The shaders of one side, as the command line and the lists name them. */
#ifndef CLI_INPUTS_PROJECT_H
#define CLI_INPUTS_PROJECT_H

#include "cli/spv2mimg/history/mirror.h"
#include "cli/spv2mimg/inputs/permutations.h"
#include "cli/spv2mimg/inputs/roots.h"
#include "cli/spv2mimg/options.h"

/* A file or a folder. */
struct argument {
    const char *path; /* "-" is standard input */
    /* In a list: what its relative path starts from, "" or with a closing slash. Else NULL. */
    const char *base;
    const struct list_option *line;
    size_t permutations; /* of each file */
    bool is_listed;
    bool is_match; /* of a glob */
};

struct project {
    /* The caller sets these, and leaves the rest zero. A run with one side has the new one. */
    const struct options *options;
    enum side_name side;
    const struct roots *roots; /* with --diff */
    struct snapshot *history;  /* with --since, on both sides */

    struct shader_options common; /* the command line's, but with folders of its own */
    struct words borrowed;        /* -I folders that only the other side has; searched last */
    struct words excludes;
    struct argument *arguments;
    size_t count, capacity, permutations;
    struct words lists, list_texts; /* the texts are for the old side, if there is one */
    bool has_other_lists;           /* than the other side */
    struct text notes;              /* lines */
    struct words blocks;

    /* The caller sets these before a walk, where they apply. */
    const char *named_from;         /* see naming.h */
    const struct project *old_side; /* on the new side of --since */
    const struct mirror *mirror;    /* of the old side */
    struct words unchanged; /* on the new side: sorted names, of which only a failure matters */
    const struct tally *new_tally; /* on the old side: has the result of what is unchanged */
};

/* These complain and return false on failure. Free the project either way. */

/* If the options have no targets, they get the lists'. */
bool project_read_new(struct project *project, struct options *options);
bool project_read_old(struct project *project, const struct project *new_side);
void project_free(struct project *project);

/* The snapshot to read its files through, or NULL for the files as they are. */
static inline struct snapshot *past_of(const struct project *project)
{
    return project->side == OLD_SIDE ? project->history : NULL;
}

/* Returns false if there is no such file or folder on this side. "" is the working folder. */
bool project_has(const struct project *project, const char *path, struct os_status *status);
/* Replaces `chosen` with the options of a permutation. Returns false without memory. */
bool project_choose(const struct project *project, const struct argument *argument, size_t index,
                    struct shader_options *chosen);

#endif
