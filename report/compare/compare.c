#include "report/compare/compare.h"

#include "report/array.h"

/* Each step returns false without memory. */

static bool add_shader(struct shader_list *list, const struct shader *shader)
{
    const struct shader **items =
        array_grow(list->items, list->count, &list->capacity, sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = shader;
    return true;
}

static void add_side(struct side *sum, const struct side *side)
{
    cost_add(&sum->totals.cost, &side->totals.cost);
    sum->has_paths |= side->has_paths;
    for (enum path path = 0; path < PATH_COUNT; path++)
        cost_add(&sum->paths[path], &side->paths[path]);
}

/* Takes over the changes, also when it fails. */
static bool add_target(const struct comparison *c, struct difference *difference,
                       struct changes *changes)
{
    if (!difference->targets)
        difference->targets = calloc(c->settings->targets.count, sizeof *difference->targets);
    if (!difference->targets) {
        free(changes->items);
        return false;
    }
    struct target_difference *target = &difference->targets[difference->target_count++];
    target->changes = *changes;
    target->verdict = find_verdict(changes, !difference->pair.before, &c->policy);
    if (!difference->pair.after)
        target->verdict = (struct verdict){.grade = NEUTRAL};
    if (target->verdict.grade > difference->verdict.grade)
        difference->verdict = target->verdict;

    for (const struct target_difference *other = difference->targets;
         other != target && !target->same_as; other++)
        if (changes_are_alike(&other->changes, changes))
            target->same_as = other;
    return true;
}

static bool compare_on_target(struct comparison *c, struct difference *difference, size_t target)
{
    struct changes changes;
    bool found = changes_find(&changes, &difference->pair, c->settings, target);
    if (difference->pair.before && difference->pair.after) {
        add_side(&c->sums[target].before, &changes.before);
        add_side(&c->sums[target].after, &changes.after);
    }
    if (found && changes_exist(&changes))
        return add_target(c, difference, &changes);
    free(changes.items);
    return found;
}

static void count_difference(struct comparison *c, const struct difference *difference)
{
    if (!difference->pair.before)
        c->added++;
    else if (!difference->pair.after)
        c->removed++;
    else if (difference->target_count > 0)
        c->changed++;
    c->renamed += difference->renamed;
    c->worse += difference->verdict.grade == WORSE;
    c->better += difference->verdict.grade == BETTER;
}

static bool compare_pair(struct comparison *c, const struct pair *pair)
{
    struct difference *all = array_grow(c->differences, c->count, &c->capacity, sizeof *all);
    if (!all)
        return false;
    c->differences = all;
    struct difference *difference = &all[c->count++];
    bool shared = pair->before && pair->after;
    *difference = (struct difference){
        .pair = *pair, .renamed = shared && strcmp(pair->before->name, pair->after->name) != 0};
    for (size_t target = 0; target < c->settings->targets.count; target++)
        if (!compare_on_target(c, difference, target))
            return false;

    c->shared += shared;
    bool differs = difference->renamed || difference->target_count > 0;
    if (differs)
        count_difference(c, difference);
    else
        c->count--;
    bool limited =
        (pair->after && pair->after->limited) || (differs && pair->before && pair->before->limited);
    return !limited || add_shader(&c->limited, pair_shader(pair));
}

static bool list_failed(struct comparison *c, const struct tally *tally)
{
    for (size_t i = 0; i < tally->count; i++)
        if (tally->shaders[i].failed && !add_shader(&c->failed, &tally->shaders[i]))
            return false;
    return true;
}

bool compare(struct comparison *comparison, const struct settings *settings, struct policy policy,
             const struct tally *before, const struct tally *after)
{
    *comparison = (struct comparison){.settings = settings, .policy = policy};
    comparison->sums = calloc(settings->targets.count, sizeof *comparison->sums);
    size_t count;
    struct pair *pairs = pair_shaders(before, after, &count);
    bool whole = pairs && comparison->sums && list_failed(comparison, before) &&
                 list_failed(comparison, after);
    for (size_t i = 0; whole && i < count; i++)
        whole = compare_pair(comparison, &pairs[i]);
    free(pairs);
    comparison->fails = policy.fail_on != FAIL_ON_ANY ? comparison->worse > 0 : comparison->count > 0;
    return whole;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        struct difference *difference = &comparison->differences[i];
        for (size_t j = 0; j < difference->target_count; j++)
            free(difference->targets[j].changes.items);
        free(difference->targets);
    }
    free(comparison->differences);
    free(comparison->sums);
    free(comparison->limited.items);
    free(comparison->failed.items);
    *comparison = (struct comparison){0};
}
