#include "cli/spv2mimg/options.h"

#include "cli/os/file.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <getopt.h>

enum { MAX_TOLERANCE = 1000000, DEFAULT_TIMEOUT = 60, MAX_TIMEOUT = 86400 };

static bool add_input(struct options *options, char *path, bool is_list, struct text *cause)
{
    options->list_count += is_list;
    struct given_input input = {os_use_slashes(path), is_list};
    return ARRAY_PUSH(options->inputs, options->input_count, options->input_capacity, input) ||
           fail(cause, NO_MEMORY);
}

static bool add_target(struct options *options, const char *name, struct text *cause)
{
    const struct mimg_target *target = mimg_lookup_target(name);
    if (!target && mimg_is_later_generation(name))
        return fail(cause, "generations after GFX12 are not supported yet: '%s'", name);
    if (!target && mimg_suggest_target(name))
        return fail(cause, "unknown target '%s'; did you mean '%s'?", name,
                    mimg_suggest_target(name));
    if (!target)
        return fail(cause, "unknown target '%s'; --list-targets shows the names", name);
    if (!(target->features & MIMG_HAS_IMAGES))
        return fail(cause, "%s has no image instructions", name);

    struct targets *targets = &options->targets;
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i] == target)
            return true;
    return ARRAY_PUSH(targets->items, targets->count, options->target_capacity, target) ||
           fail(cause, NO_MEMORY);
}

bool options_add_targets(struct options *options, const char *list, struct text *cause)
{
    do {
        char name[64] = "";
        list += strspn(list, " ");
        size_t size = strcspn(list, ",");
        memcpy(name, list, size < sizeof name ? size : sizeof name - 1);
        if (!add_target(options, name, cause))
            return false;
        list += size;
    } while (*list++ == ',');
    return true;
}

static bool add_word(struct words *words, const char *word, struct text *cause)
{
    return words_add(words, word) || fail(cause, NO_MEMORY);
}

static bool set_count(size_t *field, const char *option, const char *text, struct text *cause)
{
    uint32_t count;
    if (!read_decimal(text, '\0', &count) || count == 0)
        return fail(cause, "%s takes a number from 1 up, not '%s'", option, text);
    *field = count;
    return true;
}

static bool set_timeout(struct options *options, const char *text, struct text *cause)
{
    uint32_t *seconds = &options->compiler_timeout;
    return (read_decimal(text, '\0', seconds) && *seconds > 0 && *seconds <= MAX_TIMEOUT) ||
           fail(cause, "--compiler-timeout takes seconds from 1 to %d, not '%s'", MAX_TIMEOUT,
                text);
}

static bool set_tolerance(struct options *options, const char *text, struct text *cause)
{
    const char *end = read_fraction(text, &options->tolerance);
    options->has_tolerance = true;
    if (end && (!*end || strcmp(end, "%") == 0) && options->tolerance <= MAX_TOLERANCE)
        return true;
    return fail(cause, "--tolerance takes a percentage from 0 to %d, such as 2.5, not '%s'",
                MAX_TOLERANCE, text);
}

static bool set_name(const char **field, const char *option, const char *value, struct text *cause)
{
    *field = value;
    return value[0] || fail(cause, "%s needs a name, and got an empty one", option);
}

static bool apply_choice(struct options *options, enum option_id option, const char *value,
                         struct text *cause)
{
    int choice = option_choice(option, value, cause);
    if (choice < 0)
        return false;
    if (option == OPTION_LEVEL) {
        options->library.flags = with_level(options->library.flags, (enum baseline_level)choice);
        options->has_level = true;
    } else if (option == OPTION_FAIL_ON) {
        options->fail_on = (enum fail_on)choice;
        options->has_fail_on = true;
    } else if (option == OPTION_COLOR) {
        options->colour = (enum colour)choice;
    } else {
        options->emit = value;
    }
    return true;
}

static bool apply_value(struct options *options, enum option_id option, char *value,
                        struct text *cause)
{
    switch (option) {
    case OPTION_INPUTS:
        return add_input(options, value, true, cause);
    case OPTION_INCLUDE:
        return add_word(&options->includes, os_use_slashes(value), cause);
    case OPTION_EXCLUDE:
        return add_word(&options->excludes, without_last_slash(os_use_slashes(value)), cause);
    case OPTION_INCLUDE_FOLDER:
        return add_word(&options->shader.include_folders, os_use_slashes(value), cause);
    case OPTION_COMPILER:
        return template_parse(&options->compiler, value, cause);
    case OPTION_COMPILER_TIMEOUT:
        return set_timeout(options, value, cause);
    case OPTION_COMPILER_OPTION:
        return add_word(&options->compiler_options, value, cause);
    case OPTION_TARGET:
        return options_add_targets(options, value, cause);
    case OPTION_JOBS:
        return set_count(&options->jobs, "-j", value, cause);
    case OPTION_TOP:
        return set_count(&options->top, "--top", value, cause);
    case OPTION_TOLERANCE:
        return set_tolerance(options, value, cause);
    case OPTION_OUTPUT:
        return set_name(&options->output, "-o", os_use_slashes(value), cause);
    case OPTION_OUT_DIR:
        return set_name(&options->out_dir, "--out-dir", os_use_slashes(value), cause);
    case OPTION_SAVE_BASELINE:
        return set_name(&options->save_baseline, "--save-baseline", os_use_slashes(value), cause);
    case OPTION_BASELINE:
        return set_name(&options->baseline, "--baseline", os_use_slashes(value), cause);
    case OPTION_SINCE:
        return set_name(&options->since, "--since", value, cause);
    case OPTION_LEVEL:
    case OPTION_FAIL_ON:
    case OPTION_COLOR:
    case OPTION_EMIT:
        return apply_choice(options, option, value, cause);
    default:
        return shader_option_parse(option, value, cause) &&
               (shader_options_set(&options->shader, option, value) || fail(cause, NO_MEMORY));
    }
}

static bool apply(struct options *options, enum option_id option, char *value, struct text *cause)
{
    if (option == OPTION_ROUTINES)
        options->library.flags |= SPV2MIMG_ROUTINES;
    else if (option == OPTION_VALIDATE)
        options->validate = true;
    else if (option == OPTION_DIFF)
        options->diff = true;
    else if (option == OPTION_ALLOW_NEW)
        options->allow_new = true;
    else if (option == OPTION_HELP)
        options->action = SHOW_HELP;
    else if (option == OPTION_VERSION)
        options->action = SHOW_VERSION;
    else if (option == OPTION_LIST_TARGETS)
        options->action = SHOW_TARGETS;
    else
        return apply_value(options, option, value, cause);
    return true;
}

/* The table, as getopt_long wants it. */
struct syntax {
    char letters[sizeof "-:" + OPTION_COUNT * sizeof "x"];
    struct option names[OPTION_COUNT + 1];
    int codes[OPTION_COUNT];
};
enum { INPUT_CODE = 1, FIRST_LONG_CODE = 256 };

static void describe_syntax(struct syntax *syntax)
{
    /* The '-' yields inputs in place; the ':' tells a missing value from a wrong name. */
    *syntax = (struct syntax){.letters = "-:"};
    char *letter = syntax->letters + strlen(syntax->letters);
    struct option *name = syntax->names;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const struct option_row *row = &option_table[i];
        syntax->codes[i] = row->letter ? row->letter[1] : FIRST_LONG_CODE + i;
        if (row->letter)
            *letter++ = row->letter[1];
        if (row->letter && row->value)
            *letter++ = ':';
        if (row->name)
            *name++ = (struct option){row->name + strlen("--"),
                                      row->value ? required_argument : no_argument, NULL,
                                      syntax->codes[i]};
    }
}

static bool apply_words(struct options *options, int argc, char **argv, struct text *cause)
{
    struct syntax syntax;
    describe_syntax(&syntax);
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, syntax.letters, syntax.names, NULL);
        if (code == -1)
            break;
        if (code == '?')
            return fail(cause, "unknown option '%s'; --help shows the usage", word);
        if (code == ':')
            return fail(cause, "%s needs a value", word);
        enum option_id option = 0;
        while (option < OPTION_COUNT && syntax.codes[option] != code)
            option++;
        if (code == INPUT_CODE ? !add_input(options, optarg, false, cause)
                               : !apply(options, option, optarg, cause))
            return false;
    }
    while (optind < argc)
        if (!add_input(options, argv[optind++], false, cause))
            return false;
    return true;
}

bool options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .library = {.size = sizeof options->library, .flags = SPV2MIMG_EXPAND},
        .compiler_timeout = DEFAULT_TIMEOUT,
    };
    struct text cause = {0};
    bool parsed =
        apply_words(options, argc, argv, &cause) || complain_at(PROGRAM, 0, cause_of(&cause));
    text_free(&cause);
    return parsed && (options->action != RUN || options_settle(options));
}

void options_free(struct options *options)
{
    shader_options_free(&options->shader);
    template_free(&options->compiler);
    free(options->inputs);
    free(options->includes.items);
    free(options->excludes.items);
    free(options->compiler_options.items);
    free(options->targets.items);
}
