#include "report/compare/baseline.h"

enum { FINGERPRINTS_IN_LINE = 16 };

const char *baseline_key(enum measure measure)
{
    static const char *const keys[] = {[INSTRUCTIONS] = "instructions=",
                                       [ADDRESS_DWORDS] = "address=",
                                       [DATA_DWORDS] = "data=",
                                       [WATERFALL_LOOPS] = "waterfalls="};
    return keys[measure];
}

static void write_paths(struct text *out, const struct mimg_target *target,
                        const struct paths *paths)
{
    for (enum path path = 0; path < PATH_COUNT && paths->known[path]; path++) {
        text_format(out, "  %-7s %-8s", target->name, path_name(path));
        for (enum measure i = 0; i < MEASURE_COUNT; i++) {
            text_format(out, " %s", baseline_key(i));
            amount_write(out, paths->of[path].of[i]);
        }
        text_char(out, '\n');
    }
}

static void write_entry(struct text *out, const struct entry *entry)
{
    text_format(out, "  %-7s %s ", entry->target->name, entry->slot);
    entry_write(out, entry);
    if (entry->label[0]) {
        text_put(out, " ; ");
        text_plain(out, entry->label);
    }
    text_char(out, '\n');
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

static void write_shader(struct text *out, const struct settings *settings,
                         const struct shader *shader)
{
    text_put(out, "\nshader ");
    text_quoted(out, shader->name);
    text_put(out, shader->limited ? "\n  " BASELINE_LIMITED "\n" : "\n");
    for (size_t i = 0; i < shader->count; i++) {
        const struct mimg_target *target = shader->entries[i]->target;
        write_entry(out, shader->entries[i]);
        if (shader->paths && (i + 1 == shader->count || shader->entries[i + 1]->target != target))
            write_paths(out, target, &shader->paths[settings_find_target(settings, target->name)]);
    }
    if (level_of(settings->library.flags) == LEVEL_EXPANDED)
        write_fingerprints(out, &shader->fingerprints);
}

static bool needs_version_2(const struct settings *settings, const struct tally *tally)
{
    bool needed = (settings->library.flags & SPV2MIMG_EXPAND) || settings->library.assumption_count;
    for (size_t i = 0; i < tally->count; i++)
        needed |= tally->shaders[i].limited;
    return needed;
}

void baseline_write(struct text *out, const struct settings *settings, const struct tally *tally)
{
    int version = needs_version_2(settings, tally) ? 2 : 1;
    enum baseline_level level = level_of(settings->library.flags);
    text_format(out, BASELINE_MAGIC "%d\ntargets", version);
    settings_write_targets(out, settings);
    text_put(out, "\noptions");
    if (version > 1 || level == LEVEL_LITERAL)
        text_format(out, " -O%d", (int)level);
    settings_write_options(out, settings);
    text_char(out, '\n');
    for (size_t i = 0; i < tally->count; i++)
        write_shader(out, settings, &tally->shaders[i]);
    text_put(out, "\nend\n");
}
