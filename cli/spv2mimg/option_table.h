/*
 * Every option, declared once. The two parsers and --help read this table. The completions read
 * --help, and scripts/generate-option-docs copies it into the manual.
 */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "report/text.h"

/* In the order of --help. */
enum option_id {
    OPTION_TARGET,
    OPTION_LEVEL,
    OPTION_SPEC,
    OPTION_ASSUME,
    OPTION_ENTRY,
    OPTION_RELAXED_PRECISION,
    OPTION_WEIGHT,
    OPTION_BUDGET,

    OPTION_EMIT,
    OPTION_TOP,
    OPTION_ROUTINES,
    OPTION_OUTPUT,
    OPTION_OUT_DIR,
    OPTION_COLOR,
    OPTION_JOBS,

    OPTION_INPUTS,
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_LANG,
    OPTION_STAGE,
    OPTION_INCLUDE_FOLDER,
    OPTION_DEFINE,
    OPTION_COMPILER_OPTION,
    OPTION_COMPILER,
    OPTION_COMPILER_TIMEOUT,
    OPTION_VALIDATE,

    OPTION_SINCE,
    OPTION_DIFF,
    OPTION_SAVE_BASELINE,
    OPTION_BASELINE,
    OPTION_FAIL_ON,
    OPTION_ALLOW_NEW,
    OPTION_TOLERANCE,

    OPTION_LIST_TARGETS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

/* A list comes from a checkout that may not be trusted, so it names no program and no output. */
enum list_use { NOT_IN_LISTS, ON_SHARED_LINES, ON_ANY_LINE };

struct option_row {
    const char *letter, *name; /* "-t" and "--target"; one may be NULL */
    const char *value;         /* "FILE", or the choices: "glsl|hlsl". NULL if it takes none. */
    const char *help;
    enum list_use list_use;
    const char *heading; /* of the group that it starts */
};

extern const struct option_row option_table[OPTION_COUNT];

/* As messages spell it. */
static inline const char *option_name(enum option_id option)
{
    return option_table[option].name ? option_table[option].name : option_table[option].letter;
}

/* The value's index among the option's choices. Otherwise -1, with the cause. */
int option_choice(enum option_id option, const char *value, struct text *cause);

#endif
