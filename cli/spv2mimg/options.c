#include "cli/spv2mimg/options.h"

#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <ctype.h>
#include <getopt.h>

#define DEFAULT_TARGET "gfx1030"

enum { MAX_TOLERANCE = 1000000 };

enum {
    EMIT = 256,
    OUT_DIR,
    COLOR,
    TOP,
    SPEC,
    ASSUME,
    RELAXED_PRECISION,
    ROUTINES,
    VALIDATE,
    INCLUDE,
    EXCLUDE,
    LANG,
    SAVE_BASELINE,
    BASELINE,
    DIFF,
    FAIL_ON,
    ALLOW_NEW,
    TOLERANCE,
    LIST_TARGETS,
    VERSION,
};

/* The '-' yields inputs in place, as option 1; the ':' tells a missing value from a wrong name. */
static const char short_options[] = "-:t:o:O:e:j:I:D:S:X:h";
enum { INPUT = 1 };

static const struct option long_options[] = {
    {"target", required_argument, NULL, 't'},
    {"list-targets", no_argument, NULL, LIST_TARGETS},
    {"emit", required_argument, NULL, EMIT},
    {"output", required_argument, NULL, 'o'},
    {"out-dir", required_argument, NULL, OUT_DIR},
    {"color", required_argument, NULL, COLOR},
    {"top", required_argument, NULL, TOP},
    {"spec", required_argument, NULL, SPEC},
    {"assume", required_argument, NULL, ASSUME},
    {"entry", required_argument, NULL, 'e'},
    {"relaxed-precision", no_argument, NULL, RELAXED_PRECISION},
    {"routines", no_argument, NULL, ROUTINES},
    {"validate", no_argument, NULL, VALIDATE},
    {"jobs", required_argument, NULL, 'j'},
    {"include", required_argument, NULL, INCLUDE},
    {"exclude", required_argument, NULL, EXCLUDE},
    {"lang", required_argument, NULL, LANG},
    {"stage", required_argument, NULL, 'S'},
    {"compiler-option", required_argument, NULL, 'X'},
    {"save-baseline", required_argument, NULL, SAVE_BASELINE},
    {"baseline", required_argument, NULL, BASELINE},
    {"diff", no_argument, NULL, DIFF},
    {"fail-on", required_argument, NULL, FAIL_ON},
    {"allow-new", no_argument, NULL, ALLOW_NEW},
    {"tolerance", required_argument, NULL, TOLERANCE},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static bool add_word(struct words *words, const char *word)
{
    const char **items = array_grow(words->items, words->count, &words->capacity, sizeof *items);
    if (!items)
        return complain(PROGRAM, NO_MEMORY);
    words->items = items;
    items[words->count++] = word;
    return true;
}

/* A shell's completion puts one after a folder. */
static const char *without_last_slash(char *glob)
{
    size_t size = strlen(glob);
    if (size > 1 && glob[size - 1] == '/')
        glob[size - 1] = '\0';
    return glob;
}

static bool add_target(struct options *options, const char *name)
{
    const struct mimg_target *target = mimg_find_target(name);
    if (!target)
        return complain(PROGRAM, "unknown target '%s'; --list-targets shows the names", name);
    if (!(target->features & MIMG_HAS_IMAGES))
        return complain(PROGRAM, "%s has no image instructions", name);

    struct targets *targets = &options->targets;
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i] == target)
            return true;
    const struct mimg_target **items =
        array_grow(targets->items, targets->count, &options->target_capacity, sizeof *items);
    if (!items)
        return complain(PROGRAM, NO_MEMORY);
    targets->items = items;
    items[targets->count++] = target;
    return true;
}

static bool add_targets(struct options *options, const char *list)
{
    do {
        char name[64] = "";
        list += strspn(list, " ");
        size_t size = strcspn(list, ",");
        memcpy(name, list, size < sizeof name ? size : sizeof name - 1);
        if (!add_target(options, name))
            return false;
        list += size;
    } while (*list++ == ',');
    return true;
}

/* A decimal number that `after` follows. Returns what comes next, or NULL. */
static const char *read_decimal(const char *text, char after, uint32_t *number)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)text[0]) && value <= UINT32_MAX && *end == after ? end + 1 : NULL;
}

static bool is_spec_value(const char *value)
{
    char *end;
    (void)strtod(value, &end);
    bool number = end != value && *end == '\0' && !isspace((unsigned char)value[0]);
    return number || strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
}

/* The last value given for an id holds. */
static bool add_spec(struct options *options, const char *text)
{
    struct spv2mimg_spec spec;
    spec.value = read_decimal(text, '=', &spec.id);
    if (!spec.value || !is_spec_value(spec.value))
        return complain(PROGRAM, "--spec takes ID=VALUE, with a number, true or false, not '%s'",
                        text);

    size_t count = options->library.spec_count, at = 0;
    struct spv2mimg_spec *specs =
        array_grow(options->specs, count, &options->spec_capacity, sizeof *specs);
    if (!specs)
        return complain(PROGRAM, NO_MEMORY);
    options->library.specs = options->specs = specs;
    while (at < count && specs[at].id < spec.id)
        at++;
    if (at == count || specs[at].id != spec.id) {
        memmove(specs + at + 1, specs + at, (count - at) * sizeof *specs);
        options->library.spec_count++;
    }
    specs[at] = spec;
    return true;
}

/* The last value given for a name holds. */
static bool add_assumption(struct options *options, char *text)
{
    char *equals = strrchr(text, '=');
    if (!equals || equals == text || !is_spec_value(equals + 1))
        return complain(PROGRAM,
                        "--assume takes NAME=VALUE, with a number, true or false, not '%s'", text);
    *equals = '\0';

    size_t count = options->library.assumption_count, at = 0;
    struct spv2mimg_assumption *items =
        array_grow(options->assumptions, count, &options->assumption_capacity, sizeof *items);
    if (!items)
        return complain(PROGRAM, NO_MEMORY);
    options->library.assumptions = options->assumptions = items;
    while (at < count && strcmp(items[at].name, text) < 0)
        at++;
    if (at == count || strcmp(items[at].name, text) != 0) {
        memmove(items + at + 1, items + at, (count - at) * sizeof *items);
        options->library.assumption_count++;
    }
    items[at] = (struct spv2mimg_assumption){text, equals + 1};
    return true;
}

static bool set_count(size_t *field, const char *option, const char *text)
{
    uint32_t count;
    if (!read_decimal(text, '\0', &count) || count == 0)
        return complain(PROGRAM, "%s takes a number from 1 up, not '%s'", option, text);
    *field = count;
    return true;
}

static bool set_tolerance(struct options *options, const char *text)
{
    char *end;
    options->tolerance = strtod(text, &end);
    options->has_tolerance = true;
    bool decimal = end != text && end == text + strspn(text, "0123456789.");
    if (decimal && (!*end || strcmp(end, "%") == 0) && options->tolerance <= MAX_TOLERANCE)
        return true;
    return complain(PROGRAM, "--tolerance takes a percentage from 0 to %d, such as 2.5, not '%s'",
                    MAX_TOLERANCE, text);
}

/* The value's index among choices written as "a|b|c". Otherwise complains, and returns -1. */
static int choose(const char *option, const char *choices, const char *value)
{
    const char *choice = choices;
    for (int index = 0; *choice; index++) {
        size_t size = strcspn(choice, "|");
        if (size == strlen(value) && memcmp(choice, value, size) == 0)
            return index;
        choice += size + (choice[size] == '|');
    }
    complain(PROGRAM, "%s takes %s, not '%s'", option, choices, value);
    return -1;
}

static bool apply_choice(struct options *options, int option, const char *value)
{
    int choice;
    if (option == 'O') {
        choice = choose("-O", "0|1|2", value);
        options->library.flags &= ~(uint32_t)(SPV2MIMG_LITERAL | SPV2MIMG_EXPAND);
        options->library.flags |= choice == 0   ? SPV2MIMG_LITERAL
                                  : choice == 2 ? SPV2MIMG_EXPAND
                                                : 0;
        options->has_level = true;
    } else if (option == LANG) {
        choice = choose("--lang", "glsl|hlsl", value);
        options->language = choice == 0 ? LANGUAGE_GLSL : LANGUAGE_HLSL;
    } else if (option == COLOR) {
        choice = choose("--color", "auto|always|never", value);
        options->colour = (enum colour)choice;
    } else {
        choice = choose("--fail-on", "any|worse", value);
        options->worse_only = choice == 1;
        options->has_fail_on = true;
    }
    return choice >= 0;
}

static bool set_name(const char **field, const char *option, const char *value)
{
    *field = value;
    return value[0] || complain(PROGRAM, "%s needs a name, and got an empty one", option);
}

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

static bool set_emit(struct options *options, const char *name)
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

static bool apply_value(struct options *options, int option, char *value)
{
    switch (option) {
    case INPUT:
        return add_word(&options->inputs, value);
    case INCLUDE:
        return add_word(&options->includes, value);
    case EXCLUDE:
        return add_word(&options->excludes, without_last_slash(value));
    case 'I':
        return add_word(&options->include_folders, value);
    case 'D':
        return add_word(&options->defines, value);
    case 'X':
        return add_word(&options->compiler_options, value);
    case 't':
        return add_targets(options, value);
    case SPEC:
        return add_spec(options, value);
    case ASSUME:
        return add_assumption(options, value);
    case 'j':
        return set_count(&options->jobs, "-j", value);
    case TOP:
        return set_count(&options->top, "--top", value);
    case TOLERANCE:
        return set_tolerance(options, value);
    case 'e':
        return set_name(&options->library.entry, "--entry", value);
    case 'o':
        return set_name(&options->output, "-o", value);
    case OUT_DIR:
        return set_name(&options->out_dir, "--out-dir", value);
    case SAVE_BASELINE:
        return set_name(&options->save_baseline, "--save-baseline", value);
    case BASELINE:
        return set_name(&options->baseline, "--baseline", value);
    case 'S':
        options->stage = find_stage(value, strlen(value));
        return options->stage ||
               complain(PROGRAM, "--stage takes vert, frag, comp or the like, not '%s'", value);
    case EMIT:
        return set_emit(options, value);
    default:
        return apply_choice(options, option, value);
    }
}

static bool apply(struct options *options, int option, char *value)
{
    if (option == RELAXED_PRECISION)
        options->library.flags |= SPV2MIMG_RELAXED_PRECISION;
    else if (option == ROUTINES)
        options->library.flags |= SPV2MIMG_ROUTINES;
    else if (option == VALIDATE)
        options->validate = true;
    else if (option == DIFF)
        options->diff = true;
    else if (option == ALLOW_NEW)
        options->allow_new = true;
    else if (option == 'h')
        options->action = SHOW_HELP;
    else if (option == VERSION)
        options->action = SHOW_VERSION;
    else if (option == LIST_TARGETS)
        options->action = SHOW_TARGETS;
    else
        return apply_value(options, option, value);
    return true;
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

static const char *find_conflict(const struct options *o)
{
    if (o->inputs.count == 0)
        return "no input; --help shows the usage";
    if (o->output && o->out_dir)
        return "-o and --out-dir cannot be used together";
    if (o->diff && o->inputs.count != 2)
        return "--diff takes two inputs, OLD and NEW";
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

static bool settle(struct options *options)
{
    if (options->targets.count == 0 && !add_target(options, DEFAULT_TARGET))
        return false;
    choose_formats(options);
    if (options->format && options->format->routines)
        options->library.flags |= SPV2MIMG_ROUTINES;
    const char *conflict = find_conflict(options);
    return !conflict || complain(PROGRAM, "%s", conflict);
}

bool options_parse(struct options *options, int argc, char **argv)
{
    *options =
        (struct options){.library = {.size = sizeof options->library, .flags = SPV2MIMG_EXPAND}};
    for (;;) {
        const char *word = argv[optind];
        int option = getopt_long(argc, argv, short_options, long_options, NULL);
        if (option == -1)
            break;
        if (option == '?')
            return complain(PROGRAM, "unknown option '%s'; --help shows the usage", word);
        if (option == ':')
            return complain(PROGRAM, "%s needs a value", word);
        if (!apply(options, option, optarg))
            return false;
    }
    while (optind < argc)
        if (!add_word(&options->inputs, argv[optind++]))
            return false;
    return options->action != RUN || settle(options);
}

void options_free(struct options *options)
{
    free(options->inputs.items);
    free(options->includes.items);
    free(options->excludes.items);
    free(options->include_folders.items);
    free(options->defines.items);
    free(options->compiler_options.items);
    free(options->targets.items);
    free(options->specs);
    free(options->assumptions);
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
        .entries = {&options->library.entry, options->library.entry != NULL},
        .language = options->language == LANGUAGE_UNKNOWN ? NULL : language,
        .stage = options->stage,
        .defines = strings_of(options->defines),
        .compiler_options = strings_of(options->compiler_options),
        .includes = strings_of(options->includes),
        .excludes = strings_of(options->excludes),
    };
}
