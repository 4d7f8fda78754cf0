/*
 * One row for each operation, with the targets side by side. Each module has a table of its own,
 * measured in a first pass, so that no row is kept in memory.
 */
#include "report/formats/format.h"

#include <stdlib.h>

enum { PLACE, RESOURCE, OPERATION, RUNS, FIRST_TARGET };
enum { GAP = 2, WIDEST = 64 }; /* a wider cell pushes its own row out, and no other */

struct table {
    struct text *out;
    struct report *report;
    struct text cell;
    size_t columns;
    size_t *widths;
};

/* "albedo (0.1) +2" */
static void describe_resources(struct text *cell, const struct spv2mimg_operation *op)
{
    if (op->resource_count == 0)
        return;
    describe_name(cell, op->resources[0]);
    text_put(cell, " (");
    describe_slot(cell, op->resources[0]);
    text_char(cell, ')');
    if (op->resource_count > 1)
        text_format(cell, " +%zu", op->resource_count - 1);
}

/* "Fetch 2D array". The operands show in the instructions beside it. */
static void describe_operation(struct text *cell, const struct spv2mimg_operation *op)
{
    const char *name = op->opcode;
    name += starts_with(name, "Op") ? strlen("Op") : 0;
    text_put(cell, name + (starts_with(name, "Image") ? strlen("Image") : 0));
    if (op->shape)
        text_format(cell, " %s", op->shape);
}

static void describe_modes(struct text *cell, const struct mimg_target *target,
                           const struct spv2mimg_instruction *instruction)
{
    const struct mimg_inst *inst = instruction->inst;
    const char *mnemonic = mimg_mnemonic(target, inst->opcode);
    text_put(cell, instruction->buffer ? mnemonic : mnemonic + strlen("image_"));
    if (inst->flags & MIMG_A16)
        text_put(cell, " a16");
    if (inst->flags & MIMG_D16)
        text_put(cell, " d16");
    if (inst->flags & MIMG_TFE)
        text_put(cell, " tfe");
    text_format(cell, " %zu+%zu", instruction->address_dwords, instruction->data_dwords);
}

/* "get_resinfo 1+2, 4x gather4_lz_o 3+4" */
static void describe_result(struct text *cell, const struct mimg_target *target,
                            const struct spv2mimg_operation *op)
{
    if (op->status != SPV2MIMG_OK)
        text_put(cell, op->status == SPV2MIMG_UNSUPPORTED ? "refused" : "error");
    else if (op->instruction_count == 0)
        text_put(cell, "descriptor");

    for (size_t i = 0, end = 0; i < op->instruction_count; i = end) {
        while (end < op->instruction_count &&
               op->instructions[end]->inst->opcode == op->instructions[i]->inst->opcode)
            end++;
        if (i > 0)
            text_put(cell, ", ");
        if (end - i > 1)
            text_format(cell, "%zux ", end - i);
        describe_modes(cell, target, op->instructions[i]);
    }
    if (op->waterfall && op->status == SPV2MIMG_OK)
        text_put(cell, " waterfall");
}

static void fill_heading(struct table *table, size_t column)
{
    static const char *const headings[] = {"place", "resource", "operation", "runs"};
    table->cell.size = 0;
    text_put(&table->cell, column < FIRST_TARGET
                               ? headings[column]
                               : table->report->targets.items[column - FIRST_TARGET]->name);
}

static enum style fill_cell(struct table *table, size_t column, size_t index)
{
    struct text *cell = &table->cell;
    size_t target = column < FIRST_TARGET ? 0 : column - FIRST_TARGET;
    const struct spv2mimg_operation *op = report_translate(table->report, target, index);
    cell->size = 0;
    if (column == PLACE && op->line && strcmp(op->file, table->report->path) == 0) {
        text_format(cell, "line %u", op->line);
    } else if (column == PLACE) {
        describe_place(cell, op);
    } else if (column == RESOURCE) {
        describe_resources(cell, op);
    } else if (column == OPERATION) {
        describe_operation(cell, op);
    } else if (column == RUNS && op->use != SPV2MIMG_USED) {
        text_put(cell, "unused");
    } else if (column == RUNS) {
        describe_executions(cell, op->executions);
    } else {
        describe_result(cell, table->report->targets.items[target], op);
        if (op->status != SPV2MIMG_OK)
            return STYLE_RED;
    }
    return op->use == SPV2MIMG_USED ? STYLE_NONE : STYLE_FAINT;
}

static void measure(struct table *table, size_t column)
{
    fill_heading(table, column);
    size_t widest = text_width(&table->cell);
    for (size_t index = 0; index < table->report->operation_count; index++) {
        fill_cell(table, column, index);
        size_t width = text_width(&table->cell);
        if (width > widest && width <= WIDEST)
            widest = width;
    }
    table->widths[column] = widest;
}

static void write_cell(struct table *table, size_t column, enum style style)
{
    text_styled(table->out, style, text_string(&table->cell));
    size_t width = text_width(&table->cell), room = table->widths[column];
    if (column + 1 < table->columns)
        text_spaces(table->out, GAP + (width < room ? room - width : 0));
    else
        text_char(table->out, '\n');
}

static void write_rows(struct table *table)
{
    for (size_t column = 0; column < table->columns; column++) {
        measure(table, column);
        fill_heading(table, column);
        write_cell(table, column, STYLE_BOLD);
    }
    for (size_t index = 0; index < table->report->operation_count; index++)
        for (size_t column = 0; column < table->columns; column++)
            write_cell(table, column, fill_cell(table, column, index));
}

void write_table(struct text *out, struct report *report)
{
    text_style(out, STYLE_GREEN);
    describe_module(out, report);
    text_put(out, ": ");
    text_plural(out, report->operation_count, "image operation");
    text_style(out, STYLE_NONE);
    text_put(out, report->error ? ", and an error\n" : "\n");
    if (report->operation_count == 0)
        return;

    struct table table = {out, report, .columns = FIRST_TARGET + report->targets.count};
    table.widths = calloc(table.columns, sizeof *table.widths);
    if (table.widths)
        write_rows(&table);
    out->failed |= !table.widths || table.cell.failed;
    free(table.widths);
    text_free(&table.cell);
}
