#include "cli/spv2mimg/comparison.h"

#include "cli/os/system.h"
#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/text_output.h"
#include "report/compare/baseline.h"
#include "report/compare/compare.h"

#include <errno.h>
#include <stdlib.h>

/* Baselines */

static bool settings_fit(const struct settings *settings)
{
    struct text line = {0};
    text_put(&line, "options -O2");
    settings_write_options(&line, settings);
    size_t size = line.size;
    text_free(&line);
    if (line.failed)
        return complain(PROGRAM, NO_MEMORY);
    return size <= BASELINE_MAX_LINE ||
           complain(PROGRAM, "the options are too long for a baseline's line of %d bytes",
                    BASELINE_MAX_LINE);
}

static bool read_baseline(struct options *options, struct tally *before)
{
    const char *path = options->baseline;
    FILE *file = strcmp(path, "-") == 0 ? stdin : os_open_stream(path);
    if (!file)
        return complain(path, "cannot read the baseline: %s", strerror(errno));
    struct text messages = {.colour = wants_colour(options, OS_STDERR)};
    struct settings settings = options_settings(options);
    bool read = baseline_read(file, path, &settings, !options->has_level, before, &messages);
    fclose(file);
    options->library.flags = settings.library.flags;
    return print_messages(&messages) && read;
}

bool begin_comparison(struct options *options, struct tally *before)
{
    struct settings settings = options_settings(options);
    if (options->save_baseline && !settings_fit(&settings))
        return false;
    return !options->baseline || read_baseline(options, before);
}

bool save_baseline(const struct options *options, const struct outcome *outcome)
{
    const char *path = options->save_baseline;
    if (outcome->failed)
        return complain(path, "not saved, because an input failed");
    struct settings settings = options_settings(options);
    struct output output;
    struct text out = {.drain = output_write, .owner = &output};
    if (output_open(&output, path) == 0)
        baseline_write(&out, &settings, &outcome->tally);
    finish_text(&out, &output);
    return close_output(&output, true);
}

/* Comparisons */

enum exit_status write_comparison(const struct options *options, const struct tally *before,
                                  const struct outcome *after, struct text *page)
{
    (void)page;
    struct comparison comparison = {
        .targets = options->targets,
        .annotate = strcmp(os_variable("GITHUB_ACTIONS"), "true") == 0,
        .worse_only = options->worse_only,
    };
    struct output output;
    output_open(&output, options->format ? NULL : options->output);
    struct text out = text_for(options, &output);
    bool fails = compare(&comparison, &out, before, &after->tally);
    finish_text(&out, &output);
    if (!close_output(&output, !(after->failed && output.exists)))
        return EXIT_TROUBLE;
    return fails ? EXIT_DIFFERENT : EXIT_FINE;
}
