/* Words what changes.c finds in each pair of shaders. */
#include "report/compare/compare.h"

#include "report/compare/changes.h"
#include "report/compare/pairs.h"
#include "report/path.h"

#include <stdlib.h>

struct writer {
    const struct comparison *comparison;
    struct text *out;
    struct changes changes;
    struct text message, path;
    size_t changed, added, removed, renamed, worse; /* shaders */
};

static const char *verb_of(const void *before, const void *after)
{
    return !before ? "added" : !after ? "removed" : "changed";
}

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

static void write_resource(struct text *out, const struct entry *entry)
{
    text_plain(out, entry->label[0] ? entry->label : "unnamed image");
    write_slot(out, entry->slot);
}

static void write_side(struct text *out, enum style style, const char *lead,
                       const struct entry *entry)
{
    if (!entry)
        return;
    text_style(out, style);
    text_put(out, lead);
    entry_write(out, entry);
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

static void write_change(struct text *out, const struct change *change)
{
    const struct entry *entry = change_entry(change);
    text_format(out, "  %-8s", verb_of(change->before, change->after));
    text_plain(out, entry->file);
    for (size_t i = 0; i < ENTRY_LINES && entry->lines[i]; i++)
        text_format(out, "%c%u", i ? ',' : ':', entry->lines[i]);
    if (entry->lines[0])
        text_put(out, "  ");
    write_resource(out, entry);
    text_char(out, '\n');
    write_side(out, STYLE_RED, "    - ", change->before);
    write_side(out, STYLE_GREEN, "    + ", change->after);
}

static void write_total(struct text *out, const char *name, struct amount before,
                        struct amount after)
{
    if (order_amounts(before, after) == 0)
        return;
    text_format(out, "  %s: ", name);
    amount_write(out, before);
    text_put(out, " -> ");
    amount_write(out, after);
    if (before.open == after.open && before.nesting == after.nesting) {
        bool rose = after.known > before.known;
        text_put(out, rose ? " (+" : " (-");
        text_number(out, rose ? after.known - before.known : before.known - after.known);
        text_char(out, ')');
    }
    text_char(out, '\n');
}

static void write_totals(struct text *out, const struct totals *before, const struct totals *after)
{
    static const char *const apart[] = {
        [REFUSED] = "refused", [QUERY] = "size queries", [UNUSED] = "unused"};
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        write_total(out, measure_name(i), before->cost.of[i], after->cost.of[i]);
    for (size_t i = REFUSED; i < LEDGER_COUNT; i++)
        write_total(out, apart[i], before->ledgers[i], after->ledgers[i]);
}

static void write_annotation(struct writer *w, const char *level, const char *file, uint32_t line)
{
    text_format(w->out, "::%s file=", level);
    w->path.size = 0;
    path_append(&w->path, file);
    text_github(w->out, text_string(&w->path), true);
    if (line)
        text_format(w->out, ",line=%u", line);
    text_put(w->out, ",title=spv2mimg::");
    text_github(w->out, text_string(&w->message), false);
    text_char(w->out, '\n');
}

static void annotate(struct writer *w, const struct shader *shader, const struct change *change,
                     bool worse)
{
    const struct entry *entry = change_entry(change);
    w->message.size = 0;
    text_format(&w->message, "%s on %s: ", verb_of(change->before, change->after),
                entry->target->name);
    write_resource(&w->message, entry);
    text_char(&w->message, '\n');
    write_side(&w->message, STYLE_NONE, "- ", change->before);
    write_side(&w->message, STYLE_NONE, "+ ", change->after);
    w->message.size -= w->message.size > 0; /* the last newline */

    bool fails = !w->comparison->worse_only || (worse && why_worse(change, 1));
    const char *level = fails ? "error" : "notice";
    /* What was removed has no line in the new source. */
    if (!change->after || !entry->lines[0])
        write_annotation(w, level, shader->path, 0);
    for (size_t i = 0; change->after && i < ENTRY_LINES && entry->lines[i]; i++)
        write_annotation(w, level, entry->file, entry->lines[i]);
}

static void write_heading(struct text *out, const char *verb, const struct shader *shader,
                          const struct mimg_target *target, const char *worse)
{
    text_style(out, STYLE_BOLD);
    text_format(out, "%s ", verb);
    text_plain(out, shader->name);
    text_format(out, " on %s", target->name);
    if (worse) {
        text_style(out, STYLE_RED);
        text_format(out, ": worse (%s)", worse);
    }
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

static void write_renaming(struct writer *w, const struct pair *pair)
{
    w->message.size = 0;
    text_put(&w->message, "renamed ");
    text_plain(&w->message, pair->before->name);
    text_put(&w->message, " to ");
    text_plain(&w->message, pair->after->name);
    text_styled(w->out, STYLE_BOLD, text_string(&w->message));
    text_put(w->out, pair_is_alike(pair) ? ": the same instructions\n" : "\n");
    if (w->comparison->annotate)
        write_annotation(w, w->comparison->worse_only ? "notice" : "error", pair->after->path, 0);
    text_char(w->out, '\n');
    w->renamed++;
}

static void write_shader(struct writer *w, const struct pair *pair)
{
    const struct comparison *c = w->comparison;
    const struct shader *before = pair->before, *after = pair->after, *shader = pair_shader(pair);
    bool differs = false, is_worse = false;
    for (size_t target = 0; target < c->targets.count; target++) {
        changes_find(&w->changes, before, after, c->targets.items[target]);
        if (w->changes.count == 0)
            continue;
        const char *worse = why_worse(w->changes.items, w->changes.count);
        write_heading(w->out, verb_of(before, after), shader, c->targets.items[target], worse);
        for (size_t i = 0; i < w->changes.count; i++)
            write_change(w->out, &w->changes.items[i]);
        write_totals(w->out, &w->changes.before, &w->changes.after);

        /* GitHub shows only a few annotations, so further targets add theirs only with news. */
        if (c->annotate && (!differs || (worse && !is_worse)))
            for (size_t i = 0; i < w->changes.count; i++)
                annotate(w, shader, &w->changes.items[i], worse != NULL);
        text_char(w->out, '\n');
        differs = true;
        is_worse |= worse != NULL;
    }
    *(!before ? &w->added : !after ? &w->removed : &w->changed) += differs;
    w->worse += is_worse;
}

static void write_summary(const struct writer *w)
{
    text_plural(w->out, w->changed, "shader");
    text_format(w->out, " changed, %zu added, %zu removed", w->added, w->removed);
    if (w->renamed)
        text_format(w->out, ", %zu renamed", w->renamed);
    if (w->worse)
        text_format(w->out, "; %zu worse", w->worse);
    text_char(w->out, '\n');
}

bool compare(const struct comparison *comparison, struct text *out, const struct tally *before,
             const struct tally *after)
{
    struct writer w = {comparison, .out = out};
    size_t count;
    struct pair *pairs = pair_shaders(before, after, &count);
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = &pairs[i];
        if (pair->before && pair->after && strcmp(pair->before->name, pair->after->name) != 0)
            write_renaming(&w, pair);
        write_shader(&w, pair);
    }
    out->failed |= !pairs || w.changes.failed || w.message.failed || w.path.failed;
    free(pairs);
    changes_free(&w.changes);
    text_free(&w.message);
    text_free(&w.path);

    if (w.changed + w.added + w.removed + w.renamed == 0)
        return false;
    write_summary(&w);
    return !comparison->worse_only || w.worse > 0;
}
