/*
 * --weight, --budget and --assume are no part of a shader's name. So where a line with one of them
 * names a shader that a glob, a folder or another line gives too, it is that line's alone.
 */
#ifndef CLI_INPUTS_OVERRIDES_H
#define CLI_INPUTS_OVERRIDES_H

#include "cli/spv2mimg/inputs/project.h"

/* Start from {0}. */
struct overrides {
    struct override *items;
    size_t count, capacity;
    struct words blocks;
    struct text key;
    bool failed; /* memory ran out */
};

void overrides_collect(struct overrides *overrides, const struct project *project);

enum claim {
    CLAIMED,    /* the shader is this argument's */
    OVERRIDDEN, /* it is another's */
    DISPUTED,   /* two lines name it outright, each with such an option */
};

enum claim overrides_judge(struct overrides *overrides, const struct argument *argument,
                           const char *path, const char *permutation);
void overrides_free(struct overrides *overrides);

#endif
