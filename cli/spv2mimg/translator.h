/* A translator for each input's options, made anew only when they change. */
#ifndef CLI_TRANSLATOR_H
#define CLI_TRANSLATOR_H

#include "cli/spv2mimg/options.h"

/* Start from {0}. */
struct translator {
    struct spv2mimg *library;
    const char *entry;
    const struct spv2mimg_spec *own_specs;
    /* The command line's, in their places, and then those that only a line of --inputs sets. */
    struct spv2mimg_spec *specs;
    size_t spec_count;
};

/* Sets translator->library, to NULL without memory. */
void translator_prepare(struct translator *translator, const struct options *options,
                        const struct shader_options *own, const char *entry);
void translator_free(struct translator *translator);

#endif
