/* spv2mimg: a run from the options to the exit status. */
#include "cli/os/system.h"
#include "cli/spv2mimg/comparison.h"
#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/guard.h"
#include "cli/spv2mimg/pool.h"
#include "cli/spv2mimg/sides.h"
#include "report/page/page.h"

struct run {
    const struct options *options;
    struct sides sides;
    struct output output;     /* -o, or standard output */
    struct outcome outcome;   /* of the inputs; of both sides, but for its tally */
    struct tally before;      /* the baseline, or the old side */
    enum exit_status verdict; /* of the comparison */
};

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

/* Its tally goes to `tally`. Returns false if there was no shader, or the results have holes. */
static bool convert_side(struct run *run, enum side_name side, struct tally *tally)
{
    const struct options *options = run->options;
    const struct project *project = &run->sides.of[side];
    struct outcome *outcome = &run->outcome;
    struct walk walk;
    walk_begin(&walk, project,
               side == NEW_SIDE && options_tally(options) ? &outcome->coverage : NULL);
    pool_run(&walk, &run->output, outcome);
    walk_end(&walk);
    tally_merge(tally, &outcome->tally);
    tally_sort(tally);
    sides_mark_renames(&run->sides, tally);
    if (outcome->no_memory || tally->failed)
        return complain(PROGRAM, NO_MEMORY);
    return walk.found > 0 || (side == OLD_SIDE && (options->since || options->list_count)) ||
           complain_of_nothing(project->count == 1 ? project->arguments->path : PROGRAM,
                               &walk.skipped);
}

/* A page holds the old side first. Otherwise new results can stand for unchanged old ones. */
static bool convert_sides(struct run *run, struct text *out)
{
    const struct options *options = run->options;
    struct project *old = &run->sides.of[OLD_SIDE];
    struct tally after = {0};
    bool has_old = options_have_two_sides(options), whole = true;
    bool is_old_first = has_old && options->comparison_format == COMPARISON_HTML;
    if (is_old_first) {
        whole = convert_side(run, OLD_SIDE, &run->before);
        page_end_old_side(out, &run->outcome.gathered);
        finish_text(out, &run->output);
    }
    whole = whole && convert_side(run, NEW_SIDE, &after);
    if (whole && has_old && !is_old_first) {
        old->new_tally = &after;
        whole = convert_side(run, OLD_SIDE, &run->before);
        old->new_tally = NULL;
    }
    run->outcome.tally = after;
    return whole;
}

static bool write_notes(struct run *run)
{
    struct outcome *o = &run->outcome;
    if (!sides_close(&run->sides, &o->notes) || !guard_read_files(run->options, o))
        return false;
    coverage_write_notes(&o->coverage, &run->sides.of[NEW_SIDE], &o->notes);
    if (o->notes.failed)
        return complain(PROGRAM, NO_MEMORY);
    return o->notes.size == 0 || print_note(text_string(&o->notes));
}

static bool convert_with_format(struct run *run)
{
    const struct options *options = run->options;
    const struct format *format = options->out_dir ? NULL : options->format;
    struct text out = text_for(options, &run->output);
    if (format)
        format_begin(format, &out);
    finish_text(&out, &run->output);
    bool whole = convert_sides(run, &out) && write_notes(run);
    if (whole && options->comparison_format == COMPARISON_HTML)
        run->verdict = write_comparison(options, &run->before, &run->outcome, &out);
    if (format)
        format_end(format, &out, &run->outcome.gathered);
    finish_text(&out, &run->output);
    return whole;
}

static bool write_closing_messages(const struct run *run)
{
    const struct options *options = run->options;
    const struct outcome *o = &run->outcome;
    struct text messages = {.colour = wants_colour(options, OS_STDERR)};
    if (o->failed < count_inputs(o))
        warn_of_unused_values(&messages, &options->shader, o);
    if (options->ignores_routines) {
        text_put(&messages, PROGRAM);
        report_severity(&messages, false);
        text_put(&messages, "--routines only adds to --emit json, and was ignored; --emit asm "
                            "writes routines for llvm-mc to assemble\n");
    }

    size_t failed = o->failed + o->refused;
    bool is_wanted = count_inputs(o) > 1 && (failed || os_is_terminal(OS_STDERR));
    if (options->out_dir || (is_wanted && !options_have_two_sides(options)))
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
    bool keeps_old =
        whole && run->outcome.failed && run->output.exists && !options_have_two_sides(options);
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
    const struct outcome *o = &run->outcome;
    if ((o->failed || o->refused) && !options_have_two_sides(options))
        return EXIT_TROUBLE;
    return run->verdict == EXIT_FINE && o->over_budget ? EXIT_DIFFERENT : run->verdict;
}

static enum exit_status run_with(struct options *options)
{
    struct run run = {.options = options};
    bool ready = sides_open(&run.sides, options) && guard_named_files(run.sides.of, &run.outcome) &&
                 begin_comparison(options, &run.before);
    enum exit_status status = ready ? run_steps(&run) : EXIT_TROUBLE;
    outcome_free(&run.outcome);
    tally_free(&run.before);
    sides_free(&run.sides);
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
