#include "report/changes.h"

#include "report/array.h"

/* A run of a shader's sorted entries. */
struct span {
    struct entry *const *next, *const *end;
};

static const struct entry *peek(struct span span)
{
    return span.next != span.end ? *span.next : NULL;
}

static struct span span_of(const struct shader *shader, const struct mimg_target *target)
{
    if (!shader || shader->count == 0)
        return (struct span){0};
    struct span span = {shader->entries, shader->entries + shader->count};
    while (peek(span) && peek(span)->target != target)
        span.next++;
    while (peek(span) && span.end[-1]->target != target)
        span.end--;
    return span;
}

static void add_to_totals(struct totals *totals, const struct entry *entry)
{
    if (!entry)
        return;
    amount_add(&totals->ledgers[entry->ledger], entry->weight, 1);
    if (entry->ledger == COUNTED)
        cost_add_instruction(&totals->cost, entry->weight, entry->address_dwords,
                             entry->data_dwords, entry->waterfall);
}

static void add_change(struct changes *changes, struct change change)
{
    struct change *items =
        array_grow(changes->items, changes->count, &changes->capacity, sizeof *items);
    if (!items) {
        changes->failed = true;
        return;
    }
    changes->items = items;
    items[changes->count++] = change;
}

const struct entry *change_entry(const struct change *change)
{
    return change->after ? change->after : change->before;
}

/* Reads a removal and an addition on one slot as a change. This only affects how they are shown. */
static void pair_within_slot(struct change *items, size_t count)
{
    size_t addition = 0;
    for (size_t removal = 0; removal < count; removal++) {
        if (!items[removal].before || items[removal].after)
            continue;
        while (addition < count && (items[addition].before || !items[addition].after))
            addition++;
        if (addition == count)
            return;
        items[removal].after = items[addition].after;
        items[addition].after = NULL;
    }
}

static void pair_up(struct changes *changes)
{
    struct change *items = changes->items;
    for (size_t first = 0, end = 0; first < changes->count; first = end) {
        while (end < changes->count &&
               order_slots(change_entry(&items[first]), change_entry(&items[end])) == 0)
            end++;
        pair_within_slot(items + first, end - first);
    }
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++)
        if (change_entry(&items[i]))
            items[kept++] = items[i];
    changes->count = kept;
}

void changes_find(struct changes *changes, const struct shader *before, const struct shader *after,
                  const struct mimg_target *target)
{
    struct span old = span_of(before, target), new = span_of(after, target);
    changes->count = 0;
    changes->before = changes->after = (struct totals){0};
    while (peek(old) || peek(new)) {
        int order = !peek(old) ? 1 : !peek(new) ? -1 : order_keys(peek(old), peek(new));
        struct change change = {order <= 0 ? *old.next++ : NULL, order >= 0 ? *new.next++ : NULL};
        add_to_totals(&changes->before, change.before);
        add_to_totals(&changes->after, change.after);
        if (order != 0 || !amount_equal(change.before->weight, change.after->weight))
            add_change(changes, change);
    }
    pair_up(changes);
}

static const char *costs_more(const struct cost *before, const struct cost *after)
{
    static const char *const reasons[] = {
        [INSTRUCTIONS] = "more image instructions",
        [ADDRESS_DWORDS] = "more address dwords",
        [DATA_DWORDS] = "more data dwords",
        [WATERFALL_LOOPS] = "more waterfall loops",
    };
    if (after->of[INSTRUCTIONS].open > before->of[INSTRUCTIONS].open)
        return "more image instructions in loops of unknown count";
    /* When a loop's count becomes known, the known part rises though nothing need run more. */
    bool became_known = after->of[INSTRUCTIONS].open < before->of[INSTRUCTIONS].open;
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (after->of[i].open > before->of[i].open ||
            (after->of[i].known > before->of[i].known && !became_known))
            return reasons[i];
    return NULL;
}

/* The two kinds of harm that a gain elsewhere in the shader does not make up for. */
static const char *harm_of(const struct change *change)
{
    const struct entry *before = change->before, *after = change->after;
    if (!after)
        return NULL;
    bool same_key = before && order_keys(before, after) == 0;
    if (after->ledger == REFUSED && (!same_key || after->weight.known > before->weight.known ||
                                     after->weight.open > before->weight.open))
        return "a new refusal";
    if (after->ledger == COUNTED && same_key && after->weight.open > before->weight.open &&
        after->weight.known < before->weight.known)
        return "an operation entered a loop of unknown count";
    return NULL;
}

const char *changes_worse(const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        if (harm_of(&changes->items[i]))
            return harm_of(&changes->items[i]);
    return costs_more(&changes->before.cost, &changes->after.cost);
}

bool change_is_dearer(const struct change *change)
{
    struct totals before = {0}, after = {0};
    add_to_totals(&before, change->before);
    add_to_totals(&after, change->after);
    return harm_of(change) || costs_more(&before.cost, &after.cost);
}

void changes_free(struct changes *changes)
{
    free(changes->items);
    *changes = (struct changes){0};
}
