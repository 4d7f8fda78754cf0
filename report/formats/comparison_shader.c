/* One shader's changes in words. */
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
        if (place->line == 0) {
            text_put(out, i ? ", \"" : "\"");
            text_plain(out, place->file);
            text_char(out, '"');
            continue;
        }
        bool same_file = i > 0 && strcmp(place[-1].file, place->file) == 0;
        if (!same_file) {
            text_put(out, i ? ", " : "");
            text_plain(out, place->file);
        }
        text_char(out, same_file ? ',' : ':');
        text_number(out, place->line);
    }
    text_put(out, places->has_more ? " and more" : "");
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
    if (changes->count == 0 && changes->before.weight == changes->after.weight) {
        struct source_lines places = changed_places(pair);
        text_put(out, "  the same instructions");
        text_put(out, places.count ? ", but see " : "");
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
    if (before.open == after.open && before.nesting == after.nesting &&
        before.known != after.known) {
        bool rose = after.known > before.known;
        text_put(out, rose ? " (+" : " (-");
        text_real(out, rose ? after.known - before.known : before.known - after.known);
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
    static const char *const apart[] = {[REFUSED] = "refused",
                                        [QUERY] = "size queries",
                                        [UNUSED] = "unused",
                                        [WARNING] = "executions with a warning"};
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        write_total(out, measure_name(i), before->cost.of[i], after->cost.of[i]);
    for (size_t i = REFUSED; i < CLASS_COUNT; i++)
        write_total(out, apart[i], before->classes[i], after->classes[i]);
}

static void write_weighted(struct text *out, const struct side *before, const struct side *after)
{
    if (before->weight == 1 && after->weight == 1)
        return;
    write_total(out, "weight", (struct amount){.known = before->weight},
                (struct amount){.known = after->weight});
    write_total(out, "image instructions, times the weight", side_instructions(before),
                side_instructions(after));
}

/* Writes the measures from `first` on that differ, and returns whether there were any. */
static bool write_path(struct text *out, const char *indent, const char *name,
                       const struct cost *before, const struct cost *after, enum measure first)
{
    bool any = false;
    for (enum measure i = first; i < MEASURE_COUNT; i++) {
        if (order_amounts(before->of[i], after->of[i]) == 0)
            continue;
        text_format(out, "%s%s%s%s ", any ? "" : indent, any ? "" : name, any ? ", " : ": ",
                    measure_name(i));
        describe_step(out, before->of[i], after->of[i]);
        any = true;
    }
    text_put(out, any ? "\n" : "");
    return any;
}

static bool says_more(const struct changes *changes, enum path path)
{
    const struct side *before = &changes->before, *after = &changes->after;
    for (enum measure i = 0; i < DEPTH; i++)
        if (order_amounts(before->paths[path].of[i], before->totals.cost.of[i]) != 0 ||
            order_amounts(after->paths[path].of[i], after->totals.cost.of[i]) != 0)
            return true;
    return false;
}

static void write_early_outs(struct text *out, const char *indent, const char *lead,
                             const struct source_lines *places)
{
    if (places->count == 0)
        return;
    text_format(out, "%s%s ", indent, lead);
    write_places(out, places);
    text_char(out, '\n');
}

void describe_paths(struct text *out, const struct changes *changes, const char *indent)
{
    static const char *const names[PATH_COUNT] = {
        [SHORTEST] = "shortest path",
        [LONGEST] = "longest path",
        [SHORTEST_IF_TWICE] = "shortest path, if each loop of unknown count runs twice",
        [SHORTEST_KEPT] = "shortest path of a pixel that is not discarded",
    };
    const struct cost *before = changes->before.paths, *after = changes->after.paths;
    if (!changes->before.has_paths || !changes->after.has_paths)
        return;
    bool told = false, same_longest = order_costs(&before[LONGEST], &after[LONGEST]) == 0;
    for (enum path path = 0; path < PATH_COUNT && !told; path++)
        if (path != LONGEST && (says_more(changes, path) || same_longest))
            told = write_path(out, indent, names[path], &before[path], &after[path], INSTRUCTIONS);
    /* An unchanged longest path explains why higher totals pass. */
    bool differs = says_more(changes, LONGEST);
    if (!write_path(out, indent, names[LONGEST], &before[LONGEST], &after[LONGEST],
                    differs ? INSTRUCTIONS : DEPTH) &&
        differs)
        text_format(out, "%s%s: no change\n", indent, names[LONGEST]);
    write_early_outs(out, indent, "early-out removed: the old", &changes->before.early_outs);
    write_early_outs(out, indent, "early-out added:", &changes->after.early_outs);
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

void describe_verdict(struct text *out, const struct verdict *verdict)
{
    if (verdict->grade == NEUTRAL)
        return;
    text_put(out, grade_name(verdict->grade));
    if (verdict->allowed_by)
        text_format(out, " by %s", verdict->allowed_by);
    text_put(out, " (");
    text_plain(out, verdict->reason);
    text_char(out, ')');
}

static void write_heading(struct text *out, const struct difference *difference,
                          const struct target_difference *target)
{
    static const enum style styles[GRADE_COUNT] = {[NEUTRAL] = STYLE_BOLD,
                                                   [BETTER] = STYLE_GREEN,
                                                   [ALLOWED] = STYLE_YELLOW,
                                                   [UNCLEAR] = STYLE_YELLOW,
                                                   [WORSE] = STYLE_RED};
    text_style(out, STYLE_BOLD);
    text_format(out, "%s ", status_name(difference->pair.before, difference->pair.after));
    text_plain(out, difference->group->label);
    text_put(out, " on ");
    describe_targets(out, difference, target);
    text_style(out, styles[target->verdict.grade]);
    text_put(out, target->verdict.grade == NEUTRAL ? "" : ": ");
    describe_verdict(out, &target->verdict);
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

void describe_renaming(struct text *out, const struct difference *difference)
{
    text_put(out, "renamed ");
    text_plain(out, difference->pair.before->name);
    text_put(out, " to ");
    text_plain(out, difference->pair.after->name);
    if (difference->group->count > 1)
        text_format(out, " and %zu more", difference->group->count - 1);
}

void describe_difference(struct text *out, const struct difference *difference)
{
    if (difference->renamed) {
        text_style(out, STYLE_BOLD);
        describe_renaming(out, difference);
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
        write_weighted(out, &changes->before, &changes->after);
        text_char(out, '\n');
    }
}
