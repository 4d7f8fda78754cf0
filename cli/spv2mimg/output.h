/* An output that replaces its file in one step, or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/os/temporary.h"
#include "cli/spv2mimg/options.h"

struct output {
    const char *path; /* NULL: standard output */
    int fd;
    int error;   /* the first errno; later writes are dropped */
    bool exists; /* a file with content would be replaced */
    struct os_output file;
};

/* NULL or "-" is standard output. Returns 0 or the errno. Close the output either way. */
int output_open(struct output *output, const char *path);
/* The same, which also creates the folders that lead to the file. */
int output_open_with_folders(struct output *output, char *path);
/* A drain for struct text, whose owner is the output. */
void output_write(void *owner, const char *bytes, size_t size);
/* Puts the file in place if `keep` and all was written. Returns 0 or the errno. */
int output_close(struct output *output, bool keep);
/* The same, which complains and returns false after an error. */
bool close_output(struct output *output, bool keep);

/* A buffer that drains into the open output, in colour if that suits it. */
struct text text_for(const struct options *options, struct output *output);
/* Drains and frees the buffer. What it lost becomes the output's error. */
void finish_text(struct text *text, struct output *output);

#endif
