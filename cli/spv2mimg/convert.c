#include "cli/spv2mimg/convert.h"

#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/output.h"

#include <errno.h>
#include <stdlib.h>

/* Returns false without memory. */
static bool unite(bool **all, const bool *used, size_t count)
{
    if (!used || count == 0)
        return true;
    if (!*all)
        *all = calloc(count, sizeof **all);
    for (size_t i = 0; *all && i < count; i++)
        (*all)[i] |= used[i];
    return *all;
}

static void note_used(struct outcome *outcome, const struct spv2mimg_options *library,
                      const bool *specs, const bool *assumptions)
{
    outcome->no_memory |=
        !unite(&outcome->specs_used, specs, library->spec_count) ||
        !unite(&outcome->assumptions_used, assumptions, library->assumption_count);
}

/* Those of the command line get their warning at the end, since any input may have them. */
static void warn_of_own_specs(const struct converter *c, const struct report *report,
                              const bool *used)
{
    const struct translator *translator = &c->translator;
    for (size_t i = c->options->shader.spec_count; i < translator->spec_count; i++) {
        if (used[i])
            continue;
        text_plain(report->messages, report->path);
        report_severity(report->messages, false);
        text_format(report->messages, "--spec %u: it has no specialization constant with this id\n",
                    translator->specs[i].id);
    }
}

static void read_module(struct converter *c, const struct input *input, struct report *report)
{
    struct loader *loader = &c->loader;
    bool loaded = load(loader, input, &report->origin);
    translator_prepare(&c->translator, c->options, &input->argument->own, loader->entry);
    report->translator = c->translator.library;
    if (!loaded || !report->translator) {
        report_fail(report, loaded ? NO_MEMORY : cause_of(&loader->cause));
        return;
    }
    const struct text *bytes = loader->module;
    const struct spv2mimg_module *module = report_read(report, bytes->bytes, bytes->size);
    note_used(&c->outcome, &c->options->library, module->specs_used, module->assumptions_used);
    if (!report->failed)
        warn_of_own_specs(c, report, module->specs_used);
    if (c->options->validate && !report->failed && !validate(loader))
        report_fail(report, cause_of(&loader->cause));
}

/* Returns 0 or the errno. */
static int write_file(struct converter *c, struct report *report, size_t target)
{
    const struct format *format = c->options->format;
    struct output output;
    struct text *out = &c->file_text;
    if (output_open_with_folders(&output, c->file_path.bytes) == 0) {
        *out = (struct text){out->bytes, 0, out->capacity, .drain = output_write, .owner = &output};
        format_begin(format, out);
        format_write(format, out, report, target, true);
        format_end(format, out, report->gathered);
        text_flush(out);
        gathered_free(report->gathered);
        out->owner = NULL;
        if (out->failed)
            output.error = ENOMEM;
    }
    return output_close(&output, !(report->failed && output.exists));
}

/* Returns whether all were written. */
static bool write_files(struct converter *c, const struct input *input, struct report *report)
{
    const struct format *format = c->options->format;
    const char *folder = c->options->out_dir;
    struct text *path = &c->file_path;
    if (report->failed && report->operation_count == 0)
        return true;

    for (size_t target = 0; target < (format->one_target ? report->targets.count : 1); target++) {
        path->size = 0;
        text_format(path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
        write_as_file_name(path, input->name);
        if (format->one_target)
            text_format(path, ".%s", report->targets.items[target]->name);
        text_format(path, ".%s", format->suffix);

        int error = path->failed ? ENOMEM : write_file(c, report, target);
        if (error) {
            text_plain(report->messages, path->failed ? input->path : text_string(path));
            report_severity(report->messages, true);
            text_format(report->messages, "cannot write: %s\n", strerror(error));
            return false;
        }
    }
    return true;
}

static size_t *count_for(struct outcome *outcome, const struct report *report, bool written)
{
    if (report->failed || !written)
        return &outcome->failed;
    if (report->refused)
        return &outcome->refused;
    return report->operation_count ? &outcome->converted : &outcome->without_operations;
}

void convert(struct converter *converter, const struct input *input, struct text *out,
             struct text *messages)
{
    const struct options *options = converter->options;
    struct outcome *outcome = &converter->outcome;
    const struct shader_options *own = &input->argument->own, *common = &options->shader;
    struct report report = {
        .targets = options->targets,
        .path = input->path,
        .permutation = input->permutation[0] ? input->permutation : NULL,
        .ordinal = input->ordinal,
        .messages = messages,
        .gathered = &outcome->gathered,
        .routines = options->library.flags & SPV2MIMG_ROUTINES,
        .expanded = options->library.flags & SPV2MIMG_EXPAND,
        .top = options->top,
        .name = options_compare(options) ? input->name : NULL,
        .has_two_sides = options->diff,
        .weight = own->weight > 0 ? own->weight : common->weight,
        .has_budget = own->has_budget || common->has_budget,
        .budget = own->has_budget ? own->budget : common->budget,
        .records_refusals = options_tally(options) || options->format->records_refusals,
    };
    read_module(converter, input, &report);

    bool written = true;
    if (options_tally(options))
        tally_add_report(&outcome->tally, &report, input->name);
    if (options->out_dir)
        written = write_files(converter, input, &report);
    else if (options->format)
        format_write(options->format, out, &report, 0, input->ordinal == 0);
    report_finish(&report);
    ++*count_for(outcome, &report, written);
    loader_trim(&converter->loader);
}

void converter_free(struct converter *converter)
{
    translator_free(&converter->translator);
    loader_free(&converter->loader);
    text_free(&converter->file_path);
    text_free(&converter->file_text);
}

void outcome_merge(struct outcome *into, struct outcome *from, const struct options *options)
{
    into->converted += from->converted;
    into->without_operations += from->without_operations;
    into->failed += from->failed;
    into->refused += from->refused;
    note_used(into, &options->library, from->specs_used, from->assumptions_used);
    into->no_memory |= !gathered_merge(&into->gathered, &from->gathered);
    tally_merge(&into->tally, &from->tally);
    into->no_memory |= from->no_memory || into->tally.failed;
    outcome_free(from);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->specs_used);
    free(outcome->assumptions_used);
    gathered_free(&outcome->gathered);
    tally_free(&outcome->tally);
    *outcome = (struct outcome){0};
}
