#include "cli/spv2mimg/load/stale.h"

#include "cli/spv2mimg/load/record.h"
#include "cli/spv2mimg/message.h"
#include "report/compare/compare.h"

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

static enum freshness is_stale(struct loader *checker, const struct input *input, const char *why)
{
    checker->cause.size = 0;
    text_format(&checker->cause,
                "the module is stale: %s %s. Rebuild it, give the -D that it was built with, or "
                "leave one of the two out with --exclude",
                input->source, why);
    return STALE;
}

/* The verdict that a rebuild would get. An optimiser leaves it neutral. */
static enum freshness compare_results(struct loader *checker, const struct loader *loader,
                                      const struct input *input, const struct input *source,
                                      bool has_doubt)
{
    struct settings settings = options_settings(loader->project->options);
    settings.library.flags = SPV2MIMG_EXPAND;
    settings.targets.count = 1;
    struct tally built = {0}, compiled = {0};
    struct comparison c = {0};
    enum freshness freshness = FRESH;
    if (!load_module(checker, source, &(struct origin){0}) ||
        !add_to_tally(&compiled, checker, &settings))
        freshness = has_doubt ? is_stale(checker, input, "may differ from it, and does not compile")
                              : UNCHECKED;
    else if (!add_to_tally(&built, loader, &settings) ||
             !compare(&c, &settings, (struct policy){0}, &built, &compiled))
        freshness = UNCHECKED;
    else if (c.grades[WORSE] || c.grades[UNCLEAR])
        freshness = is_stale(checker, input, c.grades[WORSE] ? "costs more" : "may cost more");
    else if (c.grades[BETTER])
        freshness = has_doubt ? is_stale(checker, input, "costs less") : UNCERTAIN;
    comparison_free(&c);
    tally_free(&built);
    tally_free(&compiled);
    return freshness;
}

/* Whether the name of some -D occurs in the text. */
static bool mentions_a_macro(const struct sources *sources, const struct words *defines)
{
    struct text name = {0};
    bool found = false;
    for (size_t i = 0; i < defines->count && !found; i++, name.size = 0) {
        text_bytes(&name, defines->items[i], strcspn(defines->items[i], "=("));
        for (size_t file = 0; file < sources->count; file++)
            found |= strstr(text_string(&sources->files[file].text), text_string(&name)) != NULL;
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
    /* An old fault is no fault of this change. */
    if (project->history && !checker->sources.is_changed && !project->has_other_lists &&
        input->standing == UNCHANGED)
        return FRESH;

    enum record_match match = record_compare(loader->module, &checker->sources);
    bool has_macros = mentions_a_macro(&checker->sources, &loader->chosen->defines);
    if (match == RECORD_SAME && !has_macros)
        return FRESH;
    bool was_not_rebuilt =
        project->history && checker->sources.is_changed && input->standing == UNCHANGED;
    return compare_results(checker, loader, input, &source,
                           match == RECORD_DIFFERENT || has_macros || was_not_rebuilt);
}
