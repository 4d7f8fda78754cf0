/* From an input to a module's bytes: reading, compiling and validating. */
#ifndef CLI_LOAD_H
#define CLI_LOAD_H

#include "cli/spv2mimg/walk.h"

/* Start from {0}, and use it again for each input. */
struct loader {
    struct text file, compiled, log;
    struct text cause;   /* why the last call failed */
    struct text *module; /* one of the above */
};

/* For a module made from text, this also fills in the origin. */
bool load(struct loader *loader, const struct options *options, const struct input *input,
          struct origin *origin);
/* Runs spirv-val on the loaded module. */
bool validate(struct loader *loader);
const char *loader_cause(struct loader *loader);
/* Gives back the memory of a large input. */
void loader_trim(struct loader *loader);
void loader_free(struct loader *loader);

#endif
