/* The files and folders that the user names, on the command line or in --inputs files. */
#ifndef CLI_INPUTS_ARGUMENTS_H
#define CLI_INPUTS_ARGUMENTS_H

#include "cli/spv2mimg/inputs/shader_options.h"

struct argument {
    const char *path; /* "-" is standard input */
    /* For a line of --inputs: what its relative paths start from, "" or with a closing slash. */
    const char *base;
    bool relative_to_base; /* the line's path was a relative one */
    struct shader_options own;
};

/* Start from {0}. */
struct arguments {
    struct argument *items;
    size_t count, capacity;
    struct words lists; /* the --inputs files */
    char **owned;       /* blocks of memory that the items point into */
    size_t owned_count, owned_capacity;
};

/* These complain and return false on failure. */
bool arguments_add_path(struct arguments *arguments, const char *path);
bool arguments_add_list(struct arguments *arguments, const char *list_path);
void arguments_free(struct arguments *arguments);

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

#endif
