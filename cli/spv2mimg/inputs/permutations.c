#include "cli/spv2mimg/inputs/permutations.h"

#include "report/array.h"

static bool is_named(const struct list_option *option)
{
    return option->kind != TOP_LINE || option->values.count > 1;
}

/* Of -D and --spec. A later option for the same macro or id takes its place. */
static bool is_axis(const struct list_option *option, const struct list_option *line)
{
    if (option->values.count < 2 || option->option == OPTION_ENTRY)
        return false;
    for (; line != option; line = line->earlier)
        if (line->option == option->option && have_same_key(line->text, option->text))
            return false;
    return true;
}

static const struct list_option *find_last(const struct list_option *line, enum option_id option)
{
    while (line && line->option != option)
        line = line->earlier;
    return line;
}

bool line_has(const struct list_option *line, enum option_id option)
{
    return find_last(line, option);
}

static const struct words *entries_of(const struct list_option *line,
                                      const struct shader_options *common, bool *named)
{
    const struct list_option *own = find_last(line, OPTION_ENTRY);
    bool is_own = own && (is_named(own) || common->entries.count == 0);
    *named = is_own ? is_named(own) : common->entries.count > 1;
    return is_own ? &own->values : &common->entries;
}

size_t count_permutations(const struct list_option *line, const struct shader_options *common)
{
    bool named;
    uint64_t count = entries_of(line, common, &named)->count;
    count += count == 0;
    for (const struct list_option *o = line; o && count <= MAX_PERMUTATIONS; o = o->earlier)
        count *= is_axis(o, line) ? o->values.count : 1;
    return count <= MAX_PERMUTATIONS ? (size_t)count : MAX_PERMUTATIONS + 1;
}

/* One value of an option. */
struct choice {
    const struct list_option *of;
    const char *value;
};

struct chooser {
    const struct shader_options *common;
    bool names_only;
    struct choice *choices; /* from the last option back */
    size_t count, capacity;
    struct shader_options *chosen;
    bool failed;
};

/* The index is a number with a digit for each axis. The entries' is the lowest. */
static void take_digits(struct chooser *c, const struct list_option *line, size_t index)
{
    bool named;
    const struct words *entries = entries_of(line, c->common, &named);
    if (entries->count > 0 && (named || !c->names_only))
        c->failed |= !words_add(&c->chosen->entries, entries->items[index % entries->count]);
    index /= entries->count ? entries->count : 1;

    for (const struct list_option *o = line; o && !c->failed; o = o->earlier) {
        size_t base = is_axis(o, line) ? o->values.count : 1;
        if (o->option == OPTION_ENTRY || base < o->values.count)
            continue;
        struct choice choice = {o, o->values.items[index % base]};
        c->failed = !ARRAY_PUSH(c->choices, c->count, c->capacity, choice);
        index /= base;
    }
}

static void apply_choices(struct chooser *c, bool named)
{
    for (size_t i = c->count; i-- > 0;) {
        struct choice choice = c->choices[i];
        enum option_id option = choice.of->option;
        if (is_named(choice.of) != named || option == OPTION_INCLUDE_FOLDER)
            continue;
        c->failed |= option == OPTION_DEFINE ? !shader_options_define(c->chosen, choice.value)
                                             : !shader_options_set(c->chosen, option, choice.value);
    }
}

/* The nearest line's are searched first, and neighbours in their order. */
static void add_folders(struct chooser *c, bool named)
{
    for (size_t first = 0, end = 0; first < c->count; first = end) {
        const struct list_option *group = c->choices[first].of;
        while (end < c->count && c->choices[end].of->kind == group->kind &&
               c->choices[end].of->shaders_above == group->shaders_above)
            end++;
        for (size_t i = end; i-- > first;) {
            const struct list_option *o = c->choices[i].of;
            if (o->option == OPTION_INCLUDE_FOLDER && is_named(o) == named)
                c->failed |=
                    !words_add(&c->chosen->include_folders, c->names_only ? o->text : o->folder);
        }
    }
}

bool choose_permutation(const struct list_option *line, const struct shader_options *common,
                        size_t index, struct shader_options *chosen)
{
    struct chooser c = {common, .chosen = chosen};
    shader_options_clear(chosen);
    take_digits(&c, line, index);
    apply_choices(&c, false);
    c.failed |= !shader_options_override(chosen, common);
    apply_choices(&c, true);
    chosen->language = common->language ? common->language : chosen->language;

    add_folders(&c, true);
    for (size_t i = 0; i < common->include_folders.count; i++)
        c.failed |= !words_add(&chosen->include_folders, common->include_folders.items[i]);
    add_folders(&c, false);
    free(c.choices);
    return !c.failed;
}

void name_permutation(struct text *out, const struct list_option *line,
                      const struct shader_options *common, size_t index,
                      struct shader_options *scratch)
{
    struct chooser c = {common, .names_only = true, .chosen = scratch};
    shader_options_clear(scratch);
    take_digits(&c, line, index);
    apply_choices(&c, true);
    add_folders(&c, true);
    words_sort(&scratch->defines);
    shader_options_write(out, scratch);
    out->failed |= c.failed;
    free(c.choices);
}
