#include "cli/spv2mimg/sides.h"

#include "cli/spv2mimg/inputs/walk.h"
#include "cli/spv2mimg/message.h"

static bool complain_of_history(struct snapshot *snapshot)
{
    struct text message = {0};
    text_put(&message, PROGRAM);
    report_severity(&message, true);
    report_lines(&message, cause_of(&snapshot->cause), "    ");
    print_messages(&message);
    return false;
}

static bool open_old_side(struct sides *sides)
{
    struct project *old = &sides->of[OLD_SIDE];
    if (!project_read_old(old, &sides->of[NEW_SIDE]))
        return false;
    sides->of[NEW_SIDE].has_other_lists = old->has_other_lists;
    sides->of[NEW_SIDE].old_side = old->history ? old : NULL;
    if (!old->history || !old->options->compiler.text)
        return true;
    old->mirror = &sides->mirror;
    return mirror_create(&sides->mirror, old->history) || complain_of_history(old->history);
}

/* The text report has no totals, so it needs no tally of a module that both sides have. */
static bool find_unchanged(struct sides *sides)
{
    struct project *new_side = &sides->of[NEW_SIDE];
    if (!new_side->history || new_side->has_other_lists ||
        new_side->options->comparison_format != COMPARISON_TEXT)
        return true;
    struct walk walk;
    walk_begin(&walk, &sides->of[OLD_SIDE], NULL);
    for (struct input input; walk_next(&walk, &input); member_free(input.member)) {
        if (input.standing != UNCHANGED || input.error || !is_module(&input))
            continue;
        const char *name = blocks_join(&new_side->blocks, "", 0, input.name);
        walk.failed = !name || !words_add(&new_side->unchanged, name);
    }
    walk_end(&walk);
    words_sort(&new_side->unchanged);
    return !walk.failed;
}

bool sides_open(struct sides *sides, struct options *options)
{
    if (options->since && !snapshot_open(&sides->snapshot, options->since))
        return complain_of_history(&sides->snapshot);
    if (options->diff && !roots_find(&sides->roots, options))
        return false;
    for (enum side_name side = OLD_SIDE; side < SIDE_COUNT; side++)
        sides->of[side] = (struct project){options, side, options->diff ? &sides->roots : NULL,
                                           .history = options->since ? &sides->snapshot : NULL};
    if (!project_read_new(&sides->of[NEW_SIDE], options) ||
        (options_have_two_sides(options) && !open_old_side(sides)))
        return false;
    if (!options->out_dir && !options_tally(options))
        return true;
    naming_widen(&sides->named_from, &sides->of[OLD_SIDE]);
    naming_widen(&sides->named_from, &sides->of[NEW_SIDE]);
    sides->of[OLD_SIDE].named_from = sides->of[NEW_SIDE].named_from =
        text_string(&sides->named_from);
    return (!sides->named_from.failed && find_unchanged(sides)) || complain(PROGRAM, NO_MEMORY);
}

void sides_mark_renames(struct sides *sides, struct tally *tally)
{
    struct text key = {0};
    for (size_t i = 0; sides->snapshot.changes.has_renames && i < tally->count; i++, key.size = 0) {
        struct shader *shader = &tally->shaders[i];
        if (!shader->path || !snapshot_rename_key(&sides->snapshot, shader->path, &key))
            continue;
        text_put(&key, shader->name + name_stem(shader->name));
        shader->rename = tally_copy_string(tally, text_string(&key));
    }
    tally->failed |= !TEXTS_FREE(&key);
}

bool sides_close(struct sides *sides, struct text *notes)
{
    struct snapshot *snapshot = &sides->snapshot;
    if (snapshot->cause.size > 0 || snapshot->cause.failed)
        return complain_of_history(snapshot);
    for (enum side_name side = OLD_SIDE; side < SIDE_COUNT; side++)
        text_put(notes, text_string(&sides->of[side].notes));
    words_sort(&snapshot->unheld);
    for (size_t i = 0; i < snapshot->unheld.count; i++) {
        text_put(notes, i ? ", " : "not in git, so the same on both sides: ");
        text_plain(notes, snapshot->unheld.items[i]);
    }
    if (snapshot->unheld.count > 0)
        text_put(notes, snapshot->has_more_unheld ? " and more\n" : "\n");
    return true;
}

void sides_free(struct sides *sides)
{
    project_free(&sides->of[OLD_SIDE]);
    project_free(&sides->of[NEW_SIDE]);
    roots_free(&sides->roots);
    mirror_free(&sides->mirror);
    snapshot_free(&sides->snapshot);
    text_free(&sides->named_from);
}
