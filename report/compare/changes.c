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

static const struct result *result_of(const struct shader *shader)
{
    static const struct result none;
    return shader ? shader->result : &none;
}

/* Warnings are left out if the other side could not record them. */
static struct span span_of(const struct result *result, const struct mimg_target *target,
                           const struct result *other)
{
    if (result->count == 0)
        return (struct span){0};
    struct span span = {result->entries, result->entries + result->count};
    while (peek(span) && peek(span)->target != target)
        span.next++;
    while (peek(span) &&
           (span.end[-1]->target != target || (other->is_old && span.end[-1]->class == WARNING)))
        span.end--;
    return span;
}

void totals_add(struct totals *totals, const struct entry *entry)
{
    if (!entry)
        return;
    amount_add(&totals->classes[entry->class], entry->weight, 1);
    if (entry->class == COUNTED)
        cost_add_instruction(&totals->cost, entry->weight, entry->address_dwords,
                             entry->data_dwords, entry->waterfall);
}

const struct cost *side_cost(const struct side *side)
{
    return side->has_paths ? &side->paths[LONGEST] : &side->totals.cost;
}

struct amount side_instructions(const struct side *side)
{
    return cost_weighted(side_cost(side), side->weight).of[INSTRUCTIONS];
}

static struct cost weighted_rise(const struct cost *before, double old_weight,
                                 const struct cost *after, double weight)
{
    struct cost old = cost_weighted(before, old_weight), new = cost_weighted(after, weight);
    return cost_excess(&new, &old);
}

struct cost side_rise(const struct side *before, const struct side *after)
{
    struct cost longest =
        weighted_rise(side_cost(before), before->weight, side_cost(after), after->weight);
    struct cost shortest = weighted_rise(&before->paths[SHORTEST], before->weight,
                                         &after->paths[SHORTEST], after->weight);
    return order_by_size(&longest, &shortest) >= 0 ? longest : shortest;
}

/* Finding changes */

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
    return &result_of(shader)->fingerprints;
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
    for (size_t i = 0; old->count > 0 && i < result_of(pair->after)->count; i++)
        places_add(&places, pair->after->result->entries[i]->sites, old, true);
    return places;
}

static struct side side_of(const struct result *result, const struct settings *settings,
                           size_t target)
{
    struct side side = {.weight = result->weight};
    if (result->paths) {
        side.has_paths = result->paths[target].known[LONGEST];
        memcpy(side.paths, result->paths[target].of, sizeof side.paths);
    } else if (result->count == 0) {
        side.has_paths = level_of(settings->library.flags) == LEVEL_EXPANDED;
        for (enum path path = 0; path < PATH_COUNT; path++)
            side.paths[path].is_whole = !result->is_old;
    }
    return side;
}

static void drop_newer_measures(struct side *side)
{
    for (enum path path = 0; path < PATH_COUNT; path++) {
        struct cost *cost = &side->paths[path];
        if (path > LONGEST)
            *cost = side->paths[SHORTEST];
        memset(&cost->of[DEPTH], 0, (MEASURE_COUNT - DEPTH) * sizeof *cost->of);
        cost->is_whole = false;
    }
}

static void find_early_outs(struct side *side, const struct result *result,
                            const struct side *other_side, const struct result *other)
{
    bool is_shorter = false;
    for (enum path path = SHORTEST_IF_TWICE; path <= SHORTEST_KEPT; path++)
        is_shorter |= order_by_size(&side->paths[path], &other_side->paths[path]) < 0;
    /* With as many on both sides, a new line is only an edited condition. */
    bool has_more = result->early_outs.count > other->early_outs.count;
    if (is_shorter && has_more && other->count > 0 && !other->is_old)
        early_outs_add_new(&side->early_outs, &result->early_outs, &other->fingerprints);
}

static void find_sides(struct changes *changes, const struct pair *pair,
                       const struct settings *settings, size_t target)
{
    const struct result *old = result_of(pair->before), *new = result_of(pair->after);
    struct side *before = &changes->before, *after = &changes->after;
    *before = side_of(old, settings, target);
    *after = side_of(new, settings, target);

    /* A baseline rounds the weight. */
    bool same_weight = old->weight < new->weight *(1 + 10 * ROUNDING_ERROR) &&
                       new->weight < old->weight *(1 + 10 * ROUNDING_ERROR);
    if (!pair->after)
        after->weight = before->weight;
    else if (!pair->before || old->is_old || same_weight)
        before->weight = after->weight;
    if (!before->paths[LONGEST].is_whole || !after->paths[LONGEST].is_whole) {
        drop_newer_measures(before);
        drop_newer_measures(after);
    }
    /* With other discards, other pixels may be kept. Merging or splitting them leaves this path. */
    bool same_kept =
        new->discards > 0 && order_amounts(before->paths[SHORTEST_KEPT].of[INSTRUCTIONS],
                                           after->paths[SHORTEST_KEPT].of[INSTRUCTIONS]) == 0;
    if (old->discards != new->discards && !same_kept) {
        before->paths[SHORTEST_KEPT] = before->paths[SHORTEST_IF_TWICE];
        after->paths[SHORTEST_KEPT] = after->paths[SHORTEST_IF_TWICE];
    }
    /* These paths run a loop of unknown count, but their chains do not pass through it. */
    if (side_instructions(before).open > 0 || side_instructions(after).open > 0)
        for (enum path path = SHORTEST_IF_TWICE; path <= SHORTEST_KEPT; path++)
            before->paths[path].of[DEPTH] = after->paths[path].of[DEPTH] = (struct amount){0};
    find_early_outs(before, old, after, new);
    find_early_outs(after, new, before, old);
}

bool changes_find(struct changes *changes, const struct pair *pair, const struct settings *settings,
                  size_t target)
{
    *changes = (struct changes){.target = settings->targets.items[target]};
    find_sides(changes, pair, settings, target);
    struct span old = span_of(result_of(pair->before), changes->target, result_of(pair->after));
    struct span new = span_of(result_of(pair->after), changes->target, result_of(pair->before));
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
        if (!same && !LIST_PUSH(changes, change))
            return false;
    }
    pair_up(changes);
    for (size_t i = 0; i < changes->count; i++)
        find_places(&changes->items[i], pair);
    return true;
}

bool changes_exist(const struct changes *changes)
{
    const struct side *before = &changes->before, *after = &changes->after;
    bool differs = changes->count > 0 || before->weight != after->weight;
    for (enum path path = 0; path < PATH_COUNT && before->has_paths && after->has_paths; path++)
        for (enum measure i = 0; i < BUFFER_ACCESSES; i++)
            differs |= order_amounts(before->paths[path].of[i], after->paths[path].of[i]) != 0;
    return differs;
}

/* Likeness between targets and permutations */

/* Passes over the modifiers in which generations differ for the same image. */
static const char *skip_shape(const char *at)
{
    while (starts_with(at, " dim:") || starts_with(at, " da") || starts_with(at, " unorm"))
        at += 1 + strcspn(at + 1, " ");
    return at;
}

static uint64_t hash_entry(uint64_t hash, const struct entry *entry)
{
    if (!entry)
        return hash_number(hash, 0);
    for (const char *c = entry->variant; *(c = skip_shape(c)); c++)
        hash = hash_number(hash, (uint8_t)*c);
    uint64_t numbers[] = {entry->class, entry->address_dwords, entry->data_dwords, entry->waterfall,
                          entry->nonuniform_missing};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        hash = hash_number(hash, numbers[i]);
    return hash_amount(hash_string(hash, entry->slot), entry->weight);
}

static uint64_t hash_side(uint64_t hash, const struct side *side)
{
    for (enum path path = 0; path < PATH_COUNT; path++)
        hash = hash_cost(hash, &side->paths[path]);
    return hash_amount(hash_cost(hash, &side->totals.cost), (struct amount){.known = side->weight});
}

uint64_t hash_changes(const struct changes *changes)
{
    uint64_t hash = hash_side(hash_side(HASH_START, &changes->before), &changes->after);
    for (size_t i = 0; i < changes->count; i++)
        hash = hash_entry(hash_entry(hash, changes->items[i].before), changes->items[i].after);
    return hash;
}
