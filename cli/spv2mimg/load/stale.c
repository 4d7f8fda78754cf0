#include "cli/spv2mimg/load/stale.h"

#include "cli/spv2mimg/load/record.h"
#include "report/compare/compare.h"

#include <stdlib.h>

/* Each subset of these costs a compilation. */
enum { MOST_SWITCHES = 6 };

/* What the source costs against its module. An optimiser makes no difference. */
enum gap { NO_GAP, COSTS_LESS, MAY_COST_MORE, COSTS_MORE, SOURCE_FAILS, MODULE_FAILS };

static const char *const explanations[] = {
    [COSTS_LESS] = "costs less",
    [MAY_COST_MORE] = "may cost more",
    [COSTS_MORE] = "costs more",
    [SOURCE_FAILS] = "may differ from it, and does not compile",
};

/* Returns false if the loader's module fails. */
static bool add_to_tally(struct tally *tally, const struct loader *loader,
                         const struct settings *settings)
{
    struct spv2mimg_options library = library_options(settings->library, loader->chosen);
    library.entry = loader->entry;
    struct text ignored = {0};
    struct report report = {spv2mimg_create(&library), settings->targets, "",
                            .messages = &ignored,      .expanded = true,  .records_refusals = true};
    if (report.translator) {
        report_read(&report, loader->module->bytes, loader->module->size);
        tally_add_report(tally, &report, "");
        report_finish(&report);
    }
    spv2mimg_destroy(report.translator);
    text_free(&ignored);
    return report.translator && !report.failed && !tally->failed;
}

static bool mentions(const struct sources *sources, const char *text)
{
    for (size_t i = 0; i < sources->count; i++)
        if (strstr(text_string(&sources->files[i].text), text))
            return true;
    return false;
}

/* By the verdict that a rebuild would get. */
static enum gap find_gap(struct loader *checker, const struct input *source,
                         const struct loader *loader)
{
    struct settings settings = options_settings(loader->project->options);
    settings.library.flags = SPV2MIMG_EXPAND;
    settings.targets.count = 1;
    struct tally built = {0}, compiled = {0};
    struct comparison c = {0};
    enum gap gap = MODULE_FAILS;
    if (!load_module(checker, source, &(struct origin){0}) ||
        !add_to_tally(&compiled, checker, &settings))
        gap = SOURCE_FAILS;
    else if (add_to_tally(&built, loader, &settings) &&
             compare(&c, &settings, (struct policy){0}, &built, &compiled))
        gap = c.grades[WORSE]     ? COSTS_MORE
              : c.grades[UNCLEAR] ? MAY_COST_MORE
              : c.grades[BETTER]  ? COSTS_LESS
                                  : NO_GAP;
    comparison_free(&c);
    tally_free(&built);
    tally_free(&compiled);
    return gap;
}

static bool load_old_files(struct loader *old, struct input input, const struct loader *loader,
                           struct text *real_path)
{
    struct os_status status;
    if (snapshot_standing(old->project->history, input.path) == NEW_FILE ||
        snapshot_find(old->project->history, input.path, real_path, &status) != 0)
        return false;
    input.real_path = text_string(real_path);
    return load_files(old, &input, loader->chosen);
}

/* With --since: whether only comments changed, or the gap outlasts a rebuild, as a -D does. */
static bool is_old_gap(enum gap gap, const struct loader *checker, struct input source,
                       const struct loader *loader, const struct input *input)
{
    struct loader old_source = {.project = loader->project->old_side}, old_module = old_source;
    struct text path = {0}, module_path = {0};
    bool is_old = load_old_files(&old_source, source, loader, &path);
    source.real_path = text_string(&path);
    if (input->standing == UNCHANGED)
        is_old = is_old && hash_code(&old_source.sources) == hash_code(&checker->sources);
    else
        is_old = is_old && mentions(&old_source.sources, "#if") &&
                 load_old_files(&old_module, *input, loader, &module_path) &&
                 load_module(&old_module, input, &(struct origin){0}) &&
                 find_gap(&old_source, &source, &old_module) == gap;
    loader_free(&old_source);
    loader_free(&old_module);
    TEXTS_FREE(&path, &module_path);
    return is_old;
}

/* Whether defining some of the macros that the source tests gives the module. */
static bool has_fitting_switches(struct loader *checker, const struct input *source,
                                 const struct loader *loader)
{
    struct words switches = {0}, blocks = {0};
    struct shader_options trial = *loader->chosen;
    trial.defines = (struct words){0};
    find_switches(&checker->sources, &switches, &blocks);
    size_t count = switches.count < MOST_SWITCHES ? switches.count : MOST_SWITCHES;
    bool fits = false;
    for (unsigned subset = 1; subset < 1U << count && !fits; subset++, trial.defines.count = 0) {
        for (size_t i = 0; i < count; i++)
            if (subset >> i & 1)
                words_add(&trial.defines, switches.items[i]);
        fits = load_files(checker, source, &trial) && find_gap(checker, source, loader) == NO_GAP;
    }
    free(trial.defines.items);
    free(switches.items);
    blocks_free(&blocks);
    return fits;
}

/* Whether the name of some -D occurs in the text. */
static bool mentions_a_macro(const struct sources *sources, const struct words *defines)
{
    struct text name = {0};
    bool found = false;
    for (size_t i = 0; i < defines->count && !found; i++, name.size = 0) {
        text_bytes(&name, defines->items[i], strcspn(defines->items[i], "=("));
        found = mentions(sources, text_string(&name));
    }
    text_free(&name);
    return found;
}

enum freshness check_freshness(struct loader *checker, const struct loader *loader,
                               const struct input *input)
{
    const struct project *project = loader->project;
    struct input source = *input;
    source.path = source.real_path = input->source;
    if (!load_files(checker, &source, loader->chosen) || checker->sources.count == 0)
        return UNCHECKED;
    bool is_kept = project->history && input->standing == UNCHANGED;
    /* An old fault is no fault of this change. */
    if (is_kept && is_unchanged(checker, &source))
        return FRESH;

    enum record_match match = record_compare(loader->module, &checker->sources);
    bool has_macros = mentions_a_macro(&checker->sources, &loader->chosen->defines);
    enum gap gap =
        match == RECORD_SAME && !has_macros ? NO_GAP : find_gap(checker, &source, loader);
    bool may_lack_macros = match != RECORD_DIFFERENT && !has_macros;
    bool has_doubt = !may_lack_macros || (is_kept && checker->sources.is_changed);
    if (gap == NO_GAP)
        return FRESH;
    if (gap == MODULE_FAILS || (gap == SOURCE_FAILS && !has_doubt))
        return UNCHECKED;
    if (gap == COSTS_LESS && !has_doubt)
        return UNCERTAIN;
    if (project->old_side && (is_kept ? !project->has_other_lists : may_lack_macros) &&
        is_old_gap(gap, checker, source, loader, input))
        return gap == SOURCE_FAILS ? UNCHECKED : UNCERTAIN;
    if (project->options->has_old_baseline && may_lack_macros &&
        has_fitting_switches(checker, &source, loader))
        return UNCERTAIN;
    checker->cause.size = 0;
    text_format(&checker->cause,
                "the module is stale: %s %s. Rebuild it, give the -D that it was built with, or "
                "leave one of the two out with --exclude",
                input->source, explanations[gap]);
    return STALE;
}
