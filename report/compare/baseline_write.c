#include "report/compare/baseline.h"

#include "report/array.h"
#include "report/compare/baseline_fields.h"
#include "report/compare/baseline_names.h"

enum { FINGERPRINTS_IN_LINE = 16 };

/* A shader, by the text of its result. */
struct member {
    uint64_t hash;
    const struct shader *shader, *first; /* the first with that text */
};

struct writer {
    const struct settings *settings;
    struct text result, lines, targets;
    const char **names;
    struct fingerprints fingerprints;
};

static void write_entry(struct text *out, const char *targets, const struct entry *entry)
{
    text_format(out, "  %s %s ", targets, entry->slot);
    entry_write(out, entry);
    if (entry->label[0] || entry->assumptions[0]) {
        text_put(out, " ; ");
        text_plain(out, entry->label);
        text_put(out, entry->assumptions[0] ? "; " : "");
        text_plain(out, entry->assumptions);
    }
    text_char(out, '\n');
}

static void write_lines(struct text *out, const struct writer *w, const struct result *result,
                        const struct mimg_target *target, const char *targets)
{
    for (size_t i = 0; i < result->count; i++)
        if (result->entries[i]->target == target)
            write_entry(out, targets, result->entries[i]);
    if (!result->paths)
        return;
    const struct paths *paths = &result->paths[settings_find_target(w->settings, target->name)];
    for (enum path path = 0; path < PATH_COUNT && paths->known[LONGEST]; path++) {
        if (path > LONGEST && order_costs(&paths->of[path], &paths->of[usual_path(path)]) == 0)
            continue;
        text_format(out, "  %s %-8s", targets, path_name(path));
        write_measures(out, &paths->of[path]);
        text_char(out, '\n');
    }
}

/* Neighbouring targets with the same lines share them. */
static void write_targets(struct text *out, struct writer *w, const struct result *result)
{
    const struct mimg_target *last = NULL, *next;
    uint64_t last_hash = 0;
    do {
        next = settings_next_target(w->settings, last);
        w->lines.size = 0;
        if (next)
            write_lines(&w->lines, w, result, next, "");
        uint64_t hash = hash_string(HASH_START, text_string(&w->lines));
        if (last && (!next || hash != last_hash)) {
            write_lines(out, w, result, last, text_string(&w->targets));
            w->targets.size = 0;
        }
        if (next)
            text_format(&w->targets, "%s%s", w->targets.size ? "," : "", next->name);
        last_hash = hash;
    } while ((last = next));
}

/* Their text, since a line number would change with each edit above it. */
static void write_early_outs(struct text *out, const struct early_outs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].quotation[0])
            continue;
        text_put(out, "  " BASELINE_EARLY_OUT " ");
        text_hex(out, list->items[i].fingerprint, FINGERPRINT_DIGITS);
        text_char(out, ' ');
        text_plain(out, list->items[i].quotation);
        text_char(out, '\n');
    }
}

/* Valid until the next call. */
static const char *text_of(struct writer *w, const struct result *result)
{
    struct text *out = &w->result;
    out->size = 0;
    text_put(out, result->limited ? "  " BASELINE_LIMITED "\n" : "");
    text_put(out, result->count == 0 ? "  " BASELINE_EMPTY "\n" : "");
    if (result->weight != 1) {
        text_put(out, "  weight ");
        text_real(out, result->weight);
        text_char(out, '\n');
    }
    if (result->discards > 0) {
        text_put(out, "  discards ");
        text_number(out, result->discards);
        text_char(out, '\n');
    }
    write_targets(out, w, result);
    write_early_outs(out, &result->early_outs);
    return text_string(out);
}

static void write_fingerprints(struct text *out, const struct fingerprints *set)
{
    for (size_t i = 0; i < set->count; i++) {
        text_put(out, i % FINGERPRINTS_IN_LINE ? " " : "  " BASELINE_SITES " ");
        text_hex(out, set->items[i], FINGERPRINT_DIGITS);
        if ((i + 1) % FINGERPRINTS_IN_LINE == 0 || i + 1 == set->count)
            text_char(out, '\n');
    }
}

static void write_group(struct text *out, struct writer *w, const struct member *members,
                        size_t count)
{
    w->fingerprints.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct shader *shader = members[i].shader;
        w->names[i] = shader->name;
        for (size_t j = 0; j < shader->result->fingerprints.count; j++)
            fingerprints_add(&w->fingerprints, shader->result->fingerprints.items[j]);
    }
    fingerprints_sort(&w->fingerprints);
    text_char(out, '\n');
    patterns_write(out, w->names, count);
    text_put(out, text_of(w, members->shader->result));
    if (level_of(w->settings->library.flags) == LEVEL_EXPANDED)
        write_fingerprints(out, &w->fingerprints);
}

static int order_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = THREE_WAY(a->first, b->first);
    order = order ? order : THREE_WAY(a->hash, b->hash);
    return order ? order : THREE_WAY(a->shader, b->shader);
}

static void write_groups(struct text *out, struct writer *w, const struct tally *tally,
                         struct member *members)
{
    size_t count = tally->count;
    for (size_t i = 0; i < count; i++) {
        const struct shader *shader = &tally->shaders[i];
        members[i] = (struct member){hash_string(HASH_START, text_of(w, shader->result)), shader,
                                     tally->shaders};
    }
    array_sort(members, count, sizeof *members, order_members);
    for (size_t i = 0; i < count; i++) {
        bool follows = i > 0 && members[i - 1].hash == members[i].hash;
        members[i].first = follows ? members[i - 1].first : members[i].shader;
    }
    array_sort(members, count, sizeof *members, order_members);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].first == members[first].first)
            end++;
        write_group(out, w, members + first, end - first);
    }
}

void baseline_write(struct text *out, const struct settings *settings, const struct tally *tally)
{
    text_format(out, BASELINE_MAGIC "%d\nrelease " SPV2MIMG_VERSION "\ntargets", BASELINE_VERSION);
    settings_write_targets(out, settings);
    text_format(out, "\noptions -O%d", (int)level_of(settings->library.flags));
    settings_write_options(out, settings);
    text_char(out, '\n');

    struct writer w = {settings, .names = calloc(tally->count + 1, sizeof *w.names)};
    struct member *members = calloc(tally->count + 1, sizeof *members);
    if (w.names && members)
        write_groups(out, &w, tally, members);
    text_put(out, "\nend\n");
    out->failed |= !w.names || !members || w.fingerprints.failed;
    free(members);
    free(w.names);
    free(w.fingerprints.items);
    out->failed |= !TEXTS_FREE(&w.result, &w.lines, &w.targets);
}
