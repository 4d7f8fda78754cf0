/* The options that a line of --inputs gives to one shader, and the command line to all. */
#ifndef CLI_INPUTS_SHADER_OPTIONS_H
#define CLI_INPUTS_SHADER_OPTIONS_H

#include "cli/spv2mimg/words.h"
#include "report/text.h"

#include <spv2mimg.h>

/* As getopt gives them; --spec has no letter. */
enum shader_option {
    OPTION_DEFINE = 'D',
    OPTION_INCLUDE_FOLDER = 'I',
    OPTION_ENTRY = 'e',
    OPTION_STAGE = 'S',
    OPTION_WEIGHT = 256,
    OPTION_BUDGET,
    OPTION_SPEC,
};

/* Start from {0}. The strings belong to someone else. */
struct shader_options {
    struct words defines, include_folders, entries;
    const char *stage;
    struct spv2mimg_spec *specs; /* sorted by id */
    size_t spec_count, spec_capacity;
    double weight; /* 0: not given */
    bool has_budget;
    uint32_t budget;
};

/* On failure, writes why to `cause`. */
bool shader_options_set(struct shader_options *options, enum shader_option option,
                        const char *value, struct text *cause);
/* The index of the first NAME[=VALUE] with the same name as `define`, or else the count. */
size_t find_macro(const struct words *defines, const char *define);
/* Writes them back as options, with `entry`, which may be NULL, for the entries. */
void shader_options_write(struct text *out, const struct shader_options *options,
                          const char *entry);
void shader_options_free(struct shader_options *options);

#endif
