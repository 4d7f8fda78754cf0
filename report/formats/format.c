#include "report/formats/format.h"

#include "report/formats/gathered.h"
#include "report/page/page.h"

static void end_stats(struct text *out, struct gathered *gathered)
{
    stats_write(out, &gathered->stats);
}

static const struct format formats[] = {
    {"listing", "s", .one_target = true, .separator = "\n", .write_target = write_listing},
    {"asm", "s", .one_target = true, .routines = true, .separator = "\n",
     .write_target = write_asm},
    {"bin", "bin", .one_target = true, .write_target = write_bin},
    {"json", "json", .head = "{\"schema\": 1, \"modules\": [\n", .separator = ",\n",
     .tail = "\n]}\n", .write_target = write_json},
    {"csv", "csv", .write_heading = write_csv_header, .write_target = write_csv},
    {"stats", "stats.txt", .write_target = gather_stats, .write_gathered = end_stats},
    {"table", "table.txt", .records_refusals = true, .separator = "\n", .write_all = write_table},
    {"html", "html", .records_refusals = true, .head = page_head, .write_all = page_write_shader,
     .write_gathered = page_end},
};

const struct format *format_at(size_t index)
{
    return index < sizeof formats / sizeof *formats ? &formats[index] : NULL;
}

const struct format *format_find(const char *name)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++)
        if (strcmp(format->name, name) == 0)
            break;
    return format;
}

void format_begin(const struct format *format, struct text *out)
{
    if (format->head)
        text_put(out, format->head);
}

void format_write(const struct format *format, struct text *out, struct report *report,
                  size_t target, bool first)
{
    if (first && format->write_heading)
        format->write_heading(out, report);
    size_t writes = format->one_target || format->write_all ? 1 : report->targets.count;
    for (size_t i = 0; i < writes; i++) {
        if (format->separator && (i > 0 || !first))
            text_put(out, format->separator);
        if (format->write_all)
            format->write_all(out, report);
        else
            format->write_target(out, report, format->one_target ? target : i);
    }
}

void format_end(const struct format *format, struct text *out, struct gathered *gathered)
{
    if (format->write_gathered)
        format->write_gathered(out, gathered);
    if (format->tail)
        text_put(out, format->tail);
}
