/* From an input to a module's bytes: reading, compiling and validating. */
#ifndef CLI_LOAD_LOAD_H
#define CLI_LOAD_LOAD_H

#include "cli/spv2mimg/inputs/walk.h"
#include "cli/spv2mimg/load/server.h"
#include "report/origin.h"

/* Start from {options}, and use it again for each input. */
struct loader {
    const struct options *options;
    struct text file, compiled, log;
    struct text cause;   /* why the last call failed */
    struct text *module; /* one of the above */
    const char *entry;   /* the entry point to take from the module; NULL: all */
    struct server server;
};

/* For a module made from text, this also fills in the origin. */
bool load(struct loader *loader, const struct input *input, struct origin *origin);
/* Runs spirv-val on the loaded module. */
bool validate(struct loader *loader);
/* Gives back the memory of a large input. */
void loader_trim(struct loader *loader);
void loader_free(struct loader *loader);

#endif
