/* What the statistics find across shaders, which it names by their ordinals. */
#include "report/page/parts.h"

static void write_ledger(struct text *json, const char *key, const struct ledger *ledger)
{
    text_put(json, key);
    for (size_t i = 0; i < ledger->count; i++) {
        const struct ledger_row *row = ledger->rows[i];
        json_string(json, i ? ", {\"name\": " : "{\"name\": ", row->name);
        json_string(json, KEY("place"), row->place);
        json_string(json, KEY("fix"), row->fix);
        json_cost(json, KEY("cost"), &row->cost, true);
        text_format(json, KEY("shaders") "%zu" KEY("use") "[%zu, %zu, %zu]}", row->shaders,
                    row->ordinal, row->index, row->instance);
    }
}

void page_write_rankings(struct text *json, struct stats *stats)
{
    stats_finish(stats);
    json->failed |= stats->failed;
    text_char(json, '[');
    for (size_t target = 0; target < stats->target_count && !stats->failed; target++) {
        const struct target_stats *totals = &stats->targets[target];
        text_put(json, target ? ", {\"groups\": {" : "{\"groups\": {");
        for (size_t i = 0, written = 0; i < totals->module_count; i++) {
            const struct permutation *group = &totals->groups[totals->groups[i].first];
            if (group->count == 1)
                continue;
            text_format(json, "%s\"%zu\": ", written++ ? ", " : "", totals->modules[i].ordinal);
            json_number(json, "{\"first\": ", totals->modules[group->first].ordinal);
            json_string(json, KEY("label"), totals->groups[i].label);
            text_char(json, '}');
        }
        write_ledger(json, "}" KEY("resources") "[", &totals->ledgers[STATS_RESOURCES]);
        write_ledger(json, "]" KEY("advice") "[", &totals->ledgers[STATS_ADVICE]);
        text_put(json, "]}");
    }
    text_char(json, ']');
}
