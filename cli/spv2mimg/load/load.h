/* From an input to a module's bytes: reading, compiling and validating. */
#ifndef CLI_LOAD_LOAD_H
#define CLI_LOAD_LOAD_H

#include "cli/spv2mimg/inputs/walk.h"
#include "cli/spv2mimg/load/server.h"
#include "cli/spv2mimg/load/sources.h"
#include "report/origin.h"

/* Start from {project}, and use it again for each input. */
struct loader {
    const struct project *project;
    const struct shader_options *chosen; /* the input's */
    struct text file;                    /* unless it is text, */
    struct sources sources;              /* which is here */
    struct text compiled, log;
    struct text cause;   /* why the last call failed */
    struct text *module; /* one of the above */
    const char *entry;   /* the entry point to take from the module; NULL: all */
    bool lacks_tool;     /* the input failed for want of a program, or of room to run it */
    struct server server;
};

/* Reads the file, and the headers of a text. */
bool load_files(struct loader *loader, const struct input *input,
                const struct shader_options *chosen);
/* Then makes the module. For one made from text, this also fills in the origin. */
bool load_module(struct loader *loader, const struct input *input, struct origin *origin);
/* The input's own bytes, once they are read; tidy, if they are text. */
struct text *loaded_file(struct loader *loader);
/* With --since, as far as the files read can tell. What another compiler includes, they cannot. */
bool is_unchanged(const struct loader *loader, const struct input *input);
/* Runs spirv-val on the loaded module. */
bool validate(struct loader *loader);
/* Gives back the memory of a large input. */
void loader_trim(struct loader *loader);
void loader_free(struct loader *loader);

#endif
