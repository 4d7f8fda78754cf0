/* One run of a compiler or another outside program. */
#ifndef CLI_LOAD_TOOL_H
#define CLI_LOAD_TOOL_H

#include "cli/os/process.h"
#include "report/text.h"

/* Adds the words after a tool's name, with add_packed. Its product must go to `product_path`. */
typedef void argument_adder(struct text *command, const char *product_path, const void *context);

struct tool {
    const char *name;
    const char *package; /* that provides it, or NULL */
    unsigned seconds;
    argument_adder *add_arguments;
    const void *context;
    const struct text *input; /* its standard input, or NULL */
    struct text *product;     /* NULL if there is none */
    struct text *log;         /* gets its standard output and error */
    int output;               /* a file that gets its standard output instead, or 0 */
    bool *cannot_run;         /* NULL, or set if the machine is at fault, and not the input */
};

/* Its context is from WORDS. The product's path takes the place of PRODUCT. */
argument_adder add_words;
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PRODUCT "{output}"

/* Unless it ran and succeeded, writes why to `cause`, with its log, and returns false. */
bool tool_run(const struct tool *tool, struct text *cause);
/* The same verdict, once the product and the log have been had in another way. */
bool tool_succeeded(const struct tool *tool, struct os_ending ending, struct text *cause);
/* Whether the errno of work on a temporary file is 0. If not, writes why to `cause`. */
bool check_temporary(int error, struct text *cause);

#endif
