/* What the options mean together: the formats, the conflicts, and a baseline's settings. */
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/options.h"

static const char *const comparison_formats[] = {
    [COMPARISON_JSON] = "json",
    [COMPARISON_MARKDOWN] = "markdown",
    [COMPARISON_HTML] = "html",
};

/* COMPARISON_TEXT if a comparison has no such format. */
static enum comparison_format find_comparison_format(const char *name)
{
    for (enum comparison_format format = COMPARISON_JSON; format <= COMPARISON_HTML; format++)
        if (strcmp(name, comparison_formats[format]) == 0)
            return format;
    return COMPARISON_TEXT;
}

bool options_set_emit(struct options *options, const char *name)
{
    options->emit = name;
    if (format_find(name) || find_comparison_format(name) != COMPARISON_TEXT)
        return true;
    struct text names = {0};
    for (size_t i = 0; format_at(i); i++)
        text_format(&names, "%s%s", i ? "|" : "", format_at(i)->name);
    for (enum comparison_format format = COMPARISON_JSON; format <= COMPARISON_HTML; format++)
        if (!format_find(comparison_formats[format]))
            text_format(&names, "|%s", comparison_formats[format]);
    complain(PROGRAM, "--emit takes %s, not '%s'", text_string(&names), name);
    text_free(&names);
    return false;
}

bool options_compare(const struct options *options)
{
    return options->baseline || options->diff;
}

bool options_tally(const struct options *options)
{
    return options_compare(options) || options->save_baseline;
}

static bool writes_file(const struct options *o)
{
    return o->out_dir || (o->output && strcmp(o->output, "-") != 0);
}

/*
 * In a comparison, --emit names the comparison's format. The exception is JSON written to a file
 * beside --baseline, which holds the modules.
 */
static void choose_formats(struct options *o)
{
    if (o->emit && options_compare(o) && !o->out_dir)
        o->comparison_format = find_comparison_format(o->emit);
    if (o->comparison_format == COMPARISON_JSON && o->baseline && writes_file(o))
        o->comparison_format = COMPARISON_TEXT;

    /* A page holds the shaders as well as the comparison. */
    bool page = o->comparison_format == COMPARISON_HTML;
    if (o->emit && (o->comparison_format == COMPARISON_TEXT || page))
        o->format = format_find(o->emit);
    else if (!options_tally(o) || o->out_dir || (o->output && !options_compare(o)))
        o->format = format_at(0);
}

static bool reads_standard_input(const struct arguments *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (is_standard_stream(inputs->items[i].path))
            return true;
    return false;
}

static const char *find_conflict(const struct options *o)
{
    if (o->inputs.count == 0)
        return o->inputs.lists.count ? "no shader found: --inputs lists none"
                                     : "no input; --help shows the usage";
    if (o->shader.entries.count > 1 && reads_standard_input(&o->inputs))
        return "standard input can be read only once, so it takes one --entry";
    if (o->output && o->out_dir)
        return "-o and --out-dir cannot be used together";
    if (o->diff && (o->inputs.count != 2 || o->inputs.lists.count > 0))
        return "--diff takes two inputs, OLD and NEW, and no --inputs";
    if (o->diff && (o->baseline || o->save_baseline || o->out_dir))
        return "--diff cannot be used with --baseline, --save-baseline or --out-dir";
    bool separate = o->format && o->comparison_format == COMPARISON_TEXT;
    if (o->diff && separate)
        return "with --diff, --emit takes json, markdown or html";
    if (o->emit && !o->format && o->comparison_format == COMPARISON_TEXT)
        return "this format is for a comparison: it needs --baseline or --diff, and no --out-dir";
    if (o->has_fail_on && !options_compare(o))
        return "--fail-on needs --baseline or --diff";
    if (o->allow_new && !options_compare(o))
        return "--allow-new needs --baseline or --diff";
    if (o->has_tolerance && !options_compare(o))
        return "--tolerance needs --baseline or --diff";
    if (o->baseline && separate && !writes_file(o))
        return "with --baseline, standard output holds the comparison: --emit needs -o or "
               "--out-dir";
    if (o->format && o->format->one_target && o->targets.count > 1 && !o->out_dir)
        return "listing, asm and bin take one target for each output: use --out-dir, or --emit "
               "table, json, csv or stats";
    return NULL;
}

bool options_settle(struct options *options)
{
    options->library.specs = options->shader.specs;
    options->library.spec_count = options->shader.spec_count;
    choose_formats(options);
    const struct format *format = options->format;
    if (format && format->routines)
        options->library.flags |= SPV2MIMG_ROUTINES;
    else if (options->library.flags & SPV2MIMG_ROUTINES)
        options->ignores_routines = format != format_find("json");
    const char *conflict = find_conflict(options);
    return !conflict || complain(PROGRAM, "%s", conflict);
}

static struct strings strings_of(struct words words)
{
    return (struct strings){words.items, words.count};
}

struct settings options_settings(const struct options *options)
{
    const char *language = options->language == LANGUAGE_HLSL ? "hlsl" : "glsl";
    return (struct settings){
        .targets = options->targets,
        .library = options->library,
        .entries = strings_of(options->shader.entries),
        .language = options->language == LANGUAGE_UNKNOWN ? NULL : language,
        .stage = options->shader.stage,
        .compiler = options->compiler.text,
        .defines = strings_of(options->shader.defines),
        .compiler_options = strings_of(options->compiler_options),
        .includes = strings_of(options->includes),
        .excludes = strings_of(options->excludes),
    };
}
