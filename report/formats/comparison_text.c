/* A comparison for a terminal or a log. */
#include "report/formats/comparison.h"

const char *status_name(const void *before, const void *after)
{
    if (!before)
        return "added";
    return after ? "changed" : "removed";
}

/* Changes */

/* "0.1|0.2" becomes " (set 0, binding 1 or set 0, binding 2)". */
static void write_slot(struct text *out, const char *slot)
{
    if (strcmp(slot, "-.-") == 0)
        return;
    text_put(out, " (set ");
    for (; *slot; slot++) {
        if (*slot == '.' || *slot == '|')
            text_put(out, *slot == '.' ? ", binding " : " or set ");
        else
            text_char(out, *slot);
    }
    text_char(out, ')');
}

static void write_entry(struct text *out, const char *indent, char sign, const struct entry *entry)
{
    if (!entry)
        return;
    text_style(out, sign == '-' ? STYLE_RED : STYLE_GREEN);
    text_format(out, "%s%c ", indent, sign);
    entry_write(out, entry);
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

void describe_change(struct text *out, const struct change *change, const char *indent)
{
    const char *label = change_label(change);
    text_plain(out, label[0] ? label : "unnamed image");
    write_slot(out, change_entry(change)->slot);
    text_char(out, '\n');
    write_entry(out, indent, '-', change->before);
    write_entry(out, indent, '+', change->after);
}

/* "a.frag:3,9, b.glsl:4" */
static void write_places(struct text *out, const struct source_lines *places)
{
    for (size_t i = 0; i < places->count; i++) {
        const struct source_line *place = &places->items[i];
        bool same_file = i > 0 && strcmp(place[-1].file, place->file) == 0;
        if (!same_file) {
            text_put(out, i ? ", " : "");
            text_plain(out, place->file);
        }
        text_char(out, same_file ? ',' : ':');
        text_number(out, place->line);
    }
}

static void write_changes(struct text *out, const struct pair *pair, const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        text_format(out, "  %-8s", status_name(change->before, change->after));
        write_places(out, &change->places);
        text_put(out, change->places.count ? "  " : "");
        describe_change(out, change, "    ");
    }
    if (changes->count == 0) {
        struct source_lines places = changed_places(pair);
        text_put(out, "  the same instructions, under other branches");
        text_put(out, places.count ? ": " : "");
        write_places(out, &places);
        text_char(out, '\n');
    }
}

/* Totals */

void describe_step(struct text *out, struct amount before, struct amount after)
{
    amount_write(out, before);
    text_put(out, " -> ");
    amount_write(out, after);
    if (before.open == after.open && before.nesting == after.nesting) {
        bool rose = after.known > before.known;
        text_put(out, rose ? " (+" : " (-");
        text_number(out, rose ? after.known - before.known : before.known - after.known);
        text_char(out, ')');
    }
}

static void write_total(struct text *out, const char *name, struct amount before,
                        struct amount after)
{
    if (order_amounts(before, after) == 0)
        return;
    text_format(out, "  %s: ", name);
    describe_step(out, before, after);
    text_char(out, '\n');
}

static void write_totals(struct text *out, const struct totals *before, const struct totals *after)
{
    static const char *const apart[] = {
        [REFUSED] = "refused", [QUERY] = "size queries", [UNUSED] = "unused"};
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        write_total(out, measure_name(i), before->cost.of[i], after->cost.of[i]);
    for (size_t i = REFUSED; i < CLASS_COUNT; i++)
        write_total(out, apart[i], before->classes[i], after->classes[i]);
}

static void write_path(struct text *out, const struct cost *before, const struct cost *after)
{
    const char *separator = "";
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        if (order_amounts(before->of[i], after->of[i]) == 0)
            continue;
        text_format(out, "%s%s ", separator, measure_name(i));
        describe_step(out, before->of[i], after->of[i]);
        separator = ", ";
    }
    text_put(out, separator[0] ? "\n" : "no change\n");
}

void describe_paths(struct text *out, const struct changes *changes, const char *indent)
{
    const struct side *before = &changes->before, *after = &changes->after;
    for (enum path path = 0; path < PATH_COUNT && before->has_paths && after->has_paths; path++) {
        bool as_totals = order_costs(&before->paths[path], &before->totals.cost) == 0 &&
                         order_costs(&after->paths[path], &after->totals.cost) == 0;
        /* An unchanged longest path explains why higher totals pass. */
        bool unchanged = order_costs(&before->paths[path], &after->paths[path]) == 0;
        if (as_totals || (unchanged && path == SHORTEST))
            continue;
        text_format(out, "%s%s path: ", indent, path_name(path));
        write_path(out, &before->paths[path], &after->paths[path]);
    }
}

/* Shaders */

void describe_targets(struct text *out, const struct difference *difference,
                      const struct target_difference *target)
{
    text_put(out, target->changes.target->name);
    for (size_t i = 0; i < difference->target_count; i++)
        if (difference->targets[i].same_as == target)
            text_format(out, ", %s", difference->targets[i].changes.target->name);
}

const struct changes *changes_to_show(const struct difference *difference,
                                      const struct target_difference *target)
{
    const struct changes *newest = &target->changes;
    for (size_t i = 0; i < difference->target_count; i++) {
        const struct target_difference *other = &difference->targets[i];
        if (other->same_as == target && order_targets(other->changes.target, newest->target) > 0)
            newest = &other->changes;
    }
    return newest;
}

static void write_heading(struct text *out, const struct difference *difference,
                          const struct target_difference *target)
{
    const struct pair *pair = &difference->pair;
    text_style(out, STYLE_BOLD);
    text_format(out, "%s ", status_name(pair->before, pair->after));
    text_plain(out, pair_shader(pair)->name);
    text_put(out, " on ");
    describe_targets(out, difference, target);
    if (target->verdict.grade == WORSE) {
        text_style(out, STYLE_RED);
        text_format(out, ": worse (%s)", target->verdict.reason);
    } else if (target->verdict.grade == ALLOWED) {
        text_style(out, STYLE_YELLOW);
        text_format(out, ": allowed by %s (%s)", pair->before ? "--tolerance" : "--allow-new",
                    target->verdict.reason);
    }
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

void describe_renaming(struct text *out, const struct pair *pair)
{
    text_put(out, "renamed ");
    text_plain(out, pair->before->name);
    text_put(out, " to ");
    text_plain(out, pair->after->name);
}

void describe_difference(struct text *out, const struct difference *difference)
{
    if (difference->renamed) {
        text_style(out, STYLE_BOLD);
        describe_renaming(out, &difference->pair);
        text_style(out, STYLE_NONE);
        text_put(out, difference->target_count ? "\n\n" : ": the same instructions\n\n");
    }
    for (size_t i = 0; i < difference->target_count; i++) {
        const struct target_difference *target = &difference->targets[i];
        if (target->same_as)
            continue;
        const struct changes *changes = changes_to_show(difference, target);
        write_heading(out, difference, target);
        write_changes(out, &difference->pair, changes);
        write_totals(out, &changes->before.totals, &changes->after.totals);
        describe_paths(out, changes, "  ");
        text_char(out, '\n');
    }
}

void describe_limited(struct text *out, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->limited.count; i++) {
        text_plain(out, comparison->limited.items[i]->name);
        text_put(out, ": analysis was limited, so a change may be missed or overstated\n");
    }
}

void describe_summary(struct text *out, const struct comparison *comparison)
{
    text_plural(out, comparison->changed, "shader");
    text_format(out, " changed, %zu added, %zu removed", comparison->added, comparison->removed);
    if (comparison->renamed)
        text_format(out, ", %zu renamed", comparison->renamed);
    if (comparison->worse)
        text_format(out, "; %zu worse", comparison->worse);
}

void write_comparison_text(struct text *out, const struct comparison *comparison, bool annotate)
{
    if (comparison->count == 0)
        return;
    for (size_t i = 0; i < comparison->count; i++)
        describe_difference(out, &comparison->differences[i]);
    if (annotate)
        write_annotations(out, comparison);
    describe_limited(out, comparison);
    describe_summary(out, comparison);
    text_char(out, '\n');
}
