#include "cli/spv2mimg/inputs/overrides.h"

#include "report/array.h"
#include "report/path.h"

struct override {
    const char *key; /* first, for order_words */
    const struct argument *argument;
};

static bool has_unnamed_option(const struct argument *argument)
{
    for (const struct list_option *o = argument->line; o && o->kind == SHADER_LINE; o = o->earlier)
        if (o->option == OPTION_WEIGHT || o->option == OPTION_BUDGET || o->option == OPTION_ASSUME)
            return true;
    return false;
}

static const char *make_key(struct text *key, const char *path, const char *permutation)
{
    key->size = 0;
    path_append(key, path);
    text_format(key, "\n%s", permutation);
    return text_string(key);
}

/* Of equal keys the strongest comes last: a name beats a glob, and a later line an earlier one. */
static int order_overrides(const void *first, const void *second)
{
    const struct override *a = first, *b = second;
    int order = strcmp(a->key, b->key);
    order = order ? order : THREE_WAY(b->argument->is_match, a->argument->is_match);
    return order ? order : THREE_WAY(a->argument, b->argument);
}

void overrides_collect(struct overrides *o, const struct project *project)
{
    struct shader_options scratch = {0};
    struct text name = {0};
    for (size_t i = 0; i < project->count; i++) {
        const struct argument *argument = &project->arguments[i];
        size_t count = has_unnamed_option(argument) ? argument->permutations : 0;
        for (size_t index = 0; index < count && !o->failed; index++, name.size = 0) {
            name_permutation(&name, argument->line, &project->common, index, &scratch);
            make_key(&o->key, argument->path, text_string(&name));
            struct override override = {blocks_copy(&o->blocks, &o->key), argument};
            o->failed = !override.key || !LIST_PUSH(o, override) || name.failed;
        }
    }
    array_sort(o->items, o->count, sizeof *o->items, order_overrides);
    shader_options_free(&scratch);
    text_free(&name);
}

enum claim overrides_judge(struct overrides *o, const struct argument *argument, const char *path,
                           const char *permutation)
{
    if (o->count == 0)
        return CLAIMED;
    const char *key = make_key(&o->key, path, permutation);
    o->failed |= o->key.failed;
    const struct override *last = bsearch(&key, o->items, o->count, sizeof *last, order_words);
    while (last && last + 1 < o->items + o->count && strcmp(last[1].key, key) == 0)
        last++;
    if (!last || last->argument == argument)
        return CLAIMED;
    bool is_outright = !argument->is_match && strcmp(argument->path, path) == 0;
    return is_outright && has_unnamed_option(argument) ? DISPUTED : OVERRIDDEN;
}

void overrides_free(struct overrides *o)
{
    free(o->items);
    blocks_free(&o->blocks);
    text_free(&o->key);
}
