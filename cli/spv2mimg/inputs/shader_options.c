#include "cli/spv2mimg/inputs/shader_options.h"

#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

/* The last value given for an id holds. */
static bool add_spec(struct shader_options *options, const char *text, struct text *cause)
{
    struct spv2mimg_spec spec;
    spec.value = read_decimal(text, '=', &spec.id);
    if (!spec.value || !is_constant_value(spec.value))
        return fail(cause, "--spec takes ID=VALUE, with a number, true or false, not '%s'", text);

    size_t count = options->spec_count, at = 0;
    struct spv2mimg_spec *specs =
        array_grow(options->specs, count, &options->spec_capacity, sizeof *specs);
    if (!specs)
        return fail(cause, NO_MEMORY);
    options->specs = specs;
    while (at < count && specs[at].id < spec.id)
        at++;
    if (at == count || specs[at].id != spec.id) {
        memmove(specs + at + 1, specs + at, (count - at) * sizeof *specs);
        options->spec_count++;
    }
    specs[at] = spec;
    return true;
}

static size_t macro_name_size(const char *define)
{
    return strcspn(define, "=(");
}

size_t find_macro(const struct words *defines, const char *define)
{
    size_t size = macro_name_size(define), at = 0;
    while (at < defines->count && (macro_name_size(defines->items[at]) != size ||
                                   strncmp(defines->items[at], define, size) != 0))
        at++;
    return at;
}

static bool add_entry(struct words *entries, const char *name, struct text *cause)
{
    if (!name[0])
        return fail(cause, "--entry needs a name, and got an empty one");
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i], name) == 0)
            return true;
    return words_add(entries, name) || fail(cause, NO_MEMORY);
}

bool shader_options_set(struct shader_options *options, enum shader_option option,
                        const char *value, struct text *cause)
{
    switch (option) {
    case OPTION_DEFINE:
        return words_add(&options->defines, value) || fail(cause, NO_MEMORY);
    case OPTION_INCLUDE_FOLDER:
        return words_add(&options->include_folders, value) || fail(cause, NO_MEMORY);
    case OPTION_ENTRY:
        return add_entry(&options->entries, value, cause);
    case OPTION_STAGE:
        options->stage = find_stage(value, strlen(value));
        return options->stage ||
               fail(cause, "--stage takes vert, frag, comp or the like, not '%s'", value);
    case OPTION_WEIGHT:
        options->weight = value[strspn(value, "0123456789.")] ? 0 : strtod(value, NULL);
        return options->weight > 0 ||
               fail(cause, "--weight takes a number above 0, such as 0.25, not '%s'", value);
    case OPTION_BUDGET:
        options->has_budget = true;
        return read_decimal(value, '\0', &options->budget) ||
               fail(cause, "--budget takes a number of image instructions, not '%s'", value);
    default:
        return add_spec(options, value, cause);
    }
}

static void write_option(struct text *out, const char *option, const char *value)
{
    if (out->size > 0)
        text_char(out, ' ');
    text_put(out, option);
    text_put(out, value);
}

void shader_options_write(struct text *out, const struct shader_options *options, const char *entry)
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
    if (entry)
        write_option(out, "-e ", entry);
}

void shader_options_free(struct shader_options *options)
{
    free(options->defines.items);
    free(options->include_folders.items);
    free(options->entries.items);
    free(options->specs);
}
