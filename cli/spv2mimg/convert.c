#include "cli/spv2mimg/convert.h"

#include "cli/spv2mimg/guard.h"
#include "cli/spv2mimg/load/stale.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>
#include <stdlib.h>

/* Values that the module has no use for */

/* An --assume if it has a name, and else a --spec. */
struct value {
    uint32_t id;
    const char *name;
};

static size_t count_values(const struct shader_options *given)
{
    return given->spec_count + given->assumption_count;
}

static struct value value_at(const struct shader_options *given, size_t index)
{
    return index < given->spec_count
               ? (struct value){.id = given->specs[index].id}
               : (struct value){.name = given->assumptions[index - given->spec_count].name};
}

static void mark_used(struct outcome *outcome, const struct shader_options *given, size_t index)
{
    if (!outcome->values_used)
        outcome->values_used = calloc(count_values(given), sizeof(bool));
    if (outcome->values_used)
        outcome->values_used[index] = true;
    outcome->no_memory |= !outcome->values_used;
}

static bool uses(const struct shader_options *chosen, const struct spv2mimg_module *module,
                 struct value value)
{
    for (size_t i = 0; !value.name && module->specs_used && i < chosen->spec_count; i++)
        if (chosen->specs[i].id == value.id)
            return module->specs_used[i];
    for (size_t i = 0; value.name && module->assumptions_used && i < chosen->assumption_count; i++)
        if (strcmp(chosen->assumptions[i].name, value.name) == 0)
            return module->assumptions_used[i];
    return false;
}

static void warn_of_unused(struct text *out, const char *place, const char *subject,
                           struct value value)
{
    text_plain(out, place);
    report_severity(out, false);
    if (value.name) {
        text_put(out, "--assume ");
        text_plain(out, value.name);
        text_format(out, ": %s uniform or push-constant member with this name\n", subject);
    } else {
        text_format(out, "--spec %u: %s specialization constant with this id\n", value.id, subject);
    }
}

void warn_of_unused_values(struct text *out, const struct shader_options *given,
                           const struct outcome *outcome)
{
    for (size_t i = 0; i < count_values(given); i++)
        if (!outcome->values_used || !outcome->values_used[i])
            warn_of_unused(out, PROGRAM, "no input has a", value_at(given, i));
}

/* Any input may have those of the command line. Only a line that names one file must fit it. */
static void check_values(struct converter *c, const struct input *input,
                         const struct report *report, const struct spv2mimg_module *module)
{
    const struct shader_options *given = &c->project->common;
    for (size_t i = 0; i < count_values(given); i++)
        if (uses(&c->chosen, module, value_at(given, i)))
            mark_used(&c->outcome, given, i);
    const struct argument *argument = input->argument;
    if (report->failed || input->member || argument->is_match ||
        strcmp(argument->path, input->path) != 0)
        return;
    for (const struct list_option *o = argument->line; o && o->kind == SHADER_LINE;
         o = o->earlier) {
        struct value value = {.name = o->option == OPTION_ASSUME ? o->text : NULL};
        bool is_spec = o->option == OPTION_SPEC && read_decimal(o->text, '=', &value.id);
        if ((is_spec || value.name) && !uses(&c->chosen, module, value))
            warn_of_unused(report->messages, report->path, "it has no", value);
    }
}

/* Reading */

static void record_reads(struct converter *c, const struct loader *loader, const char *path)
{
    if (!c->records_reads)
        return;
    if (loader->sources.count == 0)
        coverage_add_path(&c->outcome.coverage, path);
    for (size_t i = 0; i < loader->sources.count; i++)
        coverage_add_read(&c->outcome.coverage, loader->sources.files[i].id);
}

static uint64_t hash_file(uint64_t hash, struct loader *loader)
{
    const struct text *file = loaded_file(loader);
    for (size_t i = 0; i < file->size; i++)
        hash = hash_number(hash, (uint8_t)file->bytes[i]);
    return hash;
}

/* The check costs a compilation, so it is made only where a verdict or a -D depends on it. */
static bool is_stale(struct converter *c, const struct input *input, struct report *report)
{
    if (!input->source[0] || past_of(c->project) ||
        !(options_tally(c->project->options) || c->chosen.has_budget || c->chosen.defines.count))
        return false;
    enum freshness freshness = check_freshness(&c->checker, &c->loader, input);
    record_reads(c, &c->checker, input->source);
    if (freshness == STALE)
        report->file_hash = hash_file(HASH_START, &c->checker);
    if (c->project->side == NEW_SIDE && (freshness == UNCERTAIN || freshness == UNCHECKED))
        coverage_add(&c->outcome.coverage,
                     freshness == UNCERTAIN ? UNCERTAIN_MODULE : UNCHECKED_MODULE, input->path,
                     NULL);
    return freshness == STALE;
}

/* Returns why it failed, unless the report knows. */
static const char *read_module(struct converter *c, const struct input *input,
                               struct report *report)
{
    const struct options *options = c->project->options;
    struct loader *loader = &c->loader;
    if (!load_module(loader, input, &report->origin))
        return cause_of(&loader->cause);
    if (is_stale(c, input, report))
        return cause_of(&c->checker.cause);
    struct spv2mimg_options library = library_options(options->library, &c->chosen);
    library.entry = loader->entry;
    const struct spv2mimg_module *module =
        translators_read(&c->translators, report, &library, loader->module, input->argument->line);
    if (!module)
        return NO_MEMORY;
    check_values(c, input, report, module);
    if (options->validate && !report->failed && !validate(loader))
        return cause_of(&loader->cause);
    if (options_tally(options) && c->project->side == NEW_SIDE && !report->failed &&
        loader->sources.count > 0 && has_texture_call(text_string(loaded_file(loader))))
        coverage_add(&c->outcome.coverage, report->operation_count ? HAS_OPERATIONS : SWITCHED_OFF,
                     input->path, NULL);
    return NULL;
}

/* The old side need not be compiled again where none of its files has changed. */
static bool takes_new_result(struct converter *c, const struct input *input)
{
    const struct project *project = c->project;
    if (!project->new_tally || !is_unchanged(&c->loader, input))
        return false;
    const struct shader *shader = tally_find(project->new_tally, input->name);
    if (!shader || (shader->error && input->source[0])) /* it may have gone stale */
        return false;
    tally_copy_shader(&c->outcome.tally, shader);
    return true;
}

static bool is_fine(struct report *report)
{
    for (size_t target = 0; target < report->targets.count; target++)
        for (size_t i = 0; i < report->operation_count; i++)
            report_translate(report, target, i);
    return !report->failed && !report->over_budget;
}

static void add_to_tally(struct converter *c, const struct input *input, struct report *report)
{
    struct tally *tally = &c->outcome.tally;
    if (input->standing == UNCHANGED && words_search(&c->project->unchanged, input->name) &&
        is_fine(report))
        tally_add_shader(tally, input->name, NULL);
    else
        tally_add_report(tally, report, input->name);
    if (report->failed && !tally->failed) /* only then does it matter whether it was edited */
        tally->shaders[tally->count - 1].file_hash = hash_file(report->file_hash, &c->loader);
}

/* Writing */

/* Returns 0 or the errno. */
static int write_file(struct converter *c, struct report *report, size_t target, const char *path)
{
    const struct format *format = c->project->options->format;
    struct replacement *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file)
        return ENOMEM;
    struct output *output = &file->output;
    struct text *out = &c->file_text;
    bool replaces = is_regular_file(path);
    if (output_open_with_folders(output, memcpy(file->path, path, strlen(path) + 1)) == 0) {
        *out = (struct text){out->bytes, 0, out->capacity, .drain = output_write, .owner = output};
        format_begin(format, out);
        format_write(format, out, report, target, true);
        format_end(format, out, report->gathered);
        text_flush(out);
        gathered_free(report->gathered);
        if (out->failed)
            output->error = ENOMEM;
    }
    bool keep = !(report->failed && output->exists);
    if (replaces && keep && !output->error &&
        !(output->error = os_temporary_close(&output->file.file))) {
        file->next = c->outcome.replacements;
        c->outcome.replacements = file;
        return 0;
    }
    int error = output_close(output, keep);
    free(file);
    return error;
}

/* Returns whether all were written. */
static bool write_files(struct converter *c, const struct input *input, struct report *report)
{
    const struct format *format = c->project->options->format;
    const char *folder = c->project->options->out_dir;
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

        const char *name = text_string(path);
        int error = path->failed ? ENOMEM : write_file(c, report, target, name);
        if (error) {
            text_plain(report->messages, path->failed ? input->path : name);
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

static struct report report_for(struct converter *c, const struct input *input,
                                struct text *messages)
{
    const struct options *options = c->project->options;
    return (struct report){
        .targets = options->targets,
        .path = input->path,
        .permutation = input->permutation[0] ? input->permutation : NULL,
        .ordinal = input->ordinal,
        .messages = options_have_two_sides(options) ? &c->held : messages,
        .gathered = &c->outcome.gathered,
        .routines = options->library.flags & SPV2MIMG_ROUTINES,
        .expanded = options->library.flags & SPV2MIMG_EXPAND,
        .top = options->top,
        .name = options_compare(options) ? input->name : NULL,
        .has_two_sides = options_have_two_sides(options),
        .weight = c->chosen.weight,
        .has_budget = c->chosen.has_budget && c->project->side == NEW_SIDE,
        .budget = c->chosen.budget,
        .records_refusals = options_tally(options) || options->format->records_refusals,
    };
}

/* What a pipeline says holds over the options, since it is in the shader's name. */
static void apply_member(struct converter *c, const struct member *member, struct report *report)
{
    struct shader_options own = {.specs = member->specs, .spec_count = member->spec_count};
    c->outcome.no_memory |= !shader_options_override(&c->chosen, &own);
    report->from_archive = member->kind == MEMBER_ARCHIVED;
    report->pipelines = member->pipelines;
}

void convert(struct converter *c, const struct input *input, struct text *out,
             struct text *messages)
{
    const struct options *options = c->project->options;
    struct outcome *outcome = &c->outcome;
    if (is_module(input) && !input->error && takes_new_result(c, input))
        return;
    outcome->no_memory |= !project_choose(c->project, input->argument, input->index, &c->chosen);
    struct report report = report_for(c, input, messages);
    if (input->member)
        apply_member(c, input->member, &report);
    c->held = (struct text){c->held.bytes, 0, c->held.capacity, .colour = messages->colour};
    bool is_read = load_files(&c->loader, input, &c->chosen);
    record_reads(c, &c->loader, input->real_path);
    if (is_read && takes_new_result(c, input))
        return;
    const char *cause = is_read ? read_module(c, input, &report) : cause_of(&c->loader.cause);
    if (cause)
        report_fail(&report, cause);

    report.lacks_tool = c->loader.lacks_tool;
    bool written = true;
    if (options_tally(options))
        add_to_tally(c, input, &report);
    if (options->out_dir)
        written = write_files(c, input, &report);
    else if (options->format)
        format_write(options->format, out, &report, 0, input->ordinal == 0);
    report_finish(&report);
    ++*count_for(outcome, &report, written);
    outcome->no_memory |=
        report.has_two_sides &&
        (report.lacks_memory || (report.error && !strcmp(report.error, NO_MEMORY)));
    outcome->over_budget += report.over_budget;

    /* The comparison judges a failure, and old warnings are no news. */
    if (c->held.size > 0 && !report.failed && c->project->side == NEW_SIDE &&
        (report.over_budget || !is_unchanged(&c->loader, input)))
        text_bytes(messages, c->held.bytes, c->held.size);
    messages->failed |= c->held.failed;
    loader_trim(&c->loader);
    loader_trim(&c->checker);
}

void converter_begin(struct converter *c, const struct project *project)
{
    *c = (struct converter){project,
                            options_tally(project->options) || replaces_a_file(project->options),
                            .loader.project = project, .checker.project = project};
}

void converter_free(struct converter *c)
{
    shader_options_free(&c->chosen);
    translators_free(&c->translators);
    loader_free(&c->loader);
    loader_free(&c->checker);
    TEXTS_FREE(&c->held, &c->file_path, &c->file_text);
}

void outcome_merge(struct outcome *into, struct outcome *from, const struct options *options)
{
    into->converted += from->converted;
    into->without_operations += from->without_operations;
    into->failed += from->failed;
    into->refused += from->refused;
    into->over_budget += from->over_budget;
    for (size_t i = 0; from->values_used && i < count_values(&options->shader); i++)
        if (from->values_used[i])
            mark_used(into, &options->shader, i);
    for (struct replacement *file; (file = from->replacements); into->replacements = file) {
        from->replacements = file->next;
        file->next = into->replacements;
    }
    coverage_merge(&into->coverage, &from->coverage);
    into->no_memory |= !gathered_merge(&into->gathered, &from->gathered);
    tally_merge(&into->tally, &from->tally);
    into->no_memory |= from->no_memory || into->tally.failed || into->coverage.failed;
    outcome_free(from);
}

void outcome_free(struct outcome *outcome)
{
    for (struct replacement *file; (file = outcome->replacements); free(file)) {
        outcome->replacements = file->next;
        output_close(&file->output, false);
    }
    free(outcome->values_used);
    gathered_free(&outcome->gathered);
    tally_free(&outcome->tally);
    coverage_free(&outcome->coverage);
    text_free(&outcome->notes);
    *outcome = (struct outcome){0};
}
