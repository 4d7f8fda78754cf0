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

void totals_add(struct totals *totals, const struct entry *entry)
{
    if (!entry)
        return;
    amount_add(&totals->classes[entry->class], entry->weight, 1);
    amount_add(&totals->nonuniform_missing, entry->weight, entry->nonuniform_missing);
    if (entry->class != COUNTED)
        return;
    struct amount nested = {0};
    amount_add(&nested, entry->weight, amount_inner_loops(entry->weight));
    cost_add_instruction(&totals->cost, entry->weight, entry->address_dwords, entry->data_dwords,
                         entry->waterfall);
    cost_add_instruction(&totals->nested, nested, entry->address_dwords, entry->data_dwords,
                         entry->waterfall);
}

const struct cost *side_cost(const struct side *side)
{
    return side->has_paths ? &side->paths[LONGEST] : &side->totals.cost;
}

struct cost side_rise(const struct side *before, const struct side *after)
{
    struct cost longest = cost_excess(side_cost(after), side_cost(before));
    struct cost shortest = cost_excess(&after->paths[SHORTEST], &before->paths[SHORTEST]);
    return order_by_size(&longest, &shortest) >= 0 ? longest : shortest;
}

/* Finding changes */

static bool add_change(struct changes *changes, struct change change)
{
    struct change *items =
        array_grow(changes->items, changes->count, &changes->capacity, sizeof *items);
    if (!items)
        return false;
    changes->items = items;
    items[changes->count++] = change;
    return true;
}

const struct entry *change_entry(const struct change *change)
{
    return change->after ? change->after : change->before;
}

const char *change_label(const struct change *change)
{
    return change->places.label ? change->places.label : change_entry(change)->label;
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

size_t count_in_slot(const struct change *items, size_t count)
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

static const struct fingerprints *fingerprints_of(const struct shader *shader)
{
    static const struct fingerprints none;
    return shader ? &shader->fingerprints : &none;
}

static void find_places(struct change *change, const struct pair *pair)
{
    const struct instance_site *sites = change_entry(change)->sites;
    const struct fingerprints *other = fingerprints_of(change->after ? pair->before : pair->after);
    places_add(&change->places, sites, other, true);
    if (change->places.count == 0)
        places_add(&change->places, sites, other, false);
}

struct source_lines changed_places(const struct pair *pair)
{
    struct source_lines places = {0};
    const struct fingerprints *old = fingerprints_of(pair->before);
    for (size_t i = 0; pair->after && old->count > 0 && i < pair->after->count; i++)
        places_add(&places, pair->after->entries[i]->sites, old, true);
    return places;
}

static struct side side_with_paths(const struct shader *shader, const struct settings *settings,
                                   size_t target)
{
    if (!shader || shader->count == 0)
        return (struct side){.has_paths = level_of(settings->library.flags) == LEVEL_EXPANDED};
    if (!shader->paths)
        return (struct side){0};
    const struct paths *paths = &shader->paths[target];
    return (struct side){.has_paths = paths->known[LONGEST],
                         .paths = {paths->of[SHORTEST], paths->of[LONGEST]}};
}

bool changes_find(struct changes *changes, const struct pair *pair, const struct settings *settings,
                  size_t target)
{
    *changes = (struct changes){
        .target = settings->targets.items[target],
        .before = side_with_paths(pair->before, settings, target),
        .after = side_with_paths(pair->after, settings, target),
    };
    struct span old = span_of(pair->before, changes->target);
    struct span new = span_of(pair->after, changes->target);
    while (peek(old) || peek(new)) {
        struct change change = {.before = peek(old), .after = peek(new)};
        int order = change.before && change.after ? order_keys(change.before, change.after) : 0;
        if (order < 0)
            change.after = NULL;
        else if (order > 0)
            change.before = NULL;
        skip(&old, change.before);
        skip(&new, change.after);
        totals_add(&changes->before.totals, change.before);
        totals_add(&changes->after.totals, change.after);
        bool same = change.before && change.after &&
                    order_amounts(change.before->weight, change.after->weight) == 0;
        if (!same && !add_change(changes, change))
            return false;
    }
    pair_up(changes);
    for (size_t i = 0; i < changes->count; i++)
        find_places(&changes->items[i], pair);
    return true;
}

static bool paths_agree(const struct side *a, const struct side *b)
{
    return order_costs(&a->paths[SHORTEST], &b->paths[SHORTEST]) == 0 &&
           order_costs(&a->paths[LONGEST], &b->paths[LONGEST]) == 0;
}

bool changes_exist(const struct changes *changes)
{
    const struct side *before = &changes->before, *after = &changes->after;
    return changes->count > 0 ||
           (before->has_paths && after->has_paths && !paths_agree(before, after));
}

/* Likeness between targets */

/* Passes over the modifiers in which generations differ for the same image. */
static const char *skip_shape(const char *at)
{
    while (starts_with(at, " dim:") || starts_with(at, " da") || starts_with(at, " unorm"))
        at += 1 + strcspn(at + 1, " ");
    return at;
}

static bool variants_are_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_shape(a);
        b = skip_shape(b);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool entries_are_alike(const struct entry *a, const struct entry *b)
{
    if (!a || !b)
        return a == b;
    struct entry moved = *b;
    moved.target = a->target;
    moved.variant = a->variant;
    return order_keys(a, &moved) == 0 && order_amounts(a->weight, b->weight) == 0 &&
           variants_are_alike(a->variant, b->variant);
}

static bool sides_are_alike(const struct side *a, const struct side *b)
{
    return order_costs(&a->totals.cost, &b->totals.cost) == 0 && paths_agree(a, b);
}

bool changes_are_alike(const struct changes *a, const struct changes *b)
{
    bool alike = a->count == b->count && sides_are_alike(&a->before, &b->before) &&
                 sides_are_alike(&a->after, &b->after);
    for (size_t i = 0; alike && i < a->count; i++)
        alike = entries_are_alike(a->items[i].before, b->items[i].before) &&
                entries_are_alike(a->items[i].after, b->items[i].after);
    return alike;
}
