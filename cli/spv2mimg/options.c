#include "cli/spv2mimg/options.h"

#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <ctype.h>
#include <getopt.h>

#define DEFAULT_TARGET "gfx1030"

enum {
    EMIT = 256,
    OUT_DIR,
    COLOR,
    SPEC,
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
    {"spec", required_argument, NULL, SPEC},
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

static bool set_jobs(struct options *options, const char *text)
{
    uint32_t jobs;
    if (!read_decimal(text, '\0', &jobs) || jobs == 0)
        return complain(PROGRAM, "-j takes a number from 1 up, not '%s'", text);
    options->jobs = jobs;
    return true;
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
    case 'j':
        return set_jobs(options, value);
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
        options->format = format_find(value);
        return options->format ||
               complain(PROGRAM, "--emit takes listing|asm|bin|json|csv|stats|table, not '%s'",
                        value);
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

static const char *find_conflict(const struct options *o)
{
    if (o->inputs.count == 0)
        return "no input; --help shows the usage";
    if (o->output && o->out_dir)
        return "-o and --out-dir cannot be used together";
    if (o->diff && o->inputs.count != 2)
        return "--diff takes two inputs, OLD and NEW";
    if (o->diff && (o->baseline || o->save_baseline || o->format))
        return "--diff cannot be used with --baseline, --save-baseline, --emit or --out-dir";
    if (o->has_fail_on && !options_compare(o))
        return "--fail-on needs --baseline or --diff";
    if (o->baseline && o->format && !o->out_dir && (!o->output || strcmp(o->output, "-") == 0))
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
    bool wants_format = !options_tally(options) || options->out_dir ||
                        (options->output && !options_compare(options));
    if (!options->format && wants_format)
        options->format = format_at(0);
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
}

static void describe_words(struct text *out, const char *option, const char *const *words,
                           size_t count)
{
    for (size_t i = 0; i < count && words[i]; i++) {
        text_format(out, " %s ", option);
        text_quoted(out, words[i]);
    }
}

/* -I is left out, because its folders differ from machine to machine. */
void options_describe(const struct options *options, struct text *out)
{
    if (options->library.flags & SPV2MIMG_LITERAL)
        text_put(out, " -O0");
    if (options->library.flags & SPV2MIMG_RELAXED_PRECISION)
        text_put(out, " --relaxed-precision");
    for (size_t i = 0; i < options->library.spec_count; i++)
        text_format(out, " --spec %u=%s", options->specs[i].id, options->specs[i].value);
    describe_words(out, "--entry", &options->library.entry, 1);
    if (options->language != LANGUAGE_UNKNOWN)
        text_put(out, options->language == LANGUAGE_HLSL ? " --lang hlsl" : " --lang glsl");
    describe_words(out, "--stage", &options->stage, 1);
    describe_words(out, "-D", options->defines.items, options->defines.count);
    describe_words(out, "-X", options->compiler_options.items, options->compiler_options.count);
    describe_words(out, "--include", options->includes.items, options->includes.count);
    describe_words(out, "--exclude", options->excludes.items, options->excludes.count);
}
