/* spv2mimg: a run from the options to the exit status. */
#include "cli/os/system.h"
#include "cli/spv2mimg/comparison.h"
#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/pool.h"
#include "cli/spv2mimg/text_output.h"
#include "report/page/page.h"

struct run {
    const struct options *options;
    struct output output;     /* -o, or standard output */
    struct outcome outcome;   /* of the inputs; with --diff, of both sides but for its tally */
    struct tally before;      /* the baseline, or the old side of --diff */
    enum exit_status verdict; /* of the comparison */
};

/* Outputs */

static bool is_same_file(const char *path, struct os_file_id id)
{
    struct os_status other;
    return path && os_status(path, &other) == 0 && os_same_file(other.id, id);
}

/* What has a shader's name is protected too, since it may be in a folder that is an input. */
static bool may_replace(const struct options *options, const char *path, bool is_baseline)
{
    const struct arguments *inputs = &options->inputs;
    struct os_status output;
    if (!path || os_status(path, &output) != 0 || output.kind != OS_REGULAR)
        return true;
    bool is_input = !is_baseline && is_same_file(options->baseline, output.id);
    for (size_t i = 0; i < inputs->count; i++)
        is_input |= is_same_file(inputs->items[i].path, output.id);
    for (size_t i = 0; i < inputs->lists.count; i++)
        is_input |= is_same_file(inputs->lists.items[i], output.id);
    if (is_input)
        return complain(path, "the output would replace an input");
    struct shader_name name = parse_shader_name(path);
    return (!name.language && !name.stage) || complain(path, "the output would replace a shader");
}

/* Conversion */

static size_t count_inputs(const struct outcome *o)
{
    return o->converted + o->without_operations + o->failed + o->refused;
}

static bool complain_of_nothing(const char *place, const struct skipped *skipped)
{
    struct text cause = {0};
    text_put(&cause, "no shader found");
    skipped_write(&cause, skipped);
    complain_at(place, 0, cause_of(&cause));
    text_free(&cause);
    return false;
}

/* Returns false if there was no shader, or the results have holes. */
static bool convert_inputs(struct run *run, const struct argument *inputs, size_t count)
{
    const struct options *options = run->options;
    struct walk walk;
    walk_begin(&walk, options, inputs, count, options->out_dir || options_tally(options));
    pool_run(options, &walk, &run->output, &run->outcome);
    walk_end(&walk);
    tally_sort(&run->outcome.tally);
    if (run->outcome.no_memory)
        return complain(PROGRAM, NO_MEMORY);
    return walk.found > 0 ||
           complain_of_nothing(count == 1 ? inputs->path : PROGRAM, &walk.skipped);
}

static bool convert_both_sides(struct run *run, struct text *out)
{
    const struct argument *sides = run->options->inputs.items;
    for (size_t i = 0; i < 2; i++) {
        struct os_status status;
        int error = is_standard_stream(sides[i].path) ? 0 : os_status(sides[i].path, &status);
        if (error)
            return complain(sides[i].path, "%s", strerror(error));
    }
    bool folders = os_is_folder(sides[0].path);
    if (folders != os_is_folder(sides[1].path))
        return complain(PROGRAM, "--diff compares two shaders or two folders, not one of each");

    if (!convert_inputs(run, &sides[0], 1))
        return false;
    tally_merge(&run->before, &run->outcome.tally);
    if (run->options->comparison_format == COMPARISON_HTML)
        page_end_old_side(out, &run->outcome.gathered);
    finish_text(out, &run->output);
    if (!convert_inputs(run, &sides[1], 1))
        return false;
    /* Two files are one shader, whatever they are called. */
    if (!folders)
        tally_rename_file(&run->before, &run->outcome.tally);
    return !run->before.failed || complain(PROGRAM, NO_MEMORY);
}

static bool convert_with_format(struct run *run)
{
    const struct options *options = run->options;
    const struct format *format = options->out_dir ? NULL : options->format;
    struct text out = text_for(options, &run->output);
    if (format)
        format_begin(format, &out);
    finish_text(&out, &run->output);
    bool whole = options->diff ? convert_both_sides(run, &out)
                               : convert_inputs(run, options->inputs.items, options->inputs.count);
    if (whole && options->comparison_format == COMPARISON_HTML)
        run->verdict = write_comparison(options, &run->before, &run->outcome, &out);
    if (format)
        format_end(format, &out, &run->outcome.gathered);
    finish_text(&out, &run->output);
    return whole;
}

static void begin_warning(struct text *messages)
{
    text_put(messages, PROGRAM);
    report_severity(messages, false);
}

static void warn_of_unused_values(struct text *messages, const struct spv2mimg_options *given,
                                  const struct outcome *o)
{
    for (size_t i = 0; i < given->spec_count; i++) {
        if (o->specs_used && o->specs_used[i])
            continue;
        begin_warning(messages);
        text_format(messages, "--spec %u: no input has a specialization constant with this id\n",
                    given->specs[i].id);
    }
    for (size_t i = 0; i < given->assumption_count; i++) {
        if (o->assumptions_used && o->assumptions_used[i])
            continue;
        begin_warning(messages);
        text_put(messages, "--assume ");
        text_plain(messages, given->assumptions[i].name);
        text_put(messages, ": no input has a uniform or push-constant member with this name\n");
    }
}

static bool write_closing_messages(const struct run *run)
{
    const struct options *options = run->options;
    const struct outcome *o = &run->outcome;
    struct text messages = {.colour = wants_colour(options, OS_STDERR)};
    if (o->failed < count_inputs(o))
        warn_of_unused_values(&messages, &options->library, o);
    if (options->ignores_routines) {
        begin_warning(&messages);
        text_put(&messages, "--routines only adds to --emit json, and was ignored; --emit asm "
                            "writes routines for llvm-mc to assemble\n");
    }

    size_t failed = o->failed + o->refused;
    if (options->out_dir || (count_inputs(o) > 1 && (failed || os_is_terminal(OS_STDERR))))
        text_format(&messages,
                    PROGRAM ": %zu converted, %zu without image operations, %zu failed\n",
                    o->converted, o->without_operations, failed);
    return print_messages(&messages);
}

/* The run */

static bool convert_all(struct run *run)
{
    const struct options *options = run->options;
    bool whole = output_open(&run->output, options->format ? options->output : NULL) == 0 &&
                 convert_with_format(run);
    bool keeps_old = whole && run->outcome.failed && run->output.exists;
    if (!close_output(&run->output, whole && !keeps_old))
        return false;
    if (keeps_old)
        complain(options->output, "not replaced, because an input failed");
    return whole && write_closing_messages(run);
}

static enum exit_status run_steps(struct run *run)
{
    const struct options *options = run->options;
    if (!convert_all(run))
        return EXIT_TROUBLE;
    if (options_compare(options) && options->comparison_format != COMPARISON_HTML)
        run->verdict = write_comparison(options, &run->before, &run->outcome, NULL);
    if (options->save_baseline &&
        (run->verdict == EXIT_TROUBLE || !save_baseline(options, &run->outcome)))
        return EXIT_TROUBLE;
    return run->outcome.failed || run->outcome.refused ? EXIT_TROUBLE : run->verdict;
}

static enum exit_status run_with(struct options *options)
{
    struct run run = {.options = options};
    bool ready = may_replace(options, options->output, false) &&
                 may_replace(options, options->save_baseline, true) &&
                 begin_comparison(options, &run.before);
    enum exit_status status = ready ? run_steps(&run) : EXIT_TROUBLE;
    outcome_free(&run.outcome);
    tally_free(&run.before);
    return status;
}

static enum exit_status show_information(const struct options *options)
{
    struct output output;
    output_open(&output, NULL);
    struct text out = text_for(options, &output);
    write_information(options, &out);
    finish_text(&out, &output);
    return close_output(&output, true) ? EXIT_FINE : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    int error = os_start(&argc, &argv);
    if (error) {
        complain(PROGRAM, "cannot start: %s", strerror(error));
        return EXIT_TROUBLE;
    }
    struct options options;
    enum exit_status status = EXIT_TROUBLE;
    if (options_parse(&options, argc, argv))
        status = options.action == RUN ? run_with(&options) : show_information(&options);
    options_free(&options);
    return (int)status;
}
