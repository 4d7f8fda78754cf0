/* A comparison for a pull request or a job summary, in GitHub's Markdown. */
#include "report/array.h"
#include "report/formats/comparison.h"

/*
 * A comment may have 65,536 characters, and a job summary more. Each part stops at a size of its
 * own, which leaves room for the parts after it.
 */
enum {
    TOTALS_SIZE = 12000,
    TABLE_SIZE = 9000,
    LIST_SIZE = 2000,
    MOST_BYTES = 64000,
    NAME_CAP = 320,
    DEFAULT_ROWS = 20,
    MOST_DETAIL_LINES = 60, /* of one shader */
};

/* A shader and its equal permutations, by the target that has their verdict. */
struct row {
    const struct difference *difference;
    enum section { HURT, UNDECIDED, HELPED, OTHER } section;
    struct cost size; /* of its change */
};

struct writer {
    const struct comparison *comparison;
    struct text page; /* undrained, so that it can be measured */
    struct text scratch;
    struct row *rows;
    size_t count, most_rows;
};

static void write_name(struct text *out, const char *name)
{
    char brief[NAME_CAP];
    text_char(out, '`');
    text_markdown(out, text_abridge(name, brief, sizeof brief), true);
    text_char(out, '`');
}

static void write_step(struct text *out, struct amount before, struct amount after)
{
    text_put(out, " | ");
    if (order_amounts(before, after) == 0)
        amount_write(out, after);
    else
        describe_step(out, before, after);
}

/* Totals */

/* A loop of unknown count leaves no base for a percentage, not even on the shortest path. */
static void write_total(struct text *out, const char *name, struct amount before,
                        struct amount after, bool is_known)
{
    text_format(out, "| %s", name);
    write_step(out, before, after);
    text_put(out, " | ");
    if (is_known && before.known > 0 && before.known != after.known)
        text_format(out, "%+.2f%%", (after.known - before.known) * 100 / before.known);
    text_put(out, " |\n");
}

static bool sides_agree(const struct side *a, const struct side *b)
{
    return order_costs(side_cost(a), side_cost(b)) == 0 &&
           order_costs(&a->paths[SHORTEST], &b->paths[SHORTEST]) == 0;
}

static bool sums_agree(const struct target_sums *a, const struct target_sums *b)
{
    return sides_agree(&a->before, &b->before) && sides_agree(&a->after, &b->after);
}

static void write_totals_on(struct text *out, const struct comparison *c, size_t first)
{
    const struct target_sums *sums = &c->sums[first];
    for (size_t i = 0; i < first; i++)
        if (sums_agree(&c->sums[i], sums))
            return;
    text_put(out, "\n| ");
    for (size_t i = first; i < c->settings->targets.count; i++)
        if (sums_agree(&c->sums[i], sums))
            text_format(out, "%s%s", i > first ? ", " : "", c->settings->targets.items[i]->name);
    text_put(out, " | total | change |\n|---|--:|--:|\n");
    const struct amount *before = side_cost(&sums->before)->of,
                        *after = side_cost(&sums->after)->of;
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        if (i < DEPTH || order_amounts(before[i], after[i]) != 0)
            write_total(out, measure_name(i), before[i], after[i],
                        before[i].open + after[i].open == 0);
    if (sums->after.has_paths)
        write_total(out, "image instructions, shortest paths",
                    sums->before.paths[SHORTEST].of[INSTRUCTIONS],
                    sums->after.paths[SHORTEST].of[INSTRUCTIONS],
                    before[INSTRUCTIONS].open + after[INSTRUCTIONS].open == 0);
}

static void write_totals(struct text *out, const struct comparison *c)
{
    text_put(out, "\nTotals over the ");
    text_plural(out, c->shared, "shader");
    text_put(out, c->is_weighted ? " that both sides have, each times its weight"
                                 : " that both sides have");
    text_put(out, c->sums[0].after.has_paths ? ", on the longest paths:\n" : ":\n");
    size_t end = out->size + TOTALS_SIZE, target = 0;
    for (; target < c->settings->targets.count && out->size < end; target++)
        write_totals_on(out, c, target);
    if (target < c->settings->targets.count)
        text_put(out, "\nThe other targets are left out, for want of room.\n");
}

/* Tables of shaders */

static struct row row_of(const struct difference *difference)
{
    static const enum section sections[GRADE_COUNT] = {[NEUTRAL] = OTHER,
                                                       [BETTER] = HELPED,
                                                       [ALLOWED] = HURT,
                                                       [UNCLEAR] = UNDECIDED,
                                                       [WORSE] = HURT};
    struct row row = {difference, .section = sections[difference->verdict.grade]};
    if (difference->verdict.grade == ALLOWED && !difference->pair.before)
        row.section = OTHER;
    if (difference->worst)
        row.size = difference_size(difference);
    return row;
}

static int order_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    const struct verdict *first = &a->difference->verdict, *second = &b->difference->verdict;
    int order = THREE_WAY(a->section, b->section);
    order = order ? order : THREE_WAY(second->grade, first->grade);
    order = order ? order : THREE_WAY(second->broken, first->broken);
    order = order ? order : order_by_size(&b->size, &a->size);
    return order ? order : THREE_WAY(a->difference, b->difference);
}

static void write_note(struct text *out, const struct difference *difference)
{
    const struct pair *pair = &difference->pair;
    const struct verdict *verdict = &difference->verdict;
    size_t start = out->size;
    if (verdict->grade != NEUTRAL) {
        text_format(out, verdict->grade == WORSE ? "**%s**" : "%s", grade_name(verdict->grade));
        if (verdict->allowed_by)
            text_format(out, " by %s", verdict->allowed_by);
        text_put(out, ": ");
    }
    if (!verdict->broken && (!pair->before || !pair->after))
        text_put(out, status_name(pair->before, pair->after));
    else if (verdict->broken || strchr(verdict->reason, '=')) /* it may hold users' text */
        write_name(out, verdict->reason);
    else
        text_markdown(out, verdict->reason, true);
    if (pair_shader(pair)->result->weight != 1) {
        text_put(out, out->size > start ? "; times the weight " : "times the weight ");
        text_real(out, pair_shader(pair)->result->weight);
    }
    if (pair->before && difference->renamed) {
        text_put(out, out->size > start ? "; renamed from " : "renamed from ");
        write_name(out, pair->before->name);
    }
}

static void write_costs(struct text *out, const struct side *before, const struct side *after)
{
    struct cost old = cost_weighted(side_cost(before), before->weight);
    struct cost new = cost_weighted(side_cost(after), after->weight);
    for (enum measure i = INSTRUCTIONS; i <= DATA_DWORDS; i++)
        write_step(out, old.of[i], new.of[i]);
    if (before->has_paths && after->has_paths)
        write_step(out, cost_weighted(&before->paths[SHORTEST], before->weight).of[INSTRUCTIONS],
                   cost_weighted(&after->paths[SHORTEST], after->weight).of[INSTRUCTIONS]);
    else
        text_put(out, " |");
}

static void write_row(struct text *out, const struct difference *difference)
{
    text_put(out, "| ");
    write_name(out, difference->group->label);
    text_put(out, " | ");
    if (difference->worst) {
        describe_targets(out, difference, difference->worst);
        write_costs(out, &difference->worst->changes.before, &difference->worst->changes.after);
    } else {
        text_put(out, "| | | |");
    }
    text_put(out, " | ");
    write_note(out, difference);
    text_put(out, " |\n");
}

static void write_table(struct writer *w, const struct row *rows, size_t count)
{
    static const char *const titles[] = {
        [HURT] = "Hurt", [UNDECIDED] = "Unclear", [HELPED] = "Helped", [OTHER] = "Other"};
    struct text *out = &w->page;
    text_format(out, "\n### %s: ", titles[rows->section]);
    size_t shaders = 0;
    for (size_t i = 0; i < count; i++)
        shaders += rows[i].difference->group->count;
    text_plural(out, shaders, "shader");
    text_put(out, "\n\n| shader | targets | image instructions | address dwords | data dwords "
                  "| shortest path | |\n|---|---|--:|--:|--:|--:|---|\n");
    size_t end = out->size + TABLE_SIZE, shown = 0;
    for (; shown < count && shown < w->most_rows && out->size < end; shown++)
        write_row(out, rows[shown].difference);
    if (shown < count)
        text_format(out, "\nAnd %zu more.\n", count - shown);
}

static void write_tables(struct writer *w)
{
    size_t count = w->count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && w->rows[end].section == w->rows[first].section)
            end++;
        write_table(w, w->rows + first, end - first);
    }
}

/* Details */

/* The text report of one shader. Each of its lines starts with our own words. */
static void write_detail(struct writer *w, const struct difference *difference)
{
    w->scratch.size = 0;
    describe_difference(&w->scratch, difference);
    text_char(&w->scratch, '\0');
    char *line = w->scratch.failed ? NULL : w->scratch.bytes;
    for (size_t count = 0; line && *line; count++) {
        if (count == MOST_DETAIL_LINES) {
            text_put(&w->page, "  ...\n\n");
            return;
        }
        char *end = strchr(line, '\n');
        *end = '\0';
        text_markdown(&w->page, line, false);
        text_char(&w->page, '\n');
        line = end + 1;
    }
}

static void write_details(struct writer *w)
{
    struct text *out = &w->page;
    size_t left_out = 0;
    text_put(out, "\n<details><summary>Details</summary>\n\n```text\n");
    for (size_t i = 0; i < w->count; i++) {
        size_t start = out->size;
        write_detail(w, w->rows[i].difference);
        if (out->size > MOST_BYTES) {
            out->size = start;
            left_out = w->count - i;
            break;
        }
    }
    text_put(out, "```\n\n");
    if (left_out) {
        text_plural(out, left_out, "more shader");
        text_put(out, " did not fit. The text and JSON reports have them all.\n\n");
    }
    text_put(out, "</details>\n");
}

/* The page */

static void write_list(struct text *out, const char *lead, const struct shader_list *list)
{
    size_t end = out->size + LIST_SIZE, shown = 0;
    for (; shown < list->count && out->size < end; shown++) {
        text_put(out, shown ? ", " : lead);
        write_name(out, list->items[shown]->name);
    }
    if (shown < list->count)
        text_format(out, " and %zu more", list->count - shown);
    text_put(out, shown ? ".\n" : "");
}

static void write_failures_of_kind(struct text *out, const struct comparison *c,
                                   enum failure_kind kind)
{
    static const char *const leads[] = {
        [BROKEN] = "**Error:**", [STILL_BROKEN] = "Warning:", [REPAIRED] = "Repaired:"};
    size_t end = out->size + LIST_SIZE, left_out = 0;
    for (size_t i = 0; i < c->failure_count; i++) {
        const struct failure *failure = &c->failures[i];
        if (failure->kind != kind || !failure->group->label)
            continue;
        if (out->size > end) {
            left_out += failure->group->count;
            continue;
        }
        text_format(out, "\n%s ", leads[kind]);
        write_name(out, failure->group->label);
        text_format(out, ": %s: ", failure_summary(failure));
        write_name(out, failed_shader(failure)->error);
        text_char(out, '\n');
    }
    if (left_out)
        text_format(out, "\nAnd %zu more.\n", left_out);
}

static void write_notes(struct text *out, const struct text *notes)
{
    struct text line = {0};
    size_t end = out->size + LIST_SIZE;
    for (size_t at = 0; out->size < end && next_note(notes, &at, &line);) {
        text_put(out, "\nNote: ");
        write_name(out, text_string(&line));
        text_char(out, '\n');
    }
    out->failed |= !TEXTS_FREE(&line);
}

static void write_head(struct text *out, const struct comparison *c)
{
    text_put(out, "## spv2mimg: ");
    if (c->count > 0) {
        describe_summary(out, c);
    } else {
        text_put(out, "no change in ");
        text_plural(out, c->shared, "shader");
    }
    size_t failed = 0;
    for (size_t i = 0; i < c->failure_count; i++)
        failed += c->failures[i].kind != REPAIRED;
    if (failed > 0)
        text_format(out, "; %zu failed", failed);
    if (c->over_budget.count > 0)
        text_format(out, "; %zu over budget", c->over_budget.count);
    text_put(out, c->nothing_compared ? "\n\n**Error: nothing could be compared.**\n" : "\n");
    for (enum failure_kind kind = BROKEN; kind <= REPAIRED; kind++)
        write_failures_of_kind(out, c, kind);
    write_list(out, "\n**Over budget:** ", &c->over_budget);
    write_list(out, "\nThe analysis was limited, so a change may be missed or overstated, in ",
               &c->limited);
    write_notes(out, c->notes);
    text_put(out, c->other_release && c->count > 0 ? "\n" : "");
    describe_upgrade(out, c);
}

void write_comparison_markdown(struct text *out, const struct comparison *comparison, size_t top)
{
    struct writer w = {comparison, .most_rows = top ? top : DEFAULT_ROWS};
    w.rows = calloc(comparison->count + 1, sizeof *w.rows);
    write_head(&w.page, comparison);
    if (w.rows && comparison->count > 0) {
        for (size_t i = 0; i < comparison->count; i++)
            if (comparison->differences[i].group->label)
                w.rows[w.count++] = row_of(&comparison->differences[i]);
        array_sort(w.rows, w.count, sizeof *w.rows, order_rows);
        if (comparison->shared > 0)
            write_totals(&w.page, comparison);
        write_tables(&w);
        if (strchr(text_string(&w.page), '?'))
            text_put(&w.page, "\n" UNKNOWN_COUNT_LEGEND "\n");
        write_details(&w);
    }
    text_bytes(out, w.page.bytes, w.page.size);
    out->failed |= !w.rows || w.page.failed || w.scratch.failed;
    free(w.rows);
    TEXTS_FREE(&w.page, &w.scratch);
}
