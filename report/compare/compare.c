#include "report/compare/compare.h"

#include "report/array.h"

/* Each step returns false without memory. */

static void add_weighted(struct cost *sum, const struct cost *cost, double weight)
{
    struct cost weighted = cost_weighted(cost, weight);
    cost_add(sum, &weighted);
}

static void add_side(struct side *sum, const struct side *side)
{
    add_weighted(&sum->totals.cost, &side->totals.cost, side->weight);
    sum->has_paths |= side->has_paths;
    for (enum path path = 0; path < PATH_COUNT; path++)
        add_weighted(&sum->paths[path], &side->paths[path], side->weight);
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
    target->hash = hash_changes(changes);
    target->verdict = find_verdict(changes, &difference->pair, &c->policy);
    if (!difference->worst || target->verdict.grade > difference->verdict.grade) {
        difference->worst = target;
        difference->verdict = target->verdict;
    }
    for (const struct target_difference *other = difference->targets;
         other != target && !target->same_as; other++)
        if (other->hash == target->hash)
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
    c->is_weighted |= changes.before.weight != 1 || changes.after.weight != 1;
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
    c->grades[difference->verdict.grade]++;
    c->fails |= grade_fails(difference->verdict.grade, &c->policy);
}

struct cost difference_size(const struct difference *difference)
{
    const struct changes *changes = &difference->worst->changes;
    return difference->verdict.grade == BETTER ? side_rise(&changes->after, &changes->before)
                                               : side_rise(&changes->before, &changes->after);
}

static uint64_t hash_difference(const struct difference *difference)
{
    const struct pair *pair = &difference->pair;
    uint64_t hash = hash_number(hash_number(HASH_START, !pair->before), !pair->after);
    for (size_t i = 0; pair->before && difference->renamed && i < name_stem(pair->before->name);
         i++)
        hash = hash_number(hash, (uint8_t)pair->before->name[i]);
    for (size_t i = 0; i < difference->target_count; i++) {
        const struct target_difference *target = &difference->targets[i];
        hash = hash_number(hash_string(hash, target->changes.target->name), target->hash);
        hash = hash_number(hash, target->verdict.grade);
    }
    return hash;
}

static bool compare_pair(struct comparison *c, const struct pair *pair, struct permutation *group)
{
    if (!ARRAY_RESERVE(c->differences, c->count, c->capacity))
        return false;
    struct difference *difference = &c->differences[c->count++];
    bool shared = pair->before && pair->after;
    *difference = (struct difference){
        *pair, group, .renamed = shared && strcmp(pair->before->name, pair->after->name) != 0};
    for (size_t target = 0; target < c->settings->targets.count; target++)
        if (!compare_on_target(c, difference, target))
            return false;

    c->shared += shared;
    bool differs = difference->renamed || difference->target_count > 0;
    if (differs) {
        count_difference(c, difference);
        group->result = hash_number(hash_difference(difference), group->result);
    } else {
        c->count--;
    }
    bool limited = (pair->after && pair->after->result->limited) ||
                   (differs && pair->before && pair->before->result->limited);
    return !limited || LIST_PUSH(&c->limited, pair_shader(pair));
}

/* Failures */

const struct shader *failed_shader(const struct failure *failure)
{
    return failure->kind == REPAIRED ? failure->pair.before : failure->pair.after;
}

static bool add_failure(struct comparison *c, const struct pair *pair, struct permutation *group)
{
    const struct shader *before = pair->before, *after = pair->after;
    struct failure failure = {*pair, group, BROKEN};
    bool was_broken = before && before->error;
    if (!after->error)
        failure.kind = REPAIRED;
    else if (was_broken && before->file_hash == after->file_hash && !after->lacks_tool)
        failure.kind = STILL_BROKEN;
    c->has_error |= failure.kind == BROKEN;
    group->result = hash_string(HASH_START, failed_shader(&failure)->error);
    group->result = hash_number(hash_number(group->result, failure.kind), was_broken);
    return ARRAY_PUSH(c->failures, c->failure_count, c->failure_capacity, failure);
}

static bool all_failed(const struct tally *tally)
{
    for (size_t i = 0; i < tally->count; i++)
        if (!tally->shaders[i].error)
            return false;
    return tally->count > 0;
}

static bool has_several_files(const struct tally *tally)
{
    return !same_stem(tally->shaders[0].name, tally->shaders[tally->count - 1].name);
}

/* The comparison */

static struct permutation permutation_of(const struct shader *shader)
{
    const char *name = shader->name;
    size_t stem = name_stem(name), rest = strlen(name + stem);
    if (shader->permutation)
        return (struct permutation){name, stem, shader->permutation,
                                    .options_size = strlen(shader->permutation)};
    return (struct permutation){name, stem, name + stem + (rest > 0),
                                .options_size = rest ? rest - strlen("[]") : 0};
}

static bool has_entries(const struct shader *shader)
{
    return shader && shader->result->count > 0;
}

static bool add_pair(struct comparison *c, struct pair pair, struct permutation *group)
{
    *group = permutation_of(pair_shader(&pair));
    bool was_broken = pair.before && pair.before->error;
    bool is_broken = pair.after && pair.after->error;
    if (pair.after && (was_broken || is_broken) && !add_failure(c, &pair, group))
        return false;
    if (is_broken)
        return true;
    if (was_broken)
        pair.before = NULL;
    if (pair.after && pair.after->over_budget && !LIST_PUSH(&c->over_budget, pair.after))
        return false;
    return (!has_entries(pair.before) && !has_entries(pair.after)) || compare_pair(c, &pair, group);
}

bool compare(struct comparison *comparison, const struct settings *settings, struct policy policy,
             const struct tally *before, const struct tally *after)
{
    struct comparison *c = comparison;
    *c = (struct comparison){settings, policy,
                             .other_release = before->release[0] ? before->release : NULL};
    c->sums = calloc(settings->targets.count, sizeof *c->sums);
    c->pairs = pair_shaders(before, after, &c->pair_count);
    c->permutations = calloc(c->pair_count + 1, sizeof *c->permutations);
    bool whole = c->sums && c->pairs && c->permutations;
    for (size_t i = 0; whole && i < c->pair_count; i++)
        whole = add_pair(c, c->pairs[i], &c->permutations[i]);

    /* One file may be repaired. If a whole old tree fails, it was not built as it should be. */
    c->nothing_compared = all_failed(after) || (all_failed(before) && has_several_files(before));
    c->has_error |= c->nothing_compared;
    c->fails |= c->over_budget.count > 0;
    return whole && permutations_fold(c->permutations, c->pair_count);
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        struct difference *difference = &comparison->differences[i];
        for (size_t j = 0; j < difference->target_count; j++)
            free(difference->targets[j].changes.items);
        free(difference->targets);
    }
    free(comparison->pairs);
    permutations_free(comparison->permutations, comparison->pair_count);
    free(comparison->differences);
    free(comparison->failures);
    free(comparison->sums);
    free(comparison->limited.items);
    free(comparison->over_budget.items);
    *comparison = (struct comparison){0};
}
