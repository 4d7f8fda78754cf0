/* Reads a module and runs every pass over it. facts.h gives the results. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include <stdbool.h>

#include "spirv/problem.h"
#include "support/arena.h"

/* The value that the user gives a specialization constant. The analysis sets `used`. */
struct spec_choice {
    uint32_t id;
    const char *text;
    bool used;
};

/* Likewise, a member of a uniform or push-constant block. */
struct assumption {
    const char *name, *text;
    bool used;
};

struct analysis_options {
    const char *entry; /* NULL: every entry point */
    struct spec_choice *specs;
    size_t spec_count;
    struct assumption *assumptions;
    size_t assumption_count;
};

struct analysis;

struct analysis_result {
    struct analysis *analysis; /* NULL if nothing can be translated */
    struct problem problem;    /* there may be one either way */
    uint32_t operation_count, site_count;
    bool limited; /* some operation's facts have a limit */
    uint32_t workgroup_size[3];
};

/* Resets both arenas, and keeps its results in the first. The bytes and options must outlive it. */
struct analysis_result analyse(struct arena *arena, struct arena *scratch, const void *bytes,
                               size_t size, const struct analysis_options *options);

/* The lines of a source file that the module holds, in `arena`. NULL past the last. */
const char **analysis_source(struct analysis *analysis, size_t index, struct arena *arena,
                             const char **name, uint32_t *count);

/* To be called after an allocation has failed, since a source file may be half split. */
void analysis_recover(struct analysis *analysis);

#endif
