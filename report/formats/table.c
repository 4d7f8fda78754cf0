/*
 * One row for each instance, with the targets side by side. Each module has a table of its own,
 * measured in a first pass, so that only one operation's rows are kept in memory.
 */
#include "report/array.h"
#include "report/formats/format.h"
#include "report/formats/merges.h"

enum { PLACE, RESOURCE, OPERATION, RUNS, FIRST_TARGET };
enum { GAP = 2, WIDEST = 72 }; /* a wider cell pushes its own row out, and no other */

/* A range of the table's text. A target's cell is empty until the target fills it. */
struct cell {
    size_t start, size;
    enum style style;
};

/* Targets can differ in which instances are alike, so rows are matched by calls and resources. */
struct row {
    uint64_t key, executions;
    struct cell *cells;
    struct cell outer_calls; /* they follow the columns, which they would make too wide */
};

struct table {
    struct text *out;
    struct report *report;
    struct merges merges;
    size_t columns;
    size_t *widths;
    size_t index;        /* of the operation whose rows these are */
    struct cell *wholes; /* for each target that has no instances of the operation */
    struct row *rows;
    size_t count, allocated, capacity;
    struct text text;
    bool failed;
};

/* Cells */

/* "albedo (0.1) +2" */
static void describe_resources(struct text *cell, const struct spv2mimg_operation *op)
{
    if (op->resource_count == 0)
        return;
    describe_name(cell, op->resources[0]);
    if (op->resources[0]->has_set || op->resources[0]->has_binding) {
        text_put(cell, " (");
        describe_slot(cell, op->resources[0]);
        text_char(cell, ')');
    }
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

/* "line 9 from blur.frag:31" */
static void describe_site(struct text *cell, struct report *report,
                          const struct spv2mimg_operation *op,
                          const struct spv2mimg_operation *instance)
{
    if (op->line && strcmp(op->file, report->path) == 0) {
        text_put(cell, "line ");
        text_number(cell, op->line);
    } else {
        describe_place_in_file(cell, op);
    }
    struct call_path path = calls_in_source(instance);
    if (path.count > 0) {
        text_char(cell, ' ');
        describe_call(cell, report, path.calls[path.count - 1], false);
    }
}

static enum style style_of(const struct spv2mimg_operation *instance)
{
    return instance->use == SPV2MIMG_USED && !instance->merged ? STYLE_NONE : STYLE_FAINT;
}

/* The text since `start`. */
static struct cell cell_from(const struct table *table, size_t start, enum style style)
{
    return (struct cell){start, table->text.size - start, style};
}

static struct cell make_label(struct table *table, size_t column,
                              const struct spv2mimg_operation *op,
                              const struct spv2mimg_operation *instance)
{
    struct text *text = &table->text;
    size_t start = text->size;
    if (column == PLACE) {
        describe_site(text, table->report, op, instance);
    } else if (column == RESOURCE) {
        describe_resources(text, instance);
    } else if (column == OPERATION) {
        describe_operation(text, op);
    } else if (instance->use != SPV2MIMG_USED) {
        text_put(text, "unused");
    } else {
        describe_count(text, table->report, instance);
    }
    return cell_from(table, start, style_of(instance));
}

static struct cell make_result(struct table *table, size_t target,
                               const struct spv2mimg_operation *instance, uint64_t row_executions)
{
    struct text *text = &table->text;
    size_t start = text->size;
    if (instance->executions != row_executions) {
        describe_executions(text, instance->executions);
        text_char(text, ' ');
    }
    if (instance->merged && instance->merged_into == table->index && instance->line) {
        text_put(text, "merged into line ");
        text_number(text, instance->line);
    } else if (instance->merged) {
        text_put(text, "merged into ");
        text_put(text, merges_place(&table->merges, instance));
    } else {
        describe_result(text, table->report->targets.items[target], instance);
    }
    return cell_from(table, start,
                     instance->status == SPV2MIMG_OK ? style_of(instance) : STYLE_RED);
}

/* Rows */

static uint64_t key_of(const struct spv2mimg_operation *instance)
{
    uint64_t key = hash_number(hash_calls(instance), instance->merged);
    for (size_t i = 0; i < instance->resource_count; i++)
        key = hash_number(key, instance->resources[i]->id);
    return key;
}

static bool make_room(struct table *table)
{
    if (table->count < table->allocated)
        return true;
    if (!ARRAY_RESERVE(table->rows, table->count, table->capacity))
        return false;
    struct row *rows = table->rows;
    rows[table->count].cells = malloc(table->columns * sizeof(struct cell));
    table->allocated += rows[table->count].cells != NULL;
    return table->count < table->allocated;
}

static bool add_row(struct table *table, const struct spv2mimg_operation *op,
                    const struct spv2mimg_operation *instance)
{
    if (!make_room(table)) {
        table->failed = true;
        return false;
    }
    struct row *row = &table->rows[table->count++];
    row->key = key_of(instance);
    row->executions = instance->executions;
    for (size_t column = 0; column < table->columns; column++)
        row->cells[column] =
            column < FIRST_TARGET ? make_label(table, column, op, instance) : (struct cell){0};
    size_t start = table->text.size;
    struct call_path path = calls_in_source(instance);
    if (path.count > 1)
        describe_calls(&table->text, table->report, path.calls, path.count - 1);
    row->outer_calls = cell_from(table, start, STYLE_FAINT);
    return true;
}

/* Targets list their instances in the same order, so the search goes on from the last match. */
static void add_instances(struct table *table, size_t target, const struct spv2mimg_operation *op)
{
    size_t earlier_rows = table->count, next = 0;
    for (size_t i = 0; i < op->instance_count; i++) {
        const struct spv2mimg_operation *instance = op->instances[i];
        uint64_t key = key_of(instance);
        size_t at = next;
        while (at < earlier_rows && table->rows[at].key != key)
            at++;
        if (at < earlier_rows)
            next = at + 1;
        else if (add_row(table, op, instance))
            at = table->count - 1;
        else
            return;
        struct row *row = &table->rows[at];
        row->cells[FIRST_TARGET + target] = make_result(table, target, instance, row->executions);
    }
}

static void make_rows(struct table *table, size_t index)
{
    size_t targets = table->report->targets.count;
    table->index = index;
    table->count = table->text.size = 0;
    for (size_t target = 0; target < targets; target++) {
        const struct spv2mimg_operation *op = merges_translate(&table->merges, target, index);
        add_instances(table, target, op);
        table->wholes[target] =
            op->instance_count ? (struct cell){0} : make_result(table, target, op, op->executions);
        if (target + 1 == targets && table->count == 0)
            add_row(table, op, op);
    }
    for (size_t i = 0; i < table->count; i++)
        for (size_t target = 0; target < targets; target++)
            if (table->wholes[target].size > 0)
                table->rows[i].cells[FIRST_TARGET + target] = table->wholes[target];
}

/* Writing */

static const char *heading_of(const struct table *table, size_t column)
{
    static const char *const headings[] = {"place", "resource", "operation", "runs"};
    return column < FIRST_TARGET ? headings[column]
                                 : table->report->targets.items[column - FIRST_TARGET]->name;
}

static void measure_row(struct table *table, const struct row *row)
{
    for (size_t column = 0; column < table->columns; column++) {
        struct cell cell = row->cells[column];
        size_t width = count_characters(table->text.bytes + cell.start, cell.size);
        if (width > table->widths[column] && width <= WIDEST)
            table->widths[column] = width;
    }
}

static void write_text(struct table *table, const char *bytes, size_t size, enum style style)
{
    text_style(table->out, style);
    text_bytes(table->out, bytes, size);
    text_style(table->out, STYLE_NONE);
}

static void write_cell(struct table *table, size_t column, const char *bytes, size_t size,
                       enum style style, bool padded)
{
    write_text(table, bytes, size, style);
    size_t width = count_characters(bytes, size), room = table->widths[column];
    if (padded)
        text_spaces(table->out, GAP + (width < room ? room - width : 0));
}

static void write_row(struct table *table, const struct row *row)
{
    const char *text = table->text.bytes;
    struct cell calls = row->outer_calls;
    for (size_t column = 0; column < table->columns; column++) {
        struct cell cell = row->cells[column];
        write_cell(table, column, text + cell.start, cell.size, cell.style,
                   column + 1 < table->columns || calls.size > 0);
    }
    if (calls.size > 0)
        write_text(table, text + calls.start, calls.size, calls.style);
    text_char(table->out, '\n');
}

static void for_each_row(struct table *table, void (*visit)(struct table *, const struct row *))
{
    for (size_t index = 0; index < table->report->operation_count; index++) {
        make_rows(table, index);
        for (size_t i = 0; i < table->count && !table->text.failed; i++)
            visit(table, &table->rows[i]);
    }
}

static void write_rows(struct table *table)
{
    for (size_t column = 0; column < table->columns; column++)
        table->widths[column] = strlen(heading_of(table, column));
    for_each_row(table, measure_row);
    for (size_t column = 0; column < table->columns; column++) {
        const char *heading = heading_of(table, column);
        write_cell(table, column, heading, strlen(heading), STYLE_BOLD,
                   column + 1 < table->columns);
    }
    text_char(table->out, '\n');
    for_each_row(table, write_row);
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

    struct table table = {out, report, .merges = {.report = report},
                          .columns = FIRST_TARGET + report->targets.count};
    table.widths = calloc(table.columns, sizeof *table.widths);
    table.wholes = calloc(report->targets.count, sizeof *table.wholes);
    if (table.widths && table.wholes)
        write_rows(&table);
    out->failed |= !table.widths || !table.wholes || table.failed || table.text.failed;
    for (size_t i = 0; i < table.allocated; i++)
        free(table.rows[i].cells);
    free(table.rows);
    free(table.wholes);
    free(table.widths);
    text_free(&table.text);
    merges_free(&table.merges, out);
}
