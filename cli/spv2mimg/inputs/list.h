/* The text of a list of shaders: see docs/reference/sources.md. */
#ifndef CLI_INPUTS_LIST_H
#define CLI_INPUTS_LIST_H

#include "cli/spv2mimg/inputs/permutations.h"

enum { LIST_MAX_LINE_BYTES = 1 << 16, LIST_MAX_LINES = 1000000, LIST_MAX_SHARED_OPTIONS = 1000 };

/* Start from {text, blocks}. The text is tidy. It is overwritten, and the results point into it. */
struct list_reader {
    struct text *text;
    struct words *blocks; /* owns the rest of the results */
    size_t offset, line;  /* the number of the line last read */
    size_t shader_lines, shared_count, expanded_bytes;
    struct list_option *shared;
    struct words targets, excludes; /* of the line last read; the caller frees them */
    struct text cause;              /* why reading stopped early; the caller frees it */
};

struct list_line {
    /* NULL on a line without a shader. For a glob: the folder that it starts from, or "". */
    char *path;
    char *glob;                           /* the rest, as os_matches takes it; or NULL */
    struct list_option *options, *shared; /* those that the line adds end at `shared` */
};

/* Returns false at the end, or with a cause. */
bool list_next(struct list_reader *reader, struct list_line *line);

#endif
