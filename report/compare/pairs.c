#include "report/compare/pairs.h"

#include "report/array.h"

const struct shader *pair_shader(const struct pair *pair)
{
    return pair->after ? pair->after : pair->before;
}

static size_t pair_by_name(struct pair *pairs, const struct tally *before,
                           const struct tally *after)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        int order = i == before->count  ? 1
                    : j == after->count ? -1
                                        : strcmp(before->shaders[i].name, after->shaders[j].name);
        struct pair pair = {order <= 0 ? &before->shaders[i++] : NULL,
                            order >= 0 ? &after->shaders[j++] : NULL};
        bool failed = (pair.before && pair.before->failed) || (pair.after && pair.after->failed);
        bool empty = !(pair.before && pair.before->count) && !(pair.after && pair.after->count);
        if (!failed && !empty)
            pairs[count++] = pair;
    }
    return count;
}

static int order_contents(const struct shader *a, const struct shader *b)
{
    int order = THREE_WAY(a->count, b->count);
    for (size_t i = 0; i < a->count && order == 0; i++) {
        order = order_keys(a->entries[i], b->entries[i]);
        if (order == 0)
            order = order_amounts(a->entries[i]->weight, b->entries[i]->weight);
    }
    return order;
}

static int order_by_name(const void *left, const void *right)
{
    return strcmp(pair_shader(left)->name, pair_shader(right)->name);
}

enum group { REMOVED, ADDED, PAIRED };

static enum group group_of(const struct pair *pair)
{
    return !pair->after ? REMOVED : !pair->before ? ADDED : PAIRED;
}

typedef int likeness(const struct shader *, const struct shader *);

static int order_file_names(const struct shader *a, const struct shader *b)
{
    return strcmp(file_name_of(a->name), file_name_of(b->name));
}

static int order_in_groups(const struct pair *left, const struct pair *right, likeness *order_by)
{
    int order = THREE_WAY(group_of(left), group_of(right));
    if (order == 0 && group_of(left) != PAIRED)
        order = order_by(pair_shader(left), pair_shader(right));
    return order ? order : order_by_name(left, right);
}

static int order_by_content(const void *left, const void *right)
{
    return order_in_groups(left, right, order_contents);
}

static int order_by_file_name(const void *left, const void *right)
{
    return order_in_groups(left, right, order_file_names);
}

/* Takes the pairs with the removed and the added in two sorted runs, which it walks in step. */
static size_t pair_alike(struct pair *pairs, size_t count, likeness *order_by)
{
    size_t removed = 0;
    while (removed < count && group_of(&pairs[removed]) == REMOVED)
        removed++;
    for (size_t i = 0, j = removed; i < removed && j < count && group_of(&pairs[j]) == ADDED;) {
        int order = order_by(pairs[i].before, pairs[j].after);
        if (order == 0) {
            pairs[j].before = pairs[i].before;
            pairs[i].before = NULL;
        }
        i += order <= 0;
        j += order >= 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (pair_shader(&pairs[i]))
            pairs[kept++] = pairs[i];
    return kept;
}

bool pair_is_alike(const struct pair *pair)
{
    return pair->before && pair->after && order_contents(pair->before, pair->after) == 0;
}

struct pair *pair_shaders(const struct tally *before, const struct tally *after, size_t *count)
{
    *count = 0;
    struct pair *pairs = calloc(before->count + after->count + 1, sizeof *pairs);
    if (!pairs)
        return NULL;
    *count = pair_by_name(pairs, before, after);
    array_sort(pairs, *count, sizeof *pairs, order_by_content);
    *count = pair_alike(pairs, *count, order_contents);
    array_sort(pairs, *count, sizeof *pairs, order_by_file_name);
    *count = pair_alike(pairs, *count, order_file_names);
    array_sort(pairs, *count, sizeof *pairs, order_by_name);
    return pairs;
}
