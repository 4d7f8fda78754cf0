#include "cli/spv2mimg/options.h"

#include "cli/os/file.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <getopt.h>

#define DEFAULT_TARGET "gfx1030"

enum { MAX_TOLERANCE = 1000000, DEFAULT_TIMEOUT = 60, MAX_TIMEOUT = 86400 };

enum {
    EMIT = OPTION_SPEC + 1,
    OUT_DIR,
    COLOR,
    TOP,
    ASSUME,
    RELAXED_PRECISION,
    ROUTINES,
    VALIDATE,
    INCLUDE,
    EXCLUDE,
    INPUTS,
    LANG,
    COMPILER,
    COMPILER_TIMEOUT,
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
    {"spec", required_argument, NULL, OPTION_SPEC},
    {"weight", required_argument, NULL, OPTION_WEIGHT},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"assume", required_argument, NULL, ASSUME},
    {"entry", required_argument, NULL, 'e'},
    {"relaxed-precision", no_argument, NULL, RELAXED_PRECISION},
    {"routines", no_argument, NULL, ROUTINES},
    {"validate", no_argument, NULL, VALIDATE},
    {"jobs", required_argument, NULL, 'j'},
    {"include", required_argument, NULL, INCLUDE},
    {"exclude", required_argument, NULL, EXCLUDE},
    {"inputs", required_argument, NULL, INPUTS},
    {"lang", required_argument, NULL, LANG},
    {"stage", required_argument, NULL, 'S'},
    {"compiler", required_argument, NULL, COMPILER},
    {"compiler-timeout", required_argument, NULL, COMPILER_TIMEOUT},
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
    return words_add(words, word) || complain(PROGRAM, NO_MEMORY);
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
    const struct mimg_target *target = mimg_lookup_target(name);
    if (!target && mimg_suggest_target(name))
        return complain(PROGRAM, "unknown target '%s'; did you mean '%s'?", name,
                        mimg_suggest_target(name));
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

/* Alphabetical, but lights[].count comes before lights[2].count, which thus overrides it. */
static bool name_precedes(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    if (*a == ']' || *b == ']')
        return *a == ']';
    return strcmp(a, b) < 0;
}

/* They are kept sorted, for baselines. The last value given for a name holds. */
static bool add_assumption(struct options *options, char *text)
{
    char *equals = strrchr(text, '=');
    if (!equals || equals == text || !is_constant_value(equals + 1))
        return complain(PROGRAM,
                        "--assume takes NAME=VALUE, with a number, true or false, not '%s'", text);
    *equals = '\0';

    size_t count = options->library.assumption_count, at = 0;
    struct spv2mimg_assumption *items =
        array_grow(options->assumptions, count, &options->assumption_capacity, sizeof *items);
    if (!items)
        return complain(PROGRAM, NO_MEMORY);
    options->library.assumptions = options->assumptions = items;
    while (at < count && name_precedes(items[at].name, text))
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

static bool set_timeout(struct options *options, const char *text)
{
    uint32_t seconds;
    if (!read_decimal(text, '\0', &seconds) || seconds == 0 || seconds > MAX_TIMEOUT)
        return complain(PROGRAM, "--compiler-timeout takes seconds from 1 to %d, not '%s'",
                        MAX_TIMEOUT, text);
    options->compiler_timeout = seconds;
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
        choice = choose("--fail-on", "any|unclear|worse", value);
        options->fail_on = (enum fail_on)choice;
        options->has_fail_on = true;
    }
    return choice >= 0;
}

static bool set_path(const char **field, const char *option, char *value)
{
    *field = os_use_slashes(value);
    return value[0] || complain(PROGRAM, "%s needs a name, and got an empty one", option);
}

/* The options whose readers give a cause, instead of printing it. */
static bool apply_parsed(struct options *options, int option, const char *value)
{
    struct text cause = {0};
    bool applied =
        option == COMPILER
            ? template_parse(&options->compiler, value, &cause)
            : shader_options_set(&options->shader, (enum shader_option)option, value, &cause);
    if (!applied)
        complain_at(PROGRAM, 0, cause_of(&cause));
    text_free(&cause);
    return applied;
}

static bool apply_value(struct options *options, int option, char *value)
{
    switch (option) {
    case INPUT:
        return arguments_add_path(&options->inputs, os_use_slashes(value));
    case INPUTS:
        return arguments_add_list(&options->inputs, os_use_slashes(value));
    case INCLUDE:
        return add_word(&options->includes, os_use_slashes(value));
    case EXCLUDE:
        return add_word(&options->excludes, without_last_slash(os_use_slashes(value)));
    case OPTION_INCLUDE_FOLDER:
        return apply_parsed(options, option, os_use_slashes(value));
    case OPTION_DEFINE:
    case OPTION_ENTRY:
    case OPTION_STAGE:
    case OPTION_SPEC:
    case OPTION_WEIGHT:
    case OPTION_BUDGET:
    case COMPILER:
        return apply_parsed(options, option, value);
    case COMPILER_TIMEOUT:
        return set_timeout(options, value);
    case 'X':
        return add_word(&options->compiler_options, value);
    case 't':
        return add_targets(options, value);
    case ASSUME:
        return add_assumption(options, value);
    case 'j':
        return set_count(&options->jobs, "-j", value);
    case TOP:
        return set_count(&options->top, "--top", value);
    case TOLERANCE:
        return set_tolerance(options, value);
    case 'o':
        return set_path(&options->output, "-o", value);
    case OUT_DIR:
        return set_path(&options->out_dir, "--out-dir", value);
    case SAVE_BASELINE:
        return set_path(&options->save_baseline, "--save-baseline", value);
    case BASELINE:
        return set_path(&options->baseline, "--baseline", value);
    case EMIT:
        return options_set_emit(options, value);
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

bool options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .library = {.size = sizeof options->library, .flags = SPV2MIMG_EXPAND},
        .compiler_timeout = DEFAULT_TIMEOUT,
    };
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
        if (!apply(options, INPUT, argv[optind++]))
            return false;
    if (options->targets.count == 0 && !add_target(options, DEFAULT_TARGET))
        return false;
    return options->action != RUN || options_settle(options);
}

void options_free(struct options *options)
{
    arguments_free(&options->inputs);
    shader_options_free(&options->shader);
    template_free(&options->compiler);
    free(options->includes.items);
    free(options->excludes.items);
    free(options->compiler_options.items);
    free(options->targets.items);
    free(options->assumptions);
}
