/* From the options of a list's line and of the command line to those of each permutation. */
#ifndef CLI_INPUTS_PERMUTATIONS_H
#define CLI_INPUTS_PERMUTATIONS_H

#include "cli/spv2mimg/inputs/shader_options.h"

enum { MAX_PERMUTATIONS = 1000000 };

enum line_kind {
    TOP_LINE,    /* without a shader, and above them all */
    SHARED_LINE, /* without a shader */
    SHADER_LINE,
};

/* An option in a list. A line is its last option, or NULL; shared ones end the chain. */
struct list_option {
    struct list_option *earlier;
    enum option_id option;
    enum line_kind kind;
    const char *text;     /* the value as written */
    struct words values;  /* an axis has several; all of a line's -e are one axis */
    const char *folder;   /* of -I: where it was found */
    size_t shaders_above; /* lines; neighbouring options have the same number */
};

/* How many a line stands for; past the limit, some number above it. */
size_t count_permutations(const struct list_option *line, const struct shader_options *common);

/*
 * Replaces `chosen` with the options of the index-th. The command line's, `common`, override the
 * top lines' and give way to the rest. Returns false without memory.
 */
bool choose_permutation(const struct list_option *line, const struct shader_options *common,
                        size_t index, struct shader_options *chosen);
/*
 * Writes what sets it apart from the file's other permutations. Top lines hold for them all, so
 * only their axes count.
 */
void name_permutation(struct text *out, const struct list_option *line,
                      const struct shader_options *common, size_t index,
                      struct shader_options *scratch);

/* Whether the line, with those that it shares, has such an option. */
bool line_has(const struct list_option *line, enum option_id option);

#endif
