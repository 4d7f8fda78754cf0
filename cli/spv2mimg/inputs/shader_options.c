#include "cli/spv2mimg/inputs/shader_options.h"

#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

enum { MAX_WEIGHT = 1000000 };

static bool parse_assumption(char *text, struct text *cause)
{
    char *equals = strrchr(text, '=');
    if (!equals || equals == text || !is_constant_value(equals + 1))
        return fail(cause, "--assume takes NAME=VALUE, with a number, true or false, not '%s'",
                    text);
    *equals = '\0';
    return true;
}

bool shader_option_parse(enum option_id option, char *value, struct text *cause)
{
    uint32_t number;
    double weight;
    const char *rest;
    switch (option) {
    case OPTION_SPEC:
        rest = read_decimal(value, '=', &number);
        return (rest && is_constant_value(rest)) ||
               fail(cause, "--spec takes ID=VALUE, with a number, true or false, not '%s'", value);
    case OPTION_ASSUME:
        return parse_assumption(value, cause);
    case OPTION_ENTRY:
        return value[0] || fail(cause, "--entry needs a name, and got an empty one");
    case OPTION_STAGE:
        return find_stage(value, strlen(value)) ||
               fail(cause, "--stage takes vert, frag, comp or the like, not '%s'", value);
    case OPTION_LANG:
        return option_choice(option, value, cause) >= 0;
    case OPTION_WEIGHT:
        rest = read_fraction(value, &weight);
        return (rest && !*rest && weight > 0 && weight <= MAX_WEIGHT) ||
               fail(cause, "--weight takes a number above 0 and up to %d, such as 0.25, not '%s'",
                    MAX_WEIGHT, value);
    case OPTION_BUDGET:
        return read_decimal(value, '\0', &number) ||
               fail(cause, "--budget takes a number of image instructions, not '%s'", value);
    default:
        return true;
    }
}

static bool set_spec(struct shader_options *options, struct spv2mimg_spec spec)
{
    size_t count = options->spec_count, at = 0;
    if (!ARRAY_RESERVE(options->specs, count, options->spec_capacity))
        return false;
    struct spv2mimg_spec *specs = options->specs;
    while (at < count && specs[at].id < spec.id)
        at++;
    if (at == count || specs[at].id != spec.id) {
        memmove(specs + at + 1, specs + at, (count - at) * sizeof *specs);
        options->spec_count++;
    }
    specs[at] = spec;
    return true;
}

/* Alphabetical, but lights[].count comes before lights[2].count, which thus overrides it. */
static bool name_precedes(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    if (*a == ']' || *b == ']')
        return *a == ']';
    return strcmp(a, b) < 0;
}

static bool set_assumption(struct shader_options *options, struct spv2mimg_assumption assumption)
{
    size_t count = options->assumption_count, at = 0;
    if (!ARRAY_RESERVE(options->assumptions, count, options->assumption_capacity))
        return false;
    struct spv2mimg_assumption *items = options->assumptions;
    while (at < count && name_precedes(items[at].name, assumption.name))
        at++;
    if (at == count || strcmp(items[at].name, assumption.name) != 0) {
        memmove(items + at + 1, items + at, (count - at) * sizeof *items);
        options->assumption_count++;
    }
    items[at] = assumption;
    return true;
}

bool shader_options_set(struct shader_options *options, enum option_id option, const char *value)
{
    struct spv2mimg_spec spec;
    switch (option) {
    case OPTION_DEFINE:
        return words_add(&options->defines, value);
    case OPTION_INCLUDE_FOLDER:
        return words_add(&options->include_folders, value);
    case OPTION_ENTRY:
        return words_have(&options->entries, value) || words_add(&options->entries, value);
    case OPTION_SPEC:
        spec.value = read_decimal(value, '=', &spec.id);
        return set_spec(options, spec);
    case OPTION_ASSUME:
        return set_assumption(options,
                              (struct spv2mimg_assumption){value, value + strlen(value) + 1});
    case OPTION_STAGE:
        options->stage = find_stage(value, strlen(value));
        return true;
    case OPTION_LANG:
        options->language = value;
        return true;
    case OPTION_WEIGHT:
        return read_fraction(value, &options->weight);
    case OPTION_BUDGET:
        options->has_budget = true;
        return read_decimal(value, '\0', &options->budget);
    default:
        options->relaxed_precision = true;
        return true;
    }
}

bool have_same_key(const char *a, const char *b)
{
    size_t size = strcspn(a, "=(");
    return strcspn(b, "=(") == size && strncmp(a, b, size) == 0;
}

bool shader_options_define(struct shader_options *options, const char *define)
{
    struct words *defines = &options->defines;
    for (size_t i = 0; i < defines->count; i++) {
        if (have_same_key(defines->items[i], define)) {
            defines->items[i] = define;
            return true;
        }
    }
    return !define[0] || words_add(defines, define);
}

bool shader_options_override(struct shader_options *options, const struct shader_options *from)
{
    bool whole = true;
    for (size_t i = 0; i < from->defines.count; i++)
        whole &= shader_options_define(options, from->defines.items[i]);
    for (size_t i = 0; i < from->spec_count; i++)
        whole &= set_spec(options, from->specs[i]);
    for (size_t i = 0; i < from->assumption_count; i++)
        whole &= set_assumption(options, from->assumptions[i]);
    options->stage = from->stage ? from->stage : options->stage;
    options->language = from->language ? from->language : options->language;
    options->weight = from->weight > 0 ? from->weight : options->weight;
    options->budget = from->has_budget ? from->budget : options->budget;
    options->has_budget |= from->has_budget;
    options->relaxed_precision |= from->relaxed_precision;
    return whole;
}

void shader_options_clear(struct shader_options *options)
{
    options->defines.count = options->include_folders.count = options->entries.count = 0;
    options->spec_count = options->assumption_count = 0;
    options->stage = options->language = NULL;
    options->relaxed_precision = options->has_budget = false;
    options->weight = 0;
}

void shader_options_free(struct shader_options *options)
{
    free(options->defines.items);
    free(options->include_folders.items);
    free(options->entries.items);
    free(options->specs);
    free(options->assumptions);
}

static void write_option(struct text *out, const char *option, const char *value)
{
    if (out->size > 0)
        text_char(out, ' ');
    text_put(out, option);
    text_put(out, value);
}

void shader_options_write(struct text *out, const struct shader_options *options)
{
    for (size_t i = 0; i < options->defines.count; i++)
        write_option(out, "-D", options->defines.items[i]);
    for (size_t i = 0; i < options->include_folders.count; i++)
        write_option(out, "-I", options->include_folders.items[i]);
    if (options->stage)
        write_option(out, "-S ", options->stage);
    for (size_t i = 0; i < options->spec_count; i++) {
        write_option(out, "--spec ", "");
        text_format(out, "%u=%s", options->specs[i].id, options->specs[i].value);
    }
    if (only_entry(options))
        write_option(out, "-e ", only_entry(options));
}

struct spv2mimg_options library_options(struct spv2mimg_options library,
                                        const struct shader_options *options)
{
    library.flags |= options->relaxed_precision ? SPV2MIMG_RELAXED_PRECISION : 0;
    library.specs = options->specs;
    library.spec_count = options->spec_count;
    library.assumptions = options->assumptions;
    library.assumption_count = options->assumption_count;
    return library;
}
