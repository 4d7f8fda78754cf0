/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/spv2mimg/inputs/arguments.h"
#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/load/template.h"
#include "report/compare/verdict.h"

enum { MAX_JOBS = 256 };

enum comparison_format { COMPARISON_TEXT, COMPARISON_JSON, COMPARISON_MARKDOWN, COMPARISON_HTML };

enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct options {
    struct arguments inputs;
    struct words includes, excludes;
    size_t jobs; /* 0: one for each core */

    struct targets targets;
    size_t target_capacity;
    struct shader_options shader;
    struct spv2mimg_options library;         /* without an entry, which is each input's */
    struct spv2mimg_assumption *assumptions; /* sorted by name */
    size_t assumption_capacity;
    bool has_level; /* -O was given */

    enum language language; /* LANGUAGE_UNKNOWN: by each file's name */
    struct template compiler;
    struct words compiler_options;
    unsigned compiler_timeout; /* in seconds */
    bool validate;

    const char *emit;            /* as given; it sets one of the next two */
    const struct format *format; /* NULL when only a baseline or a comparison is wanted */
    enum comparison_format comparison_format;
    bool ignores_routines; /* --routines was given, and the format has no use for it */
    size_t top;            /* rows in each ranking; 0: each ranking's default */
    const char *output, *out_dir;
    enum colour colour;

    const char *save_baseline, *baseline;
    enum fail_on fail_on;
    bool diff, has_fail_on, allow_new, has_tolerance;
    double tolerance; /* in percent */

    enum { RUN, SHOW_HELP, SHOW_VERSION, SHOW_TARGETS } action;
};

/* Complains and returns false if they are wrong. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

/* option_rules.c: how the options bear on each other. */

/* These complain and return false if the options are wrong. */
bool options_set_emit(struct options *options, const char *name);
bool options_settle(struct options *options);
bool options_compare(const struct options *options);
bool options_tally(const struct options *options);
/* Those that can change a tally. It points into the options. */
struct settings options_settings(const struct options *options);

/* The text of --help, --version or --list-targets. */
void write_information(const struct options *options, struct text *out);

#endif
