/* What the user can ask of the analysis. */
#ifndef ANALYSIS_OPTIONS_H
#define ANALYSIS_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#endif
