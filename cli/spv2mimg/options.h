/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/spv2mimg/inputs/shader_options.h"
#include "cli/spv2mimg/load/template.h"
#include "report/compare/verdict.h"

#define DEFAULT_LIST "spv2mimg.inputs"

enum { MAX_JOBS = 256 };

enum comparison_format { COMPARISON_TEXT, COMPARISON_JSON, COMPARISON_MARKDOWN, COMPARISON_HTML };

enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct given_input {
    const char *path; /* "-" is standard input */
    bool is_list;     /* it follows --inputs */
};

struct options {
    struct given_input *inputs;
    size_t input_count, input_capacity, list_count;
    struct words includes, excludes;
    size_t jobs; /* 0: one for each core */

    struct targets targets;
    size_t target_capacity;
    struct shader_options shader;
    struct spv2mimg_options library; /* without an entry, which is each input's */
    bool has_level;                  /* -O was given */

    struct template compiler;
    struct words compiler_options;
    uint32_t compiler_timeout; /* in seconds */
    bool validate;

    const char *emit;            /* as given; it sets one of the next two */
    const struct format *format; /* NULL when only a baseline or a comparison is wanted */
    enum comparison_format comparison_format;
    bool ignores_routines; /* --routines was given, and the format has no use for it */
    size_t top;            /* rows in each ranking; 0: each ranking's default */
    const char *output, *out_dir;
    enum colour colour;

    const char *save_baseline, *baseline, *since;
    enum fail_on fail_on;
    bool has_old_baseline; /* from before modules were checked against their sources */
    bool diff, has_fail_on, allow_new, has_tolerance;
    double tolerance; /* in percent */

    enum { RUN, SHOW_HELP, SHOW_VERSION, SHOW_TARGETS } action;
};

/* Complains and returns false if they are wrong. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv);
/* The value of -t. On failure, writes why to `cause`. */
bool options_add_targets(struct options *options, const char *list, struct text *cause);
void options_free(struct options *options);

/* option_rules.c: how the options bear on each other. */

/* These complain and return false if the options are wrong. */
bool options_settle(struct options *options);
/* Comes after the lists, which may have added to the targets that the command line gave. */
bool options_settle_targets(struct options *options, bool from_list);

bool options_have_two_sides(const struct options *options);
bool options_compare(const struct options *options);
bool options_tally(const struct options *options);
/* Those that can change a tally. It points into the options. */
struct settings options_settings(const struct options *options);

/* The text of --help, --version or --list-targets. */
void write_information(const struct options *options, struct text *out);

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

#endif
