#include "cli/spv2mimg/comparison.h"

#include "cli/input/read_file.h"
#include "cli/os/system.h"
#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/output.h"
#include "report/compare/baseline.h"
#include "report/formats/comparison.h"
#include "report/page/page.h"

#include <errno.h>

/* Baselines */

enum { MAX_BASELINE_MIB = 512 };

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

/* Returns 0 or the errno. */
static int load_baseline(const char *path, struct text *file)
{
    int error = read_named(path, false, (size_t)MAX_BASELINE_MIB << 20, file);
    tidy_text(file);
    return error;
}

static bool read_baseline(struct options *options, struct tally *before)
{
    const char *path = options->baseline;
    struct text file = {0};
    int error = load_baseline(path, &file);
    if (error == EFBIG)
        complain(path, "the baseline is larger than the limit of %d MiB", MAX_BASELINE_MIB);
    else if (error || is_utf16(&file))
        complain(path, "cannot read the baseline: %s", error ? strerror(error) : IN_UTF16);
    struct text messages = {.colour = wants_colour(options, OS_STDERR)};
    struct settings settings = options_settings(options);
    bool read = !error && !is_utf16(&file) &&
                baseline_read(&file, path, &settings, !options->has_level, before, &messages);
    text_free(&file);
    options->has_old_baseline = read && before->count > 0 && before->shaders->result->is_old;
    if (read && settings.library.flags != options->library.flags) {
        options->library.flags = settings.library.flags;
        text_plain(&messages, path);
        text_format(&messages,
                    ": note: compared at -O%d, which made this baseline. To move to -O2, save it "
                    "again with --save-baseline in place of --baseline\n",
                    (int)level_of(settings.library.flags));
    }
    return print_messages(&messages) && read;
}

bool begin_comparison(struct options *options, struct tally *before)
{
    struct settings settings = options_settings(options);
    if (options->save_baseline && !settings_fit(&settings))
        return false;
    return !options->baseline || read_baseline(options, before);
}

/* A damaged baseline gives the names before the damage. */
static void write_dropped(struct text *messages, const char *path, const struct tally *saved)
{
    struct tally old = {0};
    struct text file = {0}, ignored = {0};
    load_baseline(path, &file);
    baseline_read(&file, path, NULL, false, &old, &ignored);
    size_t dropped = 0;
    const char *example = NULL;
    for (size_t i = old.count; i-- > 0;) {
        if (!tally_find(saved, old.shaders[i].name)) {
            dropped++;
            example = old.shaders[i].name;
        }
    }
    if (example) {
        text_plain(messages, path);
        text_put(messages, ": note: this save drops ");
        text_plural(messages, dropped, "shader");
        text_put(messages, " that the old baseline had: ");
        text_plain(messages, example);
        text_put(messages, dropped > 1 ? ", ...\n" : "\n");
    }
    messages->failed |= !TEXTS_FREE(&file, &ignored) || old.failed;
    tally_free(&old);
}

bool save_baseline(const struct options *options, const struct outcome *outcome)
{
    const char *path = options->save_baseline;
    if (outcome->failed)
        return complain(path, "not saved, because an input failed");
    struct settings settings = options_settings(options);
    struct text note = {0};
    struct output output;
    struct text out = {.drain = output_write, .owner = &output};
    if (output_open(&output, path) == 0)
        baseline_write(&out, &settings, &outcome->tally);
    if (output.exists)
        write_dropped(&note, path, &outcome->tally);
    finish_text(&out, &output);
    bool saved = close_output(&output, true);
    note.size = saved ? note.size : 0;
    return print_messages(&note) && saved;
}

/* Comparisons */

static bool in_github_actions(void)
{
    return strcmp(os_variable("GITHUB_ACTIONS"), "true") == 0;
}

/* To a file, or for NULL to standard output. */
static bool write_report(const struct options *options, const struct comparison *comparison,
                         enum comparison_format format, const char *path)
{
    struct output output;
    output_open(&output, path);
    struct text out = text_for(options, &output);
    if (format == COMPARISON_JSON)
        write_comparison_json(&out, comparison);
    else if (format == COMPARISON_MARKDOWN)
        write_comparison_markdown(&out, comparison, options->top);
    else
        write_comparison_text(&out, comparison, options->top, in_github_actions());
    finish_text(&out, &output);
    return close_output(&output, !(comparison->has_error && output.exists));
}

/* The text report is empty without a difference, but that verdict must not look certain. */
static bool tell_of_limits(const struct comparison *comparison)
{
    struct text messages = {0};
    if (comparison->count == 0)
        describe_limited(&messages, comparison);
    return print_messages(&messages);
}

/* Against a baseline, each was told when it happened. */
static bool tell_of_failures(const struct options *options, const struct comparison *comparison)
{
    struct text messages = {.colour = wants_colour(options, OS_STDERR)};
    if (!options->baseline)
        write_failures(&messages, comparison);
    return print_messages(&messages);
}

static bool write_reports(const struct options *options, const struct comparison *comparison,
                          struct text *page)
{
    enum comparison_format format = options->comparison_format;
    if (format == COMPARISON_TEXT)
        return write_report(options, comparison, format,
                            options->format ? NULL : options->output) &&
               tell_of_limits(comparison);
    if (page)
        page_write_comparison(page, comparison);
    else if (!write_report(options, comparison, format, options->output))
        return false;

    /* A job's log and annotations come from standard output, if the report has left it free. */
    bool in_file = options->output && strcmp(options->output, "-") != 0;
    return !in_file || !in_github_actions() ||
           write_report(options, comparison, COMPARISON_TEXT, NULL);
}

enum exit_status write_comparison(const struct options *options, const struct tally *before,
                                  const struct outcome *after, struct text *page)
{
    struct settings settings = options_settings(options);
    struct policy policy = {options->fail_on, options->allow_new, options->tolerance};
    struct comparison comparison;
    enum exit_status status = EXIT_TROUBLE;
    bool whole = compare(&comparison, &settings, policy, before, &after->tally);
    comparison.notes = &after->notes;
    if (!whole)
        complain(PROGRAM, NO_MEMORY);
    else if (tell_of_failures(options, &comparison) && write_reports(options, &comparison, page) &&
             !comparison.has_error)
        status = comparison.fails ? EXIT_DIFFERENT : EXIT_FINE;
    comparison_free(&comparison);
    return status;
}
