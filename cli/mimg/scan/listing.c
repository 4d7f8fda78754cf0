/* A scan as text. All but the instructions are comments, so `mimg encode` can read it. */
#include "scan.h"

static void write_start(const struct scan *scan)
{
    const struct job *job = scan->job;
    if (job->in_container)
        text_format(&scan->job->output, "%s; ELF at 0x%zx, for %s\n\n", scan->parts ? "\n" : "",
                    job->elf_offset, job->target->name);
}

static void write_finding(const struct scan *scan, const struct finding *finding)
{
    struct text *out = &scan->job->output;
    if (finding->function.at != scan->function.at) {
        struct function_name name;
        if (length_of(finding->function) > 0) {
            text_put(out, "; function ");
            text_plain(out, spell_function(finding->function, &name));
        } else {
            text_put(out, "; outside any function");
        }
        text_put(out, "\n\n");
    }
    text_put(out, "; offset ");
    write_offset(out, finding->place.offset);
    if (finding->place.line) {
        text_put(out, ", line ");
        text_number(out, finding->place.line);
    }
    text_char(out, '\n');
    write_instruction(scan->job, finding->place, &finding->inst, finding->words, finding->count);
    note_unknown_shape(scan->job, finding->place, &finding->inst);
    text_char(out, '\n');
}

static void write_totals(const struct scan *scan)
{
    const struct totals *totals = &scan->totals;
    struct text *out = &scan->job->output;
    text_put(out, "; total: ");
    text_plural(out, totals->images, "image instruction");
    text_put(out, " and ");
    text_plural(out, totals->buffers, "texel-buffer instruction");
    text_put(out, " among ");
    text_plural(out, totals->instructions, "instruction");
    text_format(out, " for %s", scan->job->target->name);
    if (totals->errors) {
        text_put(out, "; ");
        text_plural(out, totals->errors, "error");
    }
    const char *separator = "\n;   ";
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        size_t count = totals->kinds[kind];
        if (count == 0)
            continue;
        text_format(out, "%s%zu %s", separator, count,
                    count == 1 ? kind_names[kind].one : kind_names[kind].many);
        separator = ", ";
    }
    text_char(out, '\n');
}

const struct scan_format listing_format = {write_start, write_finding, write_totals, NULL};
