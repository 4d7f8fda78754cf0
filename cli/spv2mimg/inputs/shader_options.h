/* The options that can differ from one shader to the next. */
#ifndef CLI_INPUTS_SHADER_OPTIONS_H
#define CLI_INPUTS_SHADER_OPTIONS_H

#include "cli/spv2mimg/option_table.h"
#include "cli/spv2mimg/words.h"

#include <spv2mimg.h>

/* Start from {0}. The strings belong to someone else. */
struct shader_options {
    struct words defines, include_folders, entries;
    const char *stage, *language; /* for sources whose name does not say, or NULL */
    struct spv2mimg_spec *specs;  /* sorted by id */
    size_t spec_count, spec_capacity;
    struct spv2mimg_assumption *assumptions; /* sorted by name */
    size_t assumption_count, assumption_capacity;
    bool relaxed_precision, has_budget;
    uint32_t budget;
    double weight; /* 0: not given */
};

/* Checks a value, and prepares it in place for the next function. On failure, writes why. */
bool shader_option_parse(enum option_id option, char *value, struct text *cause);
/* The last value for an id or a name holds. These return false without memory. */
bool shader_options_set(struct shader_options *options, enum option_id option, const char *value);
/* The same for a macro too. */
bool shader_options_define(struct shader_options *options, const char *define);
/* Sets all that `from` gives, but for its lists of entries and of folders. */
bool shader_options_override(struct shader_options *options, const struct shader_options *from);
/* Keeps the memory. */
void shader_options_clear(struct shader_options *options);
void shader_options_free(struct shader_options *options);

/* Whether two values of -D or of --spec set the same thing. */
bool have_same_key(const char *a, const char *b);
/* Writes those that are part of a shader's name, as options. */
void shader_options_write(struct text *out, const struct shader_options *options);
/* `library`, with what the options add. It has no entry. */
struct spv2mimg_options library_options(struct spv2mimg_options library,
                                        const struct shader_options *options);

static inline const char *only_entry(const struct shader_options *options)
{
    return options->entries.count ? options->entries.items[0] : NULL;
}

#endif
