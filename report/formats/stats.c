#include "report/formats/stats.h"

#include "report/array.h"
#include "report/cost.h"
#include "report/formats/format.h"
#include "report/formats/gathered.h"

enum { DEAREST = 10, LABEL_WIDTH = 32, NUMBER_WIDTH = 11 };

enum count { MODULES, OPERATIONS, UNUSED, SIZE_QUERIES, REFUSED, COUNT_COUNT };
enum mode { D16, A16, G16, MODE_COUNT };

struct variant {
    const char *mnemonic;
    uint64_t places;
    struct cost cost;
};

struct dear_operation {
    struct cost cost;
    size_t ordinal, index;
    struct text description;
};

struct target_stats {
    const char *name;
    uint64_t counts[COUNT_COUNT];
    struct variant *variants;
    size_t variant_count, variant_capacity;
    struct variant modes[MODE_COUNT];
    struct dear_operation dearest[DEAREST];
    size_t dear_count;
};

/* Gathering */

static void add_to_variant(struct variant *sum, const struct variant *more)
{
    sum->places += more->places;
    cost_add(&sum->cost, &more->cost);
}

static bool add_variant(struct target_stats *totals, const struct variant *more)
{
    for (size_t i = 0; i < totals->variant_count; i++) {
        if (strcmp(totals->variants[i].mnemonic, more->mnemonic) == 0) {
            add_to_variant(&totals->variants[i], more);
            return true;
        }
    }
    struct variant *variants = array_grow(totals->variants, totals->variant_count,
                                          &totals->variant_capacity, sizeof *variants);
    if (!variants)
        return false;
    totals->variants = variants;
    variants[totals->variant_count++] = *more;
    return true;
}

/* The dearer first. */
static int order_costs(const struct cost *a, const struct cost *b)
{
    int order = 0;
    for (size_t i = 0; i < MEASURE_COUNT && order == 0; i++)
        order = order_amounts(b->of[i], a->of[i]);
    return order;
}

static bool is_dearer(const struct dear_operation *a, const struct dear_operation *b)
{
    int order = order_costs(&a->cost, &b->cost);
    if (order != 0)
        return order < 0;
    return a->ordinal != b->ordinal ? a->ordinal < b->ordinal : a->index < b->index;
}

/* Returns the operation's place among the dearest, or NULL if it is too cheap for one. */
static struct dear_operation *rank(struct target_stats *totals, const struct dear_operation *dear)
{
    if (totals->dear_count == DEAREST) {
        if (!is_dearer(dear, &totals->dearest[DEAREST - 1]))
            return NULL;
        text_free(&totals->dearest[--totals->dear_count].description);
    }
    size_t at = totals->dear_count++;
    for (; at > 0 && is_dearer(dear, &totals->dearest[at - 1]); at--)
        totals->dearest[at] = totals->dearest[at - 1];
    totals->dearest[at] = *dear;
    return &totals->dearest[at];
}

static void describe_dear(struct text *out, const struct report *report, const char *mnemonic,
                          const struct spv2mimg_operation *op)
{
    text_format(out, "%s  ", mnemonic);
    if (!op->line || strcmp(op->file, report->path) != 0) {
        text_plain(out, report->path);
        text_put(out, ": ");
    }
    describe_place(out, op);
    for (size_t i = 0; i < op->resource_count; i++) {
        text_put(out, i ? ", " : "  ");
        describe_resource(out, op->resources[i]);
    }
}

static void gather_operation(struct report *report, size_t target, size_t index,
                             const struct spv2mimg_operation *op)
{
    struct target_stats *totals = &report->gathered->stats.targets[target];
    struct variant whole = {0}, one = {0};
    struct amount weight = amount_as_specialized(op);
    for (size_t i = 0; i < op->instruction_count; i++) {
        const struct spv2mimg_instruction *instruction = op->instructions[i];
        const struct mimg_inst *inst = instruction->inst;
        one = (struct variant){.places = 1};
        one.mnemonic = mimg_mnemonic(report->targets.items[target], inst->opcode);
        cost_add_instruction(&one.cost, weight, instruction->address_dwords,
                             instruction->data_dwords, op->waterfall && i == 0);
        add_to_variant(&whole, &one);
        report->gathered->stats.failed |= !add_variant(totals, &one);
        if (inst->flags & MIMG_D16)
            add_to_variant(&totals->modes[D16], &one);
        if (inst->flags & MIMG_A16)
            add_to_variant(&totals->modes[A16], &one);
        if (strstr(one.mnemonic, "_g16"))
            add_to_variant(&totals->modes[G16], &one);
    }

    struct dear_operation candidate = {whole.cost, report->ordinal, index, {0}};
    struct dear_operation *dear = one.mnemonic ? rank(totals, &candidate) : NULL;
    if (dear) {
        describe_dear(&dear->description, report, one.mnemonic, op);
        report->gathered->stats.failed |= dear->description.failed;
    }
}

void gather_stats(struct text *out, struct report *report, size_t target)
{
    struct stats *stats = &report->gathered->stats;
    if (!stats->targets)
        stats->targets = calloc(report->targets.count, sizeof *stats->targets);
    if (!stats->targets) {
        out->failed = stats->failed = true;
        return;
    }
    stats->target_count = report->targets.count;

    struct target_stats *totals = &stats->targets[target];
    totals->name = report->targets.items[target]->name;
    totals->counts[MODULES] += !report->error || report->operation_count > 0;
    totals->counts[OPERATIONS] += report->operation_count;
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        if (op->status != SPV2MIMG_OK)
            totals->counts[REFUSED]++;
        else if (op->use != SPV2MIMG_USED)
            totals->counts[UNUSED]++;
        else if (op->kind == SPV2MIMG_SIZE_QUERY)
            totals->counts[SIZE_QUERIES]++;
        else
            gather_operation(report, target, index, op);
    }
}

static bool merge_target(struct target_stats *into, struct target_stats *from)
{
    bool whole = true;
    for (size_t i = 0; i < COUNT_COUNT; i++)
        into->counts[i] += from->counts[i];
    for (size_t i = 0; i < from->variant_count; i++)
        whole &= add_variant(into, &from->variants[i]);
    for (size_t i = 0; i < MODE_COUNT; i++)
        add_to_variant(&into->modes[i], &from->modes[i]);
    for (size_t i = 0; i < from->dear_count; i++)
        if (rank(into, &from->dearest[i]))
            from->dearest[i].description = (struct text){0};
    return whole;
}

void stats_merge(struct stats *into, struct stats *from)
{
    into->failed |= from->failed;
    if (!into->targets) {
        into->targets = from->targets;
        into->target_count = from->target_count;
        *from = (struct stats){0};
    }
    for (size_t i = 0; i < from->target_count; i++)
        into->failed |= !merge_target(&into->targets[i], &from->targets[i]);
    stats_free(from);
}

void stats_free(struct stats *stats)
{
    for (size_t i = 0; i < stats->target_count; i++) {
        free(stats->targets[i].variants);
        for (size_t j = 0; j < stats->targets[i].dear_count; j++)
            text_free(&stats->targets[i].dearest[j].description);
    }
    free(stats->targets);
    *stats = (struct stats){0};
}

/* Writing */

static void write_column(struct text *out, struct amount amount)
{
    struct text cell = {0};
    amount_write(&cell, amount);
    text_format(out, " %*s", NUMBER_WIDTH - 1, text_string(&cell));
    out->failed |= cell.failed;
    text_free(&cell);
}

static void write_cost(struct text *out, const struct cost *cost)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        write_column(out, cost->of[i]);
}

static void write_heading(struct text *out, const char *label, const char *rest)
{
    text_char(out, '\n');
    text_style(out, STYLE_BOLD);
    if (label)
        text_format(out, "%-*s%*s", LABEL_WIDTH, label, NUMBER_WIDTH, "places");
    text_format(out, "%*s%*s%*s%*s%s", NUMBER_WIDTH, "executed", NUMBER_WIDTH, "address",
                NUMBER_WIDTH, "data", NUMBER_WIDTH, "waterfalls", rest);
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

static void write_variant(struct text *out, const char *label, const struct variant *variant)
{
    text_format(out, "%-*s", LABEL_WIDTH, label);
    write_column(out, (struct amount){.known = variant->places});
    write_cost(out, &variant->cost);
    text_char(out, '\n');
}

static int order_variants(const void *left, const void *right)
{
    const struct variant *a = left, *b = right;
    int order = order_costs(&a->cost, &b->cost);
    return order ? order : strcmp(a->mnemonic, b->mnemonic);
}

static void write_counts(struct text *out, const struct target_stats *totals)
{
    static const char *const apart[] = {
        [UNUSED] = "unused", [SIZE_QUERIES] = "size queries", [REFUSED] = "not translated"};
    text_styled(out, STYLE_GREEN, totals->name);
    text_put(out, ": ");
    text_plural(out, totals->counts[OPERATIONS], "image operation");
    text_put(out, " in ");
    text_plural(out, totals->counts[MODULES], "module");
    for (size_t i = UNUSED; i < COUNT_COUNT; i++) {
        text_format(out, "%s%s ", i == UNUSED ? "\nleft out of the totals: " : ", ", apart[i]);
        text_number(out, totals->counts[i]);
    }
    text_char(out, '\n');
}

static void write_target(struct text *out, struct target_stats *totals)
{
    static const char *const modes[] = {"d16", "a16", "g16"};
    write_counts(out, totals);

    struct variant all = {0};
    array_sort(totals->variants, totals->variant_count, sizeof *totals->variants, order_variants);
    write_heading(out, "variant", "");
    for (size_t i = 0; i < totals->variant_count; i++) {
        write_variant(out, totals->variants[i].mnemonic, &totals->variants[i]);
        add_to_variant(&all, &totals->variants[i]);
    }
    write_variant(out, "total", &all);

    write_heading(out, "16-bit mode", "");
    for (size_t i = 0; i < MODE_COUNT; i++)
        write_variant(out, modes[i], &totals->modes[i]);

    if (totals->dear_count > 0)
        write_heading(out, NULL, "  dearest operations");
    for (size_t i = 0; i < totals->dear_count; i++) {
        write_cost(out, &totals->dearest[i].cost);
        text_format(out, "  %s\n", text_string(&totals->dearest[i].description));
    }
    if (all.cost.of[INSTRUCTIONS].open)
        text_put(out, "\nN? is N for each trip of a loop of unknown count, N?^2 in two such.\n");
}

void stats_write(struct text *out, struct stats *stats)
{
    out->failed |= stats->failed;
    for (size_t i = 0; i < stats->target_count && !stats->failed; i++) {
        if (i > 0)
            text_char(out, '\n');
        write_target(out, &stats->targets[i]);
    }
}
