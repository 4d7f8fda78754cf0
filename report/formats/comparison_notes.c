/* What a comparison says beside its changes: failures, limits and the summary. */
#include "report/formats/comparison.h"

const char *failed_side(const struct failure *failure)
{
    if (failure->kind == REPAIRED)
        return "old";
    return failure->pair.before && failure->pair.before->error ? "both" : "new";
}

const char *failure_summary(const struct failure *failure)
{
    if (failure->kind == REPAIRED)
        return "it fails only on the old side, so it counts as added";
    if (failure->kind == STILL_BROKEN)
        return "not compared: it fails on both sides, and its file is unchanged";
    if (failure->pair.after->lacks_tool)
        return "not compared";
    if (failure->pair.before && failure->pair.before->error)
        return "it was edited, and still fails on the new side";
    return "it fails on the new side";
}

void write_failures(struct text *out, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->failure_count; i++) {
        const struct failure *failure = &comparison->failures[i];
        if (!failure->group->label)
            continue;
        text_plain(out, failure->group->label);
        if (failure->kind == REPAIRED)
            text_put(out, ": note: ");
        else
            report_severity(out, failure->kind == BROKEN);
        text_format(out, "%s: ", failure_summary(failure));
        report_lines(out, failed_shader(failure)->error, "    ");
    }
    if (comparison->nothing_compared) {
        text_put(out, "spv2mimg");
        report_severity(out, true);
        text_put(out, "nothing could be compared, because every shader of a side fails\n");
    }
}

bool next_note(const struct text *notes, size_t *at, struct text *line)
{
    if (!notes || *at >= notes->size)
        return false;
    for (line->size = 0; *at < notes->size && notes->bytes[*at] != '\n'; ++*at)
        text_char(line, notes->bytes[*at]);
    ++*at;
    return true;
}

void describe_stem(struct text *out, const char *name, size_t count)
{
    struct text stem = {0};
    text_bytes(&stem, name, count > 1 ? name_stem(name) : strlen(name));
    text_plain(out, text_string(&stem));
    if (count > 1)
        text_format(out, " and %zu more", count - 1);
    out->failed |= !TEXTS_FREE(&stem);
}

void describe_limited(struct text *out, const struct comparison *comparison)
{
    const struct shader_list *list = &comparison->limited;
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && same_stem(list->items[first]->name, list->items[end]->name))
            end++;
        describe_stem(out, list->items[first]->name, end - first);
        text_put(out, ": analysis was limited, so a change may be missed or overstated\n");
    }
}

void describe_upgrade(struct text *out, const struct comparison *comparison)
{
    if (!comparison->other_release || comparison->count == 0)
        return;
    text_put(out, "The baseline is from release ");
    text_markdown(out, comparison->other_release, true);
    text_put(out, ", so the upgrade to " SPV2MIMG_VERSION " may be the cause. To tell, run "
                  "--save-baseline on the sources that it was made from, and compare again.\n");
}

void describe_summary(struct text *out, const struct comparison *comparison)
{
    text_plural(out, comparison->changed, "shader");
    text_format(out, " changed, %zu added, %zu removed", comparison->added, comparison->removed);
    if (comparison->renamed)
        text_format(out, ", %zu renamed", comparison->renamed);
    const char *separator = "; ";
    for (enum grade grade = WORSE; grade > NEUTRAL; grade--) {
        if (comparison->grades[grade] == 0)
            continue;
        text_format(out, "%s%zu %s", separator, comparison->grades[grade], grade_name(grade));
        separator = ", ";
    }
}
