/* A comparison for scripts, with a line for each shader, target and change. */
#include "report/formats/comparison.h"
#include "report/formats/json.h"

static void write_costs(struct text *out, const char *key, const struct side *side, bool as_amounts)
{
    text_put(out, key);
    json_cost(out, "{\"total\": ", &side->totals.cost, as_amounts);
    for (enum path path = 0; path <= LONGEST; path++) {
        json_string(out, ", ", path_name(path));
        if (side->has_paths)
            json_cost(out, ": ", &side->paths[path], as_amounts);
        else
            text_put(out, ": null");
    }
    text_char(out, '}');
}

static void write_side(struct text *out, const char *key, const struct side *side)
{
    text_put(out, key);
    write_costs(out, "{\"cost\": ", side, false);
    write_costs(out, KEY("cost_terms"), side, true);
    text_char(out, '}');
}

static void write_entry(struct text *out, const char *key, const struct entry *entry)
{
    text_put(out, key);
    if (!entry) {
        text_put(out, "null");
        return;
    }
    json_count(out, "{\"executions\": ", entry->weight);
    json_amount(out, KEY("executions_terms"), entry->weight);
    json_string(out, KEY("class"), class_name(entry->class));
    json_string(out, KEY("instruction"), entry->variant);
    json_number(out, KEY("address_dwords"), entry->address_dwords);
    json_number(out, KEY("data_dwords"), entry->data_dwords);
    json_bool(out, KEY("waterfall"), entry->waterfall);
    json_bool(out, KEY("nonuniform_missing"), entry->nonuniform_missing);
    text_char(out, '}');
}

static void write_places(struct text *out, const char *key, const struct source_lines *places)
{
    text_format(out, "%s[", key);
    for (size_t i = 0; i < places->count; i++) {
        const struct source_line *place = &places->items[i];
        json_string(out, i ? ", {\"file\": " : "{\"file\": ", place->line ? place->file : "");
        json_number(out, KEY("line"), place->line);
        if (!place->line)
            json_string(out, KEY("source"), place->file);
        text_char(out, '}');
    }
    text_char(out, ']');
}

static void write_change(struct text *out, const struct change *change)
{
    json_string(out, "\n    {\"status\": ", status_name(change->before, change->after));
    json_string(out, KEY("slot"), change_entry(change)->slot);
    json_string(out, KEY("label"), change_label(change));
    write_places(out, KEY("places"), &change->places);
    json_bool(out, KEY("more_places"), change->places.has_more);
    write_entry(out, KEY("before"), change->before);
    write_entry(out, KEY("after"), change->after);
    text_char(out, '}');
}

static void write_verdict(struct text *out, const struct verdict *verdict)
{
    json_string(out, KEY("verdict"), grade_name(verdict->grade));
    json_string(out, KEY("reason"), verdict->reason[0] ? verdict->reason : NULL);
    json_string(out, KEY("allowed_by"), verdict->allowed_by);
}

static void write_target(struct text *out, const struct target_difference *target)
{
    const struct changes *changes = &target->changes;
    json_string(out, "\n  {\"target\": ", changes->target->name);
    json_string(out, KEY("same_as"),
                target->same_as ? target->same_as->changes.target->name : NULL);
    write_verdict(out, &target->verdict);
    write_side(out, KEY("before"), &changes->before);
    write_side(out, KEY("after"), &changes->after);
    write_places(out, KEY("early_outs_removed"), &changes->before.early_outs);
    write_places(out, KEY("early_outs_added"), &changes->after.early_outs);
    text_put(out, KEY("changes") "[");
    for (size_t i = 0; i < changes->count; i++) {
        text_put(out, i ? "," : "");
        write_change(out, &changes->items[i]);
    }
    text_put(out, "]}");
}

static void write_weight(struct text *out, const char *key, const struct shader *shader)
{
    if (shader && !shader->result->is_old)
        json_real(out, key, shader->result->weight);
    else
        json_string(out, key, NULL);
}

static void write_group(struct text *out, const struct comparison *comparison,
                        const struct permutation *group)
{
    const struct shader *first = pair_shader(&comparison->pairs[group->first]);
    json_string(out, KEY("label"), comparison->permutations[group->first].label);
    json_string(out, KEY("same_as"), group->label ? NULL : first->name);
}

static void write_difference(struct text *out, const struct comparison *comparison,
                             const struct difference *difference)
{
    const struct shader *before = difference->pair.before, *after = difference->pair.after;
    json_string(out, "\n{\"name\": ", after ? after->name : NULL);
    json_string(out, KEY("old_name"), before ? before->name : NULL);
    json_string(out, KEY("path"), after ? after->path : NULL);
    json_string(out, KEY("old_path"), before ? before->path : NULL);
    json_string(out, KEY("permutation"), after ? after->permutation : NULL);
    json_string(out, KEY("old_permutation"), before ? before->permutation : NULL);
    write_group(out, comparison, difference->group);
    write_weight(out, KEY("weight"), after);
    write_weight(out, KEY("old_weight"), before);
    json_number(out, KEY("budget"), after && after->has_budget ? after->budget : SPV2MIMG_UNKNOWN);
    json_string(out, KEY("status"),
                difference->target_count ? status_name(before, after) : "renamed");
    write_verdict(out, &difference->verdict);
    json_bool(out, KEY("limited"),
              (before && before->result->limited) || (after && after->result->limited));
    text_put(out, KEY("targets") "[");
    for (size_t i = 0; i < difference->target_count; i++) {
        text_put(out, i ? "," : "");
        write_target(out, &difference->targets[i]);
    }
    text_put(out, "]}");
}

static void write_names(struct text *out, const char *key, const struct shader_list *list)
{
    text_put(out, key);
    text_char(out, '[');
    for (size_t i = 0; i < list->count; i++)
        json_string(out, i ? ", " : "", list->items[i]->name);
    text_char(out, ']');
}

static void write_errors(struct text *out, const struct comparison *comparison)
{
    static const char *const kinds[] = {
        [BROKEN] = "broken", [STILL_BROKEN] = "still-broken", [REPAIRED] = "repaired"};
    const struct failure *failures = comparison->failures;
    text_put(out, KEY("failed") "[");
    for (size_t i = 0, count = 0; i < comparison->failure_count; i++)
        if (failures[i].kind != REPAIRED)
            json_string(out, count++ ? ", " : "", failures[i].pair.after->name);
    text_put(out, "]" KEY("errors") "[");
    for (size_t i = 0; i < comparison->failure_count; i++) {
        const struct shader *shader = failures[i].pair.after;
        json_string(out, i ? ",\n{\"name\": " : "\n{\"name\": ", shader->name);
        json_string(out, KEY("path"), shader->path);
        json_string(out, KEY("permutation"), shader->permutation);
        write_group(out, comparison, failures[i].group);
        json_string(out, KEY("side"), failed_side(&failures[i]));
        json_string(out, KEY("kind"), kinds[failures[i].kind]);
        json_string(out, KEY("message"), failed_shader(&failures[i])->error);
        text_char(out, '}');
    }
    json_bool(out, "]" KEY("nothing_compared"), comparison->nothing_compared);
}

static void write_notes(struct text *out, const struct text *notes)
{
    struct text line = {0};
    text_put(out, KEY("notes") "[");
    for (size_t at = 0, count = 0; next_note(notes, &at, &line); count++)
        json_string(out, count ? ", " : "", text_string(&line));
    text_char(out, ']');
    out->failed |= !TEXTS_FREE(&line);
}

static void write_summary(struct text *out, const struct comparison *comparison)
{
    json_number(out, KEY("summary") "{\"shaders\": ", comparison->shared);
    json_number(out, KEY("changed"), comparison->changed);
    json_number(out, KEY("added"), comparison->added);
    json_number(out, KEY("removed"), comparison->removed);
    json_number(out, KEY("renamed"), comparison->renamed);
    for (enum grade grade = WORSE; grade > NEUTRAL; grade--) {
        json_string(out, ", ", grade_name(grade));
        json_number(out, ": ", comparison->grades[grade]);
    }
    text_char(out, '}');
}

void write_comparison_json(struct text *out, const struct comparison *comparison)
{
    struct targets targets = comparison->settings->targets;
    json_number(out, "{\"schema\": 1" KEY("level"), level_of(comparison->settings->library.flags));
    text_put(out, KEY("targets") "[");
    for (size_t i = 0; i < targets.count; i++)
        json_string(out, i ? ", " : "", targets.items[i]->name);
    json_bool(out, "]" KEY("fails"), comparison->fails);
    write_summary(out, comparison);
    write_names(out, KEY("limited"), &comparison->limited);
    write_names(out, KEY("over_budget"), &comparison->over_budget);
    json_string(out, KEY("other_release"), comparison->other_release);
    write_notes(out, comparison->notes);
    write_errors(out, comparison);

    text_put(out, KEY("totals") "[");
    for (size_t i = 0; i < targets.count; i++) {
        json_string(out, i ? ",\n{\"target\": " : "\n{\"target\": ", targets.items[i]->name);
        write_side(out, KEY("before"), &comparison->sums[i].before);
        write_side(out, KEY("after"), &comparison->sums[i].after);
        text_char(out, '}');
    }
    text_put(out, "\n]" KEY("shaders") "[");
    for (size_t i = 0; i < comparison->count; i++) {
        text_put(out, i ? "," : "");
        write_difference(out, comparison, &comparison->differences[i]);
    }
    text_put(out, "\n]}\n");
}
