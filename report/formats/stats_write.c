#include "report/formats/stats.h"

#include "report/array.h"

enum { LABEL_WIDTH = 28, NUMBER_WIDTH = 11, SUM_WIDTH = 14 };

static const char *const columns[MEASURE_COUNT] = {"executed", "address", "data", "waterfalls"};

static void write_column(struct text *out, struct amount amount, int width)
{
    struct text cell = {0};
    amount_write(&cell, amount);
    text_format(out, " %*s", width - 1, text_string(&cell));
    out->failed |= !TEXTS_FREE(&cell);
}

static void write_number(struct text *out, uint64_t number)
{
    write_column(out, (struct amount){.known = (double)number}, NUMBER_WIDTH);
}

static void write_cost(struct text *out, const struct cost *cost, int width)
{
    for (size_t i = 0; columns[i]; i++)
        write_column(out, cost->of[i], width);
}

/* The names end in NULL. */
static void write_names(struct text *out, const char *const *names, int width)
{
    for (; *names; names++)
        text_format(out, "%*s", width, *names);
}

static void begin_heading(struct text *out, const char *const *names)
{
    text_char(out, '\n');
    text_style(out, STYLE_BOLD);
    write_names(out, names, NUMBER_WIDTH);
}

static void end_heading(struct text *out, size_t shown, size_t all)
{
    if (shown < all)
        text_format(out, " (%zu of %zu)", shown, all);
    text_style(out, STYLE_NONE);
    text_char(out, '\n');
}

static void write_title(struct text *out, const char *what, enum stats_list list, const char *order)
{
    text_format(out, "  most expensive %s%s%s", what,
                list == UNKNOWN_COUNTS ? " of unknown count" : "", order);
}

/* Shaders */

static int order_modules(const void *left, const void *right)
{
    const struct stats_module *a = *(const struct stats_module *const *)left;
    const struct stats_module *b = *(const struct stats_module *const *)right;
    int order = order_by_size(&b->cost, &a->cost);
    order = order ? order : order_costs(&b->cost, &a->cost);
    return order ? order : THREE_WAY(a->ordinal, b->ordinal);
}

static void write_shader_notes(struct text *out, const struct stats_module *module)
{
    const uint32_t *size = module->workgroup_size;
    if (size[0])
        text_format(out, "  (workgroup %ux%ux%u)", size[0], size[1], size[2]);
    if (module->weight != 1) {
        text_put(out, "  (weight ");
        text_real(out, module->weight);
        text_char(out, ')');
    }
    text_put(out, module->limited ? "  (analysis was limited)\n" : "\n");
}

static void write_shader_rows(struct text *out, const struct stats *stats,
                              const struct target_stats *totals, enum stats_list list,
                              const struct stats_module **rows, size_t count)
{
    size_t shown = count < stats->top ? count : stats->top;
    bool has_archive = false, has_bytes = false;
    for (size_t i = 0; i < shown; i++) {
        has_archive |= rows[i]->from_archive;
        has_bytes |= amount_size(rows[i]->cost.of[TEXEL_BYTES]) > 0;
    }
    begin_heading(out, columns);
    text_put(out, stats->expanded ? "   shortest      depth" : "");
    text_put(out, has_bytes ? "      bytes" : "");
    text_put(out, has_archive ? "  pipelines" : "");
    write_title(out, "shaders", list, stats->expanded ? ", by longest path" : "");
    end_heading(out, shown, count);
    for (size_t i = 0; i < shown; i++) {
        write_cost(out, &rows[i]->cost, NUMBER_WIDTH);
        if (stats->expanded) {
            write_column(out, rows[i]->shortest, NUMBER_WIDTH);
            write_column(out, rows[i]->cost.of[DEPTH], NUMBER_WIDTH);
        }
        if (has_bytes)
            write_column(out, rows[i]->cost.of[TEXEL_BYTES], NUMBER_WIDTH);
        if (rows[i]->from_archive)
            write_number(out, rows[i]->pipelines);
        else if (has_archive)
            text_spaces(out, NUMBER_WIDTH);
        text_put(out, "  ");
        text_plain(out, totals->groups[rows[i] - totals->modules].label);
        write_shader_notes(out, rows[i]);
    }
}

static void write_shaders(struct text *out, const struct stats *stats,
                          const struct target_stats *totals, enum stats_list list)
{
    const struct stats_module **rows = calloc(totals->module_count + 1, sizeof *rows);
    out->failed |= !rows;
    size_t count = 0;
    for (size_t i = 0; rows && i < totals->module_count; i++) {
        struct amount longest = totals->modules[i].cost.of[INSTRUCTIONS];
        if (totals->groups[i].label && amount_size(longest) > 0 &&
            (longest.open > 0) == (list == UNKNOWN_COUNTS))
            rows[count++] = &totals->modules[i];
    }
    array_sort(rows, count, sizeof *rows, order_modules);
    if (count > 0)
        write_shader_rows(out, stats, totals, list, rows, count);
    free(rows);
}

/* Resources, advice and warnings */

static void write_resource(struct text *out, const struct ledger_row *row)
{
    write_cost(out, &row->cost, NUMBER_WIDTH);
    write_number(out, row->shaders);
    text_put(out, "  ");
    text_plain(out, row->name);
    text_char(out, '\n');
}

static void write_remark(struct text *out, const struct ledger_row *row, size_t indent)
{
    text_format(out, "  %s  %s", row->name, row->place);
    if (row->shaders > 1 || !starts_with(row->place, row->path)) {
        text_put(out, "  in ");
        text_plain(out, row->path);
    }
    if (row->shaders > 1)
        text_format(out, strstr(row->path, "[-") ? ", and in %zu more" : " and %zu more",
                    row->shaders - 1);
    text_char(out, '\n');
    text_spaces(out, indent * NUMBER_WIDTH);
    text_put(out, "    fix: ");
    text_plain(out, row->fix);
    text_char(out, '\n');
}

static void write_advice(struct text *out, const struct ledger_row *row)
{
    for (enum measure i = INSTRUCTIONS; i <= DATA_DWORDS; i++) {
        if (order_costs(&row->cost, &(struct cost){0}) == 0)
            text_format(out, "%*s", NUMBER_WIDTH, "-");
        else
            write_column(out, row->cost.of[i], NUMBER_WIDTH);
    }
    write_remark(out, row, 3);
}

static void write_warning(struct text *out, const struct ledger_row *row)
{
    write_column(out, row->runs, NUMBER_WIDTH);
    write_remark(out, row, 1);
}

static void write_ledger(struct text *out, const struct ledger *ledger, enum stats_ledger kind,
                         size_t top)
{
    static const struct {
        const char *columns[6], *title;
        void (*write_row)(struct text *, const struct ledger_row *);
    } tables[STATS_LEDGERS] = {
        {{"executed", "address", "data", "waterfalls", "shaders"},
         "cost by resource",
         write_resource},
        {{"saves", "address", "data"}, "advice, by instructions saved", write_advice},
        {{"executed"}, "warnings", write_warning},
    };
    if (ledger->count == 0)
        return;
    begin_heading(out, tables[kind].columns);
    text_format(out, "  %s", tables[kind].title);
    end_heading(out, top, ledger->count);
    for (size_t i = 0; i < ledger->count && i < top; i++)
        tables[kind].write_row(out, ledger->rows[i]);
}

/* Call sites */

static int order_ordinals(const void *a, const void *b)
{
    return THREE_WAY(*(const size_t *)a, *(const size_t *)b);
}

static void write_modules_of(struct text *out, const struct target_stats *totals,
                             struct ranked *site)
{
    text_bytes(&site->ordinals, &site->ordinal, sizeof site->ordinal);
    size_t count = site->ordinals.size / sizeof site->ordinal, first = 0;
    array_sort(site->ordinals.bytes, count, sizeof site->ordinal, order_ordinals);
    while (totals->modules[first].ordinal != site->ordinal)
        first++;

    /* A site of one module needs no look at the others. */
    struct target_stats some = {.modules = totals->modules + (count > 1 ? 0 : first),
                                .module_count = count > 1 ? totals->module_count : 1};
    struct permutation *all = site->ordinals.failed ? NULL : stats_permutations(&some);
    for (size_t i = 0; all && i < some.module_count; i++)
        all[i].result = bsearch(&some.modules[i].ordinal, site->ordinals.bytes, count,
                                sizeof site->ordinal, order_ordinals) != NULL;
    if (all && permutations_fold(all, some.module_count))
        text_plain(out, all[count > 1 ? first : 0].label);
    else
        out->failed = true;
    permutations_free(all, some.module_count);
    text_put(out, ": ");
}

static void write_sites(struct text *out, const struct stats *stats, struct target_stats *totals,
                        enum stats_list list)
{
    struct ranking *ranking = &totals->sites[list];
    if (ranking->count == 0)
        return;
    size_t shown = ranking->count;
    for (size_t i = 0; i < ranking->count; i++)
        shown += ranking->items[i].ordinals.size / sizeof(size_t);
    begin_heading(out, columns);
    write_title(out, "operations", list, stats->expanded ? ", by call site" : "");
    end_heading(out, shown, ranking->seen);
    for (struct ranked *site = ranking->items; site < ranking->items + ranking->count; site++) {
        write_cost(out, &site->cost, NUMBER_WIDTH);
        text_format(out, "  %s  ", site->mnemonic);
        if (site->names_module)
            write_modules_of(out, totals, site);
        text_bytes(out, site->description.bytes, site->description.size);
        text_char(out, '\n');
    }
}

/* Totals */

static void write_sums_heading(struct text *out, const char *label)
{
    begin_heading(out, (const char *[]){NULL});
    text_format(out, "%-*s%*s", LABEL_WIDTH, label, NUMBER_WIDTH, "places");
    write_names(out, columns, SUM_WIDTH);
    end_heading(out, 0, 0);
}

static void write_variant(struct text *out, const char *label, const struct variant *variant)
{
    if (variant->places == 0)
        return;
    text_format(out, "%-*s", LABEL_WIDTH, label);
    write_number(out, variant->places);
    write_cost(out, &variant->cost, SUM_WIDTH);
    text_char(out, '\n');
}

static void write_left_out(struct text *out, const uint64_t *counts)
{
    static const char *const names[STATS_COUNTS] = {[STATS_UNUSED] = "unused",
                                                    [STATS_SIZE_QUERIES] = "size queries",
                                                    [STATS_REFUSED] = "not translated",
                                                    [STATS_MERGED] = "merged instances"};
    bool any = false;
    for (size_t i = STATS_UNUSED; i < STATS_COUNTS; i++) {
        if (counts[i] == 0)
            continue;
        text_format(out, "%s%s ", any ? ", " : "\nleft out of the totals: ", names[i]);
        text_number(out, counts[i]);
        any = true;
    }
    text_put(out, any ? "\n" : "");
}

static void write_totals(struct text *out, const struct target_stats *totals)
{
    static const char *const modes[] = {"d16", "a16", "g16"};
    struct variant all = {0};
    if (totals->variant_count > 0)
        write_sums_heading(out, "variant");
    for (size_t i = 0; i < totals->variant_count; i++) {
        write_variant(out, totals->variants[i].mnemonic, &totals->variants[i]);
        variant_add(&all, &totals->variants[i]);
    }
    write_variant(out, "total", &all);

    const struct variant *uses = totals->modes;
    if (uses[STATS_D16].places || uses[STATS_A16].places || uses[STATS_G16].places)
        write_sums_heading(out, "16-bit mode");
    for (size_t i = 0; i < STATS_MODES; i++)
        write_variant(out, modes[i], &uses[i]);
    write_left_out(out, totals->counts);
    if (all.cost.of[INSTRUCTIONS].open > 0)
        text_put(out, "\n" UNKNOWN_COUNT_LEGEND "\n");
}

static void write_target(struct text *out, const struct stats *stats, struct target_stats *totals)
{
    text_styled(out, STYLE_GREEN, totals->name);
    text_put(out, ": ");
    text_plural(out, totals->counts[STATS_OPERATIONS], "image operation");
    text_put(out, " in ");
    text_plural(out, totals->counts[STATS_MODULES], "module");
    text_char(out, '\n');
    for (enum stats_list list = 0; list < STATS_LISTS; list++)
        write_shaders(out, stats, totals, list);
    for (enum stats_ledger kind = 0; kind < STATS_LEDGERS; kind++)
        write_ledger(out, &totals->ledgers[kind], kind, stats->top);
    for (enum stats_list list = 0; list < STATS_LISTS; list++)
        write_sites(out, stats, totals, list);
    write_totals(out, totals);
}

void stats_write(struct text *out, struct stats *stats)
{
    stats_finish(stats);
    out->failed |= stats->failed;
    for (size_t i = 0; i < stats->target_count && !stats->failed; i++) {
        if (i > 0)
            text_char(out, '\n');
        write_target(out, stats, &stats->targets[i]);
    }
}
