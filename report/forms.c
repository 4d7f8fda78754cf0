#include "report/forms.h"

#include "report/stats.h"

static const struct form forms[] = {
    {"listing", "s", .one_target = true, .separator = "\n", .write_target = write_listing},
    {"asm", "s", .one_target = true, .routines = true, .separator = "\n",
     .write_target = write_asm},
    {"bin", "bin", .one_target = true, .write_target = write_bin},
    {"json", "json", .head = "{\"schema\": 1, \"modules\": [\n", .separator = ",\n",
     .tail = "\n]}\n", .write_target = write_json},
    {"csv", "csv", .head = csv_header, .write_target = write_csv},
    {"stats", "stats.txt", .gathers = true, .write_target = gather_stats},
    {"table", "table.txt", .records_refusals = true, .separator = "\n", .write_all = write_table},
};

const struct form *form_at(size_t index)
{
    return index < sizeof forms / sizeof *forms ? &forms[index] : NULL;
}

const struct form *form_find(const char *name)
{
    const struct form *form;
    for (size_t i = 0; (form = form_at(i)); i++)
        if (strcmp(form->name, name) == 0)
            break;
    return form;
}

void form_begin(const struct form *form, struct text *out)
{
    if (form->head)
        text_put(out, form->head);
}

void form_write(const struct form *form, struct text *out, struct report *report, size_t target,
                bool first)
{
    size_t writes = form->one_target || form->write_all ? 1 : report->targets.count;
    for (size_t i = 0; i < writes; i++) {
        if (form->separator && (i > 0 || !first))
            text_put(out, form->separator);
        if (form->write_all)
            form->write_all(out, report);
        else
            form->write_target(out, report, form->one_target ? target : i);
    }
}

void form_end(const struct form *form, struct text *out, struct stats *stats)
{
    if (form->gathers)
        stats_write(out, stats);
    if (form->tail)
        text_put(out, form->tail);
}
