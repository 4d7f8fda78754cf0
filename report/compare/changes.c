#include "report/compare/changes.h"

#include "report/array.h"

/* A run of a shader's sorted entries. */
struct span {
    struct entry *const *next, *const *end;
};

static const struct entry *peek(struct span span)
{
    return span.next != span.end ? *span.next : NULL;
}

static void skip(struct span *span, const struct entry *taken)
{
    if (taken)
        span->next++;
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
    if (entry->ledger != COUNTED)
        return;
    struct amount nested = {0};
    amount_add(&nested, entry->weight, amount_inner_loops(entry->weight));
    cost_add_instruction(&totals->cost, entry->weight, entry->address_dwords, entry->data_dwords,
                         entry->waterfall);
    cost_add_instruction(&totals->nested, nested, entry->address_dwords, entry->data_dwords,
                         entry->waterfall);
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

/* How many of the changes, from the first on, share its slot. */
static size_t count_in_slot(const struct change *items, size_t count)
{
    size_t size = 1;
    while (size < count && order_slots(change_entry(items), change_entry(&items[size])) == 0)
        size++;
    return size;
}

static void pair_up(struct changes *changes)
{
    struct change *items = changes->items;
    for (size_t first = 0, size; first < changes->count; first += size) {
        size = count_in_slot(items + first, changes->count - first);
        pair_within_slot(items + first, size);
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
        struct change change = {peek(old), peek(new)};
        int order = change.before && change.after ? order_keys(change.before, change.after) : 0;
        if (order != 0)
            *(order < 0 ? &change.after : &change.before) = NULL;
        skip(&old, change.before);
        skip(&new, change.after);
        add_to_totals(&changes->before, change.before);
        add_to_totals(&changes->after, change.after);
        if (!change.before || !change.after ||
            order_amounts(change.before->weight, change.after->weight) != 0)
            add_change(changes, change);
    }
    pair_up(changes);
}

/* Judging */

static bool is_more(struct amount before, struct amount after)
{
    return after.open > before.open || after.known + after.open > before.known + before.open;
}

static bool is_new_refusal(const struct change *change)
{
    const struct entry *before = change->before, *after = change->after;
    return after && after->ledger == REFUSED &&
           (!before || order_keys(before, after) != 0 || is_more(before->weight, after->weight));
}

/*
 * Whether some of a slot's instructions moved into one more loop of unknown count: x9 became x1?,
 * or x1? and x1?^2 became x2?^2. When x1?^2 becomes x2?^2, there is only more of the same.
 */
static bool entered_loop(const struct totals *old, const struct totals *new)
{
    struct amount before = old->cost.of[INSTRUCTIONS], after = new->cost.of[INSTRUCTIONS];
    double was_nested = (double)old->nested.of[INSTRUCTIONS].open;
    double is_nested = (double)new->nested.of[INSTRUCTIONS].open;
    bool deeper_on_average = is_nested * (double)before.open > was_nested * (double)after.open;
    return (after.open > before.open && after.known < before.known) ||
           (is_nested > was_nested && deeper_on_average);
}

/*
 * A measure's new figure, for judging. What left a loop of unknown count may have had any size
 * there: 2? becoming 8+1? shows no more work, and is judged as 1+1?. Becoming 8+3? does.
 */
static struct amount comparable(const struct totals *old, const struct totals *new, size_t measure)
{
    struct amount before = old->cost.of[measure], after = new->cost.of[measure];
    bool left_inner_loop = new->nested.of[measure].open < old->nested.of[measure].open;
    if (!left_inner_loop && after.open >= before.open)
        return after;
    if (after.open > before.open)
        after.open = before.open;
    if (after.known + after.open > before.known + before.open)
        after.known = before.known + before.open - after.open;
    return after;
}

/* Adds one slot's changes to the two costs, unless a lifted refusal leaves the old one unknown. */
static void add_comparable(struct cost *before, struct cost *after, const struct totals *old,
                           const struct totals *new)
{
    if (is_more(new->ledgers[REFUSED], old->ledgers[REFUSED]))
        return;
    cost_add(before, &old->cost);
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        amount_add(&after->of[i], comparable(old, new, i), 1);
}

static struct amount all_dwords(const struct cost *cost)
{
    struct amount sum = cost->of[ADDRESS_DWORDS];
    amount_add(&sum, cost->of[DATA_DWORDS], 1);
    return sum;
}

static const char *why_dearer(const struct cost *before, const struct cost *after)
{
    if (is_more(before->of[INSTRUCTIONS], after->of[INSTRUCTIONS]))
        return "more image instructions";
    if (is_more(before->of[WATERFALL_LOOPS], after->of[WATERFALL_LOOPS]))
        return "more waterfall loops";
    /* Fewer instructions may trade one kind of dword for the other, as 9 gathers for 25 samples. */
    if (is_more(after->of[INSTRUCTIONS], before->of[INSTRUCTIONS]) &&
        !is_more(all_dwords(before), all_dwords(after)))
        return NULL;
    if (is_more(before->of[ADDRESS_DWORDS], after->of[ADDRESS_DWORDS]))
        return "more address dwords";
    return is_more(before->of[DATA_DWORDS], after->of[DATA_DWORDS]) ? "more data dwords" : NULL;
}

/* A gain elsewhere in the shader makes up for a higher cost, but not for the first two harms. */
const char *why_worse(const struct change *items, size_t count)
{
    struct cost before = {0}, after = {0};
    for (size_t i = 0; i < count;) {
        struct totals old = {0}, new = {0};
        for (size_t end = i + count_in_slot(items + i, count - i); i < end; i++) {
            if (is_new_refusal(&items[i]))
                return "a new refusal";
            add_to_totals(&old, items[i].before);
            add_to_totals(&new, items[i].after);
        }
        if (entered_loop(&old, &new))
            return "an operation entered a loop of unknown count";
        add_comparable(&before, &after, &old, &new);
    }
    return why_dearer(&before, &after);
}

void changes_free(struct changes *changes)
{
    free(changes->items);
    *changes = (struct changes){0};
}
