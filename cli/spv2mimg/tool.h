/* Runs an outside program from PATH, without a shell. */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

#include "report/text.h"

/* The file name to give the program for its product. */
#define TOOL_PRODUCT "/dev/fd/3"

struct tool {
    const char *name, *other_name; /* the second, if any, is tried when the first is missing */
    const char *package;           /* that provides it */
    const char **arguments;        /* from index 1, up to a NULL */
    const char *input;
    size_t input_size;
    struct text *product; /* NULL if there is none */
    struct text *log;     /* gets its standard output and error */
};

/* Unless it ran and succeeded, writes why to `cause`, with its log, and returns false. */
bool tool_run(const struct tool *tool, struct text *cause);

#endif
