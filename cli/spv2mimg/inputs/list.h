/* The text of an --inputs file: one shader a line, with its own options. */
#ifndef CLI_INPUTS_LIST_H
#define CLI_INPUTS_LIST_H

#include "cli/spv2mimg/inputs/shader_options.h"

enum { LIST_MAX_LINE_BYTES = 1 << 16, LIST_MAX_LINES = 1000000 };

/* Start from {text}, which is overwritten and which the results point into. */
struct list_reader {
    struct text *text;
    size_t offset, line; /* the number of the line last read */
    struct text cause;   /* why reading stopped early; the caller frees it */
};

/* Returns false at the end, or with a cause. Otherwise the caller frees the options. */
bool list_next(struct list_reader *reader, const char **path, struct shader_options *options);

#endif
