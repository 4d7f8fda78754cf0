#include "report/compare/settings.h"

#include "report/array.h"

static const uint32_t level_flags[] = {
    [LEVEL_LITERAL] = SPV2MIMG_LITERAL,
    [LEVEL_SUMMARISED] = 0,
    [LEVEL_EXPANDED] = SPV2MIMG_EXPAND,
};

enum baseline_level level_of(uint32_t flags)
{
    if (flags & SPV2MIMG_LITERAL)
        return LEVEL_LITERAL;
    return flags & SPV2MIMG_EXPAND ? LEVEL_EXPANDED : LEVEL_SUMMARISED;
}

uint32_t with_level(uint32_t flags, enum baseline_level level)
{
    return (flags & ~level_flags[level_of(flags)]) | level_flags[level];
}

int order_targets(const struct mimg_target *a, const struct mimg_target *b)
{
    int order = THREE_WAY(a->generation, b->generation);
    return order || a == b ? order : strcmp(a->name, b->name);
}

size_t settings_find_target(const struct settings *settings, const char *name)
{
    size_t index = 0;
    while (index < settings->targets.count &&
           strcmp(settings->targets.items[index]->name, name) != 0)
        index++;
    return index;
}

const struct mimg_target *settings_next_target(const struct settings *settings,
                                               const struct mimg_target *last)
{
    struct targets targets = settings->targets;
    const struct mimg_target *next = NULL;
    for (size_t i = 0; i < targets.count; i++) {
        const struct mimg_target *target = targets.items[i];
        if ((!last || order_targets(target, last) > 0) &&
            (!next || order_targets(target, next) < 0))
            next = target;
    }
    return next;
}

void settings_write_targets(struct text *out, const struct settings *settings)
{
    const struct mimg_target *last = NULL;
    for (const struct mimg_target *next; (next = settings_next_target(settings, last)); last = next)
        text_format(out, "%c%s", last ? ',' : ' ', next->name);
}

static void write_option(struct text *out, const char *option, const char *value)
{
    if (!value)
        return;
    text_format(out, " %s ", option);
    text_quoted(out, value);
}

static void write_each(struct text *out, const char *option, struct strings values)
{
    for (size_t i = 0; i < values.count; i++)
        write_option(out, option, values.items[i]);
}

/* The index of the first in order after `last`, or the count. */
static size_t next_value(struct strings values, const char *last)
{
    size_t next = values.count;
    for (size_t i = 0; i < values.count; i++)
        if (strcmp(values.items[i], last) > 0 &&
            (next == values.count || strcmp(values.items[i], values.items[next]) < 0))
            next = i;
    return next;
}

/* For an option whose order makes no difference. Each value is written once. */
static void write_sorted(struct text *out, const char *option, struct strings values)
{
    for (size_t i = next_value(values, ""); i < values.count;
         i = next_value(values, values.items[i]))
        write_option(out, option, values.items[i]);
}

/* Stored baselines hold this text, so the order and spelling of the options must stay. */
void settings_write_options(struct text *out, const struct settings *settings)
{
    const struct spv2mimg_options *library = &settings->library;
    if (library->flags & SPV2MIMG_RELAXED_PRECISION)
        text_put(out, " --relaxed-precision");
    for (size_t i = 0; i < library->spec_count; i++)
        text_format(out, " --spec %u=%s", library->specs[i].id, library->specs[i].value);
    for (size_t i = 0; i < library->assumption_count; i++) {
        text_put(out, " --assume ");
        text_plain(out, library->assumptions[i].name);
        text_format(out, "=%s", library->assumptions[i].value);
    }
    write_sorted(out, "--entry", settings->entries);
    if (settings->language)
        text_format(out, " --lang %s", settings->language);
    write_option(out, "--stage", settings->stage);
    write_each(out, "-D", settings->defines);
    write_each(out, "-X", settings->compiler_options);
    write_option(out, "--compiler", settings->compiler);
    write_each(out, "--include", settings->includes);
    write_each(out, "--exclude", settings->excludes);
}
