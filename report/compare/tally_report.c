/* Turns a module's operations into the entries of a tally. */
#include "report/compare/tally.h"
#include "report/describe.h"

/* These keep a baseline's lines short, whatever the module holds. */
enum { NAME_CAP = 80, MOST_CHOICES = 16 };
/* How many entries wait before equal keys are summed, at least. */
enum { UNSORTED_ENTRIES = 1024 };

struct tallier {
    struct tally *tally;
    struct result *result;
    struct report *report;
    const struct mimg_target *target;
    const struct spv2mimg_operation *op; /* whose instances are being added */
    size_t added, sort_at;
    struct text slot, variant, label, assumptions, cost;
    struct text error; /* of the first damaged operation */
};

/* Some of an operation's resources, which share its entries. */
struct choice {
    const struct spv2mimg_resource *items[MOST_CHOICES];
    size_t count;
};

static bool amount_is_zero(struct amount amount)
{
    return amount.known == 0 && amount.open == 0;
}

static enum entry_class class_of(const struct spv2mimg_operation *op, bool expanded)
{
    /* A range or an assumption empties its loop. Version 1 baselines count it once all the same. */
    if (expanded && op->variant_executions == 0)
        return UNUSED;
    /* Teams ship the variants that a specialization constant selects, so those count. */
    if (op->use != SPV2MIMG_USED && op->use != SPV2MIMG_SPECIALIZED_OUT)
        return UNUSED;
    if (op->status == SPV2MIMG_UNSUPPORTED)
        return REFUSED;
    return op->kind == SPV2MIMG_SIZE_QUERY ? QUERY : COUNTED;
}

static bool has_remark(const struct spv2mimg_operation *op, const char *name)
{
    for (size_t i = 0; i < op->remark_count; i++)
        if (strcmp(op->remarks[i]->name, name) == 0)
            return true;
    return false;
}

static uint64_t slot_rank(const struct spv2mimg_resource *resource)
{
    return (uint64_t)(resource->has_set ? resource->set : UINT32_MAX) << 32 |
           (resource->has_binding ? resource->binding : UINT32_MAX);
}

/* Keeps the lowest slots, in order and once each, so that the module's order does not show. */
static void choose(struct choice *choice, const struct spv2mimg_resource *resource)
{
    size_t at = 0;
    while (at < choice->count && slot_rank(choice->items[at]) < slot_rank(resource))
        at++;
    if (at == MOST_CHOICES ||
        (at < choice->count && slot_rank(choice->items[at]) == slot_rank(resource)))
        return;
    choice->count += choice->count < MOST_CHOICES;
    for (size_t i = choice->count - 1; i > at; i--)
        choice->items[i] = choice->items[i - 1];
    choice->items[at] = resource;
}

static void write_slot(struct text *out, const struct choice *choice)
{
    out->size = 0;
    if (choice->count == 0)
        text_put(out, "-.-");
    for (size_t i = 0; i < choice->count; i++) {
        if (i > 0)
            text_char(out, '|');
        describe_slot(out, choice->items[i]);
    }
}

static void write_label(struct text *out, const char *function, const struct choice *choice)
{
    char brief[NAME_CAP];
    const char *separator = function ? ": " : "";
    out->size = 0;
    if (function)
        text_plain(out, text_abridge(function, brief, sizeof brief));
    for (size_t i = 0; i < choice->count; i++) {
        if (!choice->items[i]->name)
            continue;
        text_put(out, separator);
        text_plain(out, text_abridge(choice->items[i]->name, brief, sizeof brief));
        separator = " or ";
    }
}

/* What is the same on every target, so that their fingerprints coincide. */
static void write_cost(struct text *out, const struct spv2mimg_operation *instance,
                       const struct entry *entry)
{
    out->size = 0;
    text_put(out, entry->slot);
    text_char(out, instance->under_branch ? '?' : ' ');
    amount_write(out, entry->weight);
    if (instance->instruction_count > 0)
        text_hex(out, instance->instructions[instance->instruction_count - 1]->inst->dmask, 1);
}

static void add_entry(struct tallier *t, const struct spv2mimg_operation *instance,
                      struct entry *entry)
{
    entry->variant = text_string(&t->variant);
    entry->order = t->added++;
    entry->sites = site_create(t->report, t->op, instance, entry->label, text_string(&t->cost),
                               &t->result->fingerprints);
    t->tally->failed |= !entry->sites;
    tally_add_entry(t->tally, t->result, entry);
    t->variant.size = 0;
    /* Memory follows the number of keys, not of operations. */
    if (t->result->count >= t->sort_at) {
        result_sort(t->result);
        t->sort_at = t->result->count * 2 + UNSORTED_ENTRIES;
    }
}

static void add_warnings(struct tallier *t, const struct spv2mimg_operation *op, struct entry entry)
{
    entry.class = WARNING;
    for (size_t i = 0; i < op->remark_count; i++) {
        if (!is_warning(op->remarks[i]) || strcmp(op->remarks[i]->name, NONUNIFORM_MISSING) == 0)
            continue;
        text_put(&t->variant, op->remarks[i]->name);
        add_entry(t, op, &entry);
    }
}

static void add_entries(struct tallier *t, const struct spv2mimg_operation *op,
                        const struct choice *choice, struct amount weight)
{
    write_slot(&t->slot, choice);
    write_label(&t->label, t->op->function, choice);
    t->assumptions.size = 0;
    if (weight.open > 0)
        describe_assumptions(&t->assumptions, op);
    struct entry entry = {
        .target = t->target,
        .slot = text_string(&t->slot),
        .class = class_of(op, t->report->expanded),
        .weight = amount_is_zero(weight) ? (struct amount){.known = 1} : weight,
        .label = text_string(&t->label),
        .assumptions = text_string(&t->assumptions),
    };
    write_cost(&t->cost, op, &entry);
    if (entry.class != UNUSED)
        add_warnings(t, op, entry);
    /* Baselines of the lower levels do not know of this remark. */
    entry.nonuniform_missing =
        t->report->expanded && entry.class != UNUSED && has_remark(op, NONUNIFORM_MISSING);
    if (op->instruction_count == 0) {
        describe_opcode(&t->variant, t->op);
        add_entry(t, op, &entry);
    }
    for (size_t i = 0; i < op->instruction_count; i++) {
        describe_variant(&t->variant, t->target, op->instructions[i]);
        entry.address_dwords = (uint32_t)op->instructions[i]->address_dwords;
        entry.data_dwords = (uint32_t)op->instructions[i]->data_dwords;
        entry.waterfall = op->waterfall && i == 0;
        add_entry(t, op, &entry);
        entry.nonuniform_missing = false;
    }
}

/*
 * A helper's executions are shared out among its callers' images, as if it were inlined. Where the
 * shader picks one of several at run time, that would count too much, and they share one slot.
 */
static void add_instance(struct tallier *t, const struct spv2mimg_operation *op)
{
    struct choice all = {0};
    struct amount whole = amount_of(op, NULL), sum = {0};
    for (size_t i = 0; i < op->resource_count; i++) {
        amount_add(&sum, amount_of(op, op->resources[i]), 1);
        choose(&all, op->resources[i]);
    }
    bool shared_out = order_amounts(sum, whole) == 0 && !amount_is_zero(sum);
    if (!shared_out)
        add_entries(t, op, &all, whole);
    for (size_t i = 0; shared_out && i < op->resource_count; i++) {
        struct amount share = amount_of(op, op->resources[i]);
        if (!amount_is_zero(share))
            add_entries(t, op, &(struct choice){{op->resources[i]}, 1}, share);
    }
}

static void add_operation(struct tallier *t, const struct spv2mimg_operation *op)
{
    t->op = op;
    if (op->status != SPV2MIMG_OK && op->status != SPV2MIMG_UNSUPPORTED && !t->error.size) {
        describe_place(&t->error, op);
        text_format(&t->error, ": %s", op->error);
    }
    for (size_t i = 0; i < instance_count(op); i++) {
        const struct spv2mimg_operation *instance = instance_at(op, i);
        if (!instance->merged &&
            (instance->status == SPV2MIMG_OK || instance->status == SPV2MIMG_UNSUPPORTED))
            add_instance(t, instance);
    }
}

static void add_paths(struct tallier *t, size_t target)
{
    const struct spv2mimg_cost *cost = report_cost(t->report, target);
    if (!cost)
        return;
    struct paths paths = {.known = {true, true, true, true}};
    const struct spv2mimg_path *found[PATH_COUNT] = {
        [SHORTEST] = cost->variant_shortest,
        [LONGEST] = cost->variant_longest,
        [SHORTEST_IF_TWICE] = cost->variant_shortest_if_twice,
        [SHORTEST_KEPT] = cost->variant_shortest_kept,
    };
    for (enum path path = 0; path < PATH_COUNT; path++)
        paths.of[path] = cost_of_path(found[path]);
    if (t->result->count == 0 && amount_is_zero(paths.of[LONGEST].of[BUFFER_ACCESSES]))
        return;
    if (tally_add_paths(t->tally, t->result, t->report->targets.count))
        t->result->paths[target] = paths;
    if (target > 0)
        return;
    for (size_t i = 0; i < cost->early_out_count; i++)
        t->result->discards += cost->early_outs[i]->discards;
    t->tally->failed |=
        !early_outs_find(&t->result->early_outs, t->report, cost, &t->result->fingerprints);
}

void tally_add_report(struct tally *tally, struct report *report, const char *name)
{
    struct shader *shader = tally_add_shader(tally, name, NULL);
    if (!shader)
        return;
    struct result *result = shader->result;
    struct tallier t = {tally, result, report, .sort_at = UNSORTED_ENTRIES};
    for (size_t target = 0; target < report->targets.count; target++) {
        t.target = report->targets.items[target];
        for (size_t index = 0; index < report->operation_count; index++)
            add_operation(&t, report_translate(report, target, index));
        add_paths(&t, target);
        fingerprints_sort(&result->fingerprints);
    }
    result_sort(result);
    result->limited = report->limited;
    result->weight = report_weight(report);

    shader->path = tally_copy_string(tally, report->path);
    shader->permutation = tally_copy_string(tally, report->permutation);
    shader->ordinal = report->ordinal;
    if (report->failed)
        shader->error =
            tally_copy_string(tally, report->error ? report->error : text_string(&t.error));
    shader->file_hash = report->file_hash;
    shader->lacks_tool = report->lacks_tool;
    shader->has_budget = report->has_budget;
    shader->over_budget = report->over_budget;
    shader->budget = report->budget;

    tally->failed |= result->fingerprints.failed;
    tally->failed |= !TEXTS_FREE(&t.slot, &t.variant, &t.label, &t.assumptions, &t.cost, &t.error);
}
