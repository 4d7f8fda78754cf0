/* A comparison as GitHub Actions' annotations. A step shows only ten of each level. */
#include "report/array.h"
#include "report/formats/comparison.h"
#include "report/path.h"

struct annotation {
    enum grade grade; /* NEUTRAL for a change that is not to blame */
    bool broken;
    struct cost rise;
    size_t order;
    struct text command; /* all but its level */
};

struct annotator {
    const struct comparison *comparison;
    struct annotation *items;
    size_t count, capacity;
    struct text message, path;
    bool failed;
};

/* Adds the message at one place. A line of 0 stands for the whole file. */
static void add_at(struct annotator *a, struct annotation annotation, struct source_line place)
{

    /* GitHub would not find a file by the "." and ".." that an #include leaves. */
    a->path.size = 0;
    path_append(&a->path, place.file);
    struct text *command = &annotation.command;
    text_put(command, "file=");
    text_github(command, text_string(&a->path), true);
    if (place.line)
        text_format(command, ",line=%u", place.line);
    text_put(command, ",title=spv2mimg::");
    text_github(command, text_string(&a->message), false);
    text_char(command, '\0');
    annotation.order = a->count;
    if (command->failed || !LIST_PUSH(a, annotation)) {
        a->failed = true;
        text_free(command);
    }
}

/* Adds the message, without its last newline, at each place or else on the shader's file. */
static void add(struct annotator *a, struct annotation annotation, const struct pair *pair,
                const struct source_lines *places)
{
    const struct shader *shader = pair_shader(pair);
    a->message.size -= a->message.size > 0;
    if (places->count == 0)
        add_at(a, annotation, (struct source_line){shader->path ? shader->path : shader->name, 0});
    for (size_t i = 0; i < places->count; i++)
        add_at(a, annotation, places->items[i]);
    a->message.size = 0;
}

static struct cost rise_of(const struct change *change)
{
    struct totals before = {0}, after = {0};
    totals_add(&before, change->before);
    totals_add(&after, change->after);
    return cost_excess(&after.cost, &before.cost);
}

static void begin_message(struct annotator *a, const char *status,
                          const struct difference *difference,
                          const struct target_difference *target)
{
    text_format(&a->message, "%s on ", status);
    describe_targets(&a->message, difference, target);
    text_put(&a->message, ": ");
}

/* For what no one entry explains, such as a dropped early-out. */
static void annotate_paths(struct annotator *a, const struct difference *difference,
                           const struct target_difference *target)
{
    struct annotation annotation = {
        .grade = target->verdict.grade,
        .rise = side_rise(&target->changes.before, &target->changes.after),
    };
    begin_message(a, "changed", difference, target);
    text_plain(&a->message, target->verdict.reason[0] ? target->verdict.reason : "other paths");
    text_char(&a->message, '\n');
    describe_paths(&a->message, &target->changes, "");
    struct source_lines places = target->changes.after.early_outs;
    if (places.count == 0)
        places = changed_places(&difference->pair);
    add(a, annotation, &difference->pair, &places);
}

static void annotate_target(struct annotator *a, const struct difference *difference,
                            const struct target_difference *target)
{
    bool worse = target->verdict.grade == WORSE, explained = false;
    const struct changes *changes = changes_to_show(difference, target);
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        bool is_to_blame = worse && is_worse_alone(change);
        struct annotation annotation = {is_to_blame ? WORSE : NEUTRAL,
                                        is_to_blame && target->verdict.broken,
                                        .rise = rise_of(change)};
        explained |= is_to_blame;
        begin_message(a, status_name(change->before, change->after), difference, target);
        describe_change(&a->message, change, "");
        /* What was removed has no line in the new source. */
        add(a, annotation, &difference->pair,
            change->after ? &change->places : &(struct source_lines){0});
    }
    if (changes->count == 0 || (target->verdict.grade >= UNCLEAR && !explained))
        annotate_paths(a, difference, target);
}

/* One target speaks for the shader: the first with its verdict. */
static void annotate_shader(struct annotator *a, const struct difference *difference)
{
    if (difference->renamed) {
        describe_renaming(&a->message, difference);
        text_char(&a->message, '\n');
        add(a, (struct annotation){0}, &difference->pair, &(struct source_lines){0});
    }
    if (difference->worst)
        annotate_target(a, difference, difference->worst);
}

static int order_worst_first(const void *left, const void *right)
{
    const struct annotation *a = left, *b = right;
    int order = THREE_WAY(b->grade, a->grade);
    order = order ? order : THREE_WAY(b->broken, a->broken);
    order = order ? order : order_by_size(&b->rise, &a->rise);
    return order ? order : THREE_WAY(a->order, b->order);
}

static int order_commands(const void *left, const void *right)
{
    const struct annotation *a = left, *b = right;
    int order = strcmp(a->command.bytes, b->command.bytes);
    return order ? order : order_worst_first(a, b);
}

/* An edit to a header changes each shader that includes it in the same way. */
static void drop_repeats(struct annotator *a)
{
    array_sort(a->items, a->count, sizeof *a->items, order_commands);
    size_t kept = 0;
    for (size_t i = 0; i < a->count; i++) {
        if (kept > 0 && strcmp(a->items[kept - 1].command.bytes, a->items[i].command.bytes) == 0)
            text_free(&a->items[i].command);
        else
            a->items[kept++] = a->items[i];
    }
    a->count = kept;
}

void write_annotations(struct text *out, const struct comparison *comparison)
{
    struct annotator a = {.comparison = comparison};
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->differences[i].group->label)
            annotate_shader(&a, &comparison->differences[i]);
    drop_repeats(&a);
    array_sort(a.items, a.count, sizeof *a.items, order_worst_first);
    for (size_t i = 0; i < a.count; i++) {
        enum grade grade = a.items[i].grade;
        const char *level = grade == UNCLEAR ? "warning" : "notice";
        text_format(out, "::%s %s\n", grade_fails(grade, &comparison->policy) ? "error" : level,
                    a.items[i].command.bytes);
        text_free(&a.items[i].command);
    }
    out->failed |= a.failed || a.message.failed || a.path.failed;
    free(a.items);
    TEXTS_FREE(&a.message, &a.path);
}
