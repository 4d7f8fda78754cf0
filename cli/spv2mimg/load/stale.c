#include "cli/spv2mimg/load/stale.h"

#include "cli/spv2mimg/load/record.h"
#include "cli/spv2mimg/message.h"
#include "report/cost.h"

/* What an optimiser leaves alone, on each path. Address and data dwords count as one. */
struct summary {
    struct amount instructions[LONGEST + 1], dwords[LONGEST + 1], waterfalls[LONGEST + 1];
};

static bool summarise(const struct loader *loader, struct summary *summary)
{
    const struct options *options = loader->project->options;
    struct spv2mimg_options library = library_options(options->library, loader->chosen);
    library.flags = SPV2MIMG_EXPAND;
    library.entry = loader->entry;
    struct spv2mimg *translator = spv2mimg_create(&library);
    const struct spv2mimg_cost *cost = NULL;
    if (translator &&
        spv2mimg_read(translator, loader->module->bytes, loader->module->size)->status ==
            SPV2MIMG_OK)
        cost = spv2mimg_find_cost(translator, options->targets.items[0]);
    bool known = cost && cost->status == SPV2MIMG_OK;
    for (enum path path = SHORTEST; known && path <= LONGEST; path++) {
        struct cost total =
            cost_of_path(path == SHORTEST ? cost->variant_shortest : cost->variant_longest);
        summary->instructions[path] = total.of[INSTRUCTIONS];
        summary->waterfalls[path] = total.of[WATERFALL_LOOPS];
        summary->dwords[path] = total.of[ADDRESS_DWORDS];
        amount_add(&summary->dwords[path], total.of[DATA_DWORDS], 1);
    }
    spv2mimg_destroy(translator);
    return known;
}

static bool exceeds(const struct summary *a, const struct summary *b)
{
    for (enum path path = SHORTEST; path <= LONGEST; path++)
        if (order_amounts(a->instructions[path], b->instructions[path]) > 0 ||
            order_amounts(a->waterfalls[path], b->waterfalls[path]) > 0 ||
            order_amounts(a->dwords[path], b->dwords[path]) > 0)
            return true;
    return false;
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

static enum freshness compare_results(struct loader *checker, const struct loader *loader,
                                      const struct input *input, const struct input *source,
                                      bool has_doubt)
{
    struct summary built, compiled;
    struct origin origin = {0};
    if (!load_module(checker, source, &origin) || !summarise(checker, &compiled))
        return has_doubt ? is_stale(checker, input, "may differ from it, and does not compile")
                         : UNCHECKED;
    if (!summarise(loader, &built))
        return FRESH; /* it gets an error of its own */
    bool costs_more = exceeds(&compiled, &built);
    if (!costs_more && !exceeds(&built, &compiled))
        return FRESH;
    if (costs_more || has_doubt)
        return is_stale(checker, input, costs_more ? "costs more" : "costs less");
    return UNCERTAIN;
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
        snapshot_standing(project->history, input->path) == UNCHANGED)
        return FRESH;

    enum record_match match = record_compare(loader->module, &checker->sources);
    bool has_macros = mentions_a_macro(&checker->sources, &loader->chosen->defines);
    if (match == RECORD_SAME && !has_macros)
        return FRESH;
    bool was_not_rebuilt = project->history && checker->sources.is_changed &&
                           snapshot_standing(project->history, input->path) == UNCHANGED;
    return compare_results(checker, loader, input, &source,
                           match == RECORD_DIFFERENT || has_macros || was_not_rebuilt);
}
