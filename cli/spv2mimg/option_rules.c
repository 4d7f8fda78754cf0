/* What the options mean together: the formats, the conflicts, and a baseline's settings. */
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/options.h"

#define DEFAULT_TARGET "gfx1030"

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

bool options_have_two_sides(const struct options *options)
{
    return options->diff || options->since;
}

bool options_compare(const struct options *options)
{
    return options->baseline || options_have_two_sides(options);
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

static bool reads_standard_input(const struct options *o)
{
    for (size_t i = 0; i < o->input_count; i++)
        if (!o->inputs[i].is_list && is_standard_stream(o->inputs[i].path))
            return true;
    return false;
}

#define A_COMPARISON "--since, --diff or --baseline"

static const char *find_conflict(const struct options *o)
{
    if (o->shader.entries.count > 1 && reads_standard_input(o))
        return "standard input can be read only once, so it takes one --entry";
    if (o->output && o->out_dir)
        return "-o and --out-dir cannot be used together";
    if (o->diff && o->input_count - o->list_count != 2)
        return "--diff takes two inputs, OLD and NEW";
    if (o->diff && (o->since || o->baseline || o->save_baseline || o->out_dir))
        return "--diff cannot be used with --since, --baseline, --save-baseline or --out-dir";
    if (o->since && (o->baseline || o->save_baseline || o->out_dir || reads_standard_input(o)))
        return "--since cannot be used with --baseline, --save-baseline, --out-dir or a shader on "
               "standard input";
    bool separate = o->format && o->comparison_format == COMPARISON_TEXT;
    if (options_have_two_sides(o) && separate)
        return "with --since and with --diff, --emit takes json, markdown or html";
    if (o->emit && !o->format && o->comparison_format == COMPARISON_TEXT)
        return "this format is for a comparison: it needs " A_COMPARISON ", and no --out-dir";
    if (o->has_fail_on && !options_compare(o))
        return "--fail-on needs " A_COMPARISON;
    if (o->allow_new && !options_compare(o))
        return "--allow-new needs " A_COMPARISON;
    if (o->has_tolerance && !options_compare(o))
        return "--tolerance needs " A_COMPARISON;
    if (o->baseline && separate && !writes_file(o))
        return "with --baseline, standard output holds the comparison: --emit needs -o or "
               "--out-dir";
    return NULL;
}

/* Makes each -I among a compiler's raw words one of ours, so that each side gets its own folder. */
static bool take_include_folders(struct words *folders, struct words *words)
{
    size_t kept = 0;
    bool taken = true;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (strcmp(word, "-I") == 0 && i + 1 < words->count)
            taken &= words_add(folders, words->items[++i]);
        else if (starts_with(word, "-I"))
            taken &= words_add(folders, word + strlen("-I"));
        else
            words->items[kept++] = word;
    }
    words->count = kept;
    return taken;
}

bool options_settle(struct options *options)
{
    struct shader_options *shader = &options->shader;
    options->library = library_options(options->library, shader);
    choose_formats(options);
    const struct format *format = options->format;
    if (format && format->routines)
        options->library.flags |= SPV2MIMG_ROUTINES;
    else if (options->library.flags & SPV2MIMG_ROUTINES)
        options->ignores_routines = format != format_find("json");
    if (options_have_two_sides(options) &&
        !(take_include_folders(&shader->include_folders, &options->compiler.words) &&
          take_include_folders(&shader->include_folders, &options->compiler_options)))
        return complain(PROGRAM, NO_MEMORY);
    const char *conflict = find_conflict(options);
    return !conflict || complain(PROGRAM, "%s", conflict);
}

bool options_settle_targets(struct options *options, bool from_list)
{
    struct text cause = {0};
    bool has_one = options->targets.count || options_add_targets(options, DEFAULT_TARGET, &cause);
    text_free(&cause);
    if (!has_one)
        return complain(PROGRAM, NO_MEMORY);
    const struct format *format = options->format;
    if (!format || !format->one_target || options->targets.count == 1 || options->out_dir)
        return true;
    if (!from_list || options_tally(options))
        return complain(PROGRAM, "listing, asm and bin take one target for each output: use "
                                 "--out-dir, or --emit table, json, csv or stats");
    options->targets.count = 1;
    return print_note(
        "this format holds one target, so it shows the list's first; -t picks another");
}

static struct strings strings_of(struct words words)
{
    return (struct strings){words.items, words.count};
}

struct settings options_settings(const struct options *options)
{
    return (struct settings){
        .targets = options->targets,
        .library = options->library,
        .entries = strings_of(options->shader.entries),
        .language = options->shader.language,
        .stage = options->shader.stage,
        .compiler = options->compiler.text,
        .defines = strings_of(options->shader.defines),
        .compiler_options = strings_of(options->compiler_options),
        .includes = strings_of(options->includes),
        .excludes = strings_of(options->excludes),
    };
}
