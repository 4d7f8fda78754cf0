/* What the user can ask of the analysis. */
#ifndef ANALYSIS_OPTIONS_H
#define ANALYSIS_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum level {
    LEVEL_LITERAL,  /* -O0: rules nothing out */
    LEVEL_SUMMARY,  /* -O1: one answer for all the callers and iterations of an operation */
    LEVEL_EXPANDED, /* -O2: one for each */
};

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
    enum level level;
    const char *entry; /* NULL: every entry point */
    struct spec_choice *specs;
    size_t spec_count;
    struct assumption *assumptions;
    size_t assumption_count;
};

#endif
