#include "report/formats/stats.h"

#include "report/array.h"

enum { LABEL_WIDTH = 28, NUMBER_WIDTH = 11, SUM_WIDTH = 14 };

static void write_column(struct text *out, struct amount amount, int width)
{
    struct text cell = {0};
    amount_write(&cell, amount);
    text_format(out, " %*s", width - 1, text_string(&cell));
    out->failed |= cell.failed;
    text_free(&cell);
}

void write_amount_column(struct text *out, struct amount amount)
{
    write_column(out, amount, NUMBER_WIDTH);
}

static void write_cost(struct text *out, const struct cost *cost, int width)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        write_column(out, cost->of[i], width);
}

/* With a label it heads sums, and without one a ranking. */
static void begin_heading(struct text *out, const char *label)
{
    static const char *const names[MEASURE_COUNT] = {"executed", "address", "data", "waterfalls"};
    text_char(out, '\n');
    text_style(out, STYLE_BOLD);
    if (label)
        text_format(out, "%-*s%*s", LABEL_WIDTH, label, NUMBER_WIDTH, "places");
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        text_format(out, "%*s", label ? SUM_WIDTH : NUMBER_WIDTH, names[i]);
}

static void end_heading(struct text *out)
{
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

static void write_variant(struct text *out, const char *label, const struct variant *variant)
{
    text_format(out, "%-*s", LABEL_WIDTH, label);
    write_amount_column(out, (struct amount){.known = variant->places});
    write_cost(out, &variant->cost, SUM_WIDTH);
    text_char(out, '\n');
}

static int order_variants(const void *left, const void *right)
{
    const struct variant *a = left, *b = right;
    int order = order_costs(&b->cost, &a->cost);
    return order ? order : strcmp(a->mnemonic, b->mnemonic);
}

static void write_counts(struct text *out, const uint64_t *counts)
{
    text_put(out, ": ");
    text_plural(out, counts[STATS_OPERATIONS], "image operation");
    text_put(out, " in ");
    text_plural(out, counts[STATS_MODULES], "module");
    text_put(out, "\nleft out of the totals: unused ");
    text_number(out, counts[STATS_UNUSED]);
    text_put(out, ", size queries ");
    text_number(out, counts[STATS_SIZE_QUERIES]);
    text_put(out, ", not translated ");
    text_number(out, counts[STATS_REFUSED]);
    if (counts[STATS_MERGED]) {
        text_put(out, ", merged instances ");
        text_number(out, counts[STATS_MERGED]);
    }
    text_char(out, '\n');
}

static void write_list(struct text *out, const struct stats *stats, enum stats_list list,
                       struct ranking *ranking)
{
    ranking_sort(ranking, stats->top);
    out->failed |= ranking->failed;
    if (ranking->count == 0)
        return;
    bool shaders = list == KNOWN_SHADERS || list == UNKNOWN_SHADERS;
    bool unknown = list == UNKNOWN_SHADERS || list == UNKNOWN_SITES;
    begin_heading(out, NULL);
    if (shaders && stats->expanded)
        text_format(out, "%*s", NUMBER_WIDTH, "shortest");
    text_format(out, "  most expensive %s", shaders ? "shaders" : "operations");
    text_put(out, unknown ? " of unknown count" : "");
    if (stats->expanded)
        text_put(out, shaders ? ", by longest path" : ", by call site");
    if (ranking->seen > ranking->count)
        text_format(out, " (%zu of %zu)", ranking->count, ranking->seen);
    end_heading(out);
    for (size_t i = 0; i < ranking->count; i++) {
        write_cost(out, &ranking->items[i].cost, NUMBER_WIDTH);
        text_format(out, "%s\n", text_string(&ranking->items[i].description));
    }
}

static void write_target(struct text *out, const struct stats *stats, struct target_stats *totals)
{
    static const char *const modes[] = {"d16", "a16", "g16"};
    text_styled(out, STYLE_GREEN, totals->name);
    write_counts(out, totals->counts);

    struct variant all = {0};
    array_sort(totals->variants, totals->variant_count, sizeof *totals->variants, order_variants);
    begin_heading(out, "variant");
    end_heading(out);
    for (size_t i = 0; i < totals->variant_count; i++) {
        write_variant(out, totals->variants[i].mnemonic, &totals->variants[i]);
        variant_add(&all, &totals->variants[i]);
    }
    write_variant(out, "total", &all);

    begin_heading(out, "16-bit mode");
    end_heading(out);
    for (size_t i = 0; i < STATS_MODES; i++)
        write_variant(out, modes[i], &totals->modes[i]);

    for (enum stats_list list = 0; list < STATS_LISTS; list++)
        write_list(out, stats, list, &totals->lists[list]);
    if (all.cost.of[INSTRUCTIONS].open)
        text_put(out, "\n" UNKNOWN_COUNT_LEGEND "\n");
}

void stats_write(struct text *out, struct stats *stats)
{
    out->failed |= stats->failed;
    for (size_t i = 0; i < stats->target_count && !stats->failed; i++) {
        if (i > 0)
            text_char(out, '\n');
        write_target(out, stats, &stats->targets[i]);
    }
}
