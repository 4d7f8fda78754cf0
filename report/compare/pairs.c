#include "report/compare/pairs.h"

#include "report/array.h"

/* A moved file is recognised by at most this many of its path's last parts. */
enum { MOST_PARTS = 8 };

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
        pairs[count++] = (struct pair){order <= 0 ? &before->shaders[i++] : NULL,
                                       order >= 0 ? &after->shaders[j++] : NULL};
    }
    return count;
}

/* Pairing the rest */

/* A pair that lacks a side, and the part of its name that is being matched. */
struct single {
    struct pair *pair;
    const char *key;
    size_t size;
};

static const char *last_parts(const char *name, size_t parts)
{
    const char *start = name + strlen(name);
    while (start > name && (start[-1] != '/' || --parts > 0))
        start--;
    return start;
}

/* The index of the next entry that a baseline of any version has. */
static size_t skip_warnings(const struct result *result, size_t index)
{
    while (index < result->count && result->entries[index]->class == WARNING)
        index++;
    return index;
}

/* A shader that failed has only its file to go by. */
static int order_entries(const struct shader *left, const struct shader *right)
{
    if (left->error || right->error)
        return left->error && right->error ? THREE_WAY(left->file_hash, right->file_hash)
                                           : THREE_WAY(!left->error, !right->error);
    const struct result *a = left->result, *b = right->result;
    for (size_t i = 0, j = 0;; i++, j++) {
        i = skip_warnings(a, i);
        j = skip_warnings(b, j);
        if (i == a->count || j == b->count)
            return THREE_WAY(i < a->count, j < b->count);
        int order = order_keys(a->entries[i], b->entries[j]);
        order = order ? order : order_amounts(a->entries[i]->weight, b->entries[j]->weight);
        if (order)
            return order;
    }
}

/* By key, or without one by entries. */
static int order_likeness(const struct single *a, const struct single *b)
{
    if (!a->key)
        return order_entries(pair_shader(a->pair), pair_shader(b->pair));
    return a->size != b->size ? THREE_WAY(a->size, b->size) : memcmp(a->key, b->key, a->size);
}

/* Among alike shaders, the removed come before the added. */
static int order_singles(const void *left, const void *right)
{
    const struct single *a = left, *b = right;
    int order = order_likeness(a, b);
    order = order ? order : THREE_WAY(a->pair->after != NULL, b->pair->after != NULL);
    return order ? order : strcmp(pair_shader(a->pair)->name, pair_shader(b->pair)->name);
}

/* What a removed and an added shader must have in common. */
struct rule {
    enum { GIT_RENAME, LAST_PARTS, ENTRIES, FILE_WITH_OTHER_OPTIONS, SOURCE_OR_MODULE } key;
    size_t parts;
    bool only_unique; /* no other shader may be alike too */
};

/* NULL where the rule is not for this shader. A container's modules have nothing in common. */
static const char *key_of(const struct shader *shader, struct rule rule)
{
    if (rule.key < FILE_WITH_OTHER_OPTIONS)
        return rule.key == GIT_RENAME ? shader->rename : last_parts(shader->name, rule.parts);
    const char *permutation = shader->name + name_stem(shader->name);
    return !*permutation || starts_with(permutation, "[-") ? shader->name : NULL;
}

/* A source and its module are one shader: x.frag, x.frag.glsl and x.frag.spv. */
static size_t size_of_key(const char *name, struct rule rule)
{
    static const char *const suffixes[] = {".spv", ".spvasm", ".glsl", ".hlsl", ".slang"};
    if (rule.key < FILE_WITH_OTHER_OPTIONS)
        return strlen(name);
    size_t size = name_stem(name);
    for (size_t i = 0; rule.key == SOURCE_OR_MODULE && i < sizeof suffixes / sizeof *suffixes;
         i++) {
        size_t length = strlen(suffixes[i]);
        if (size > length && memcmp(name + size - length, suffixes[i], length) == 0)
            size -= length;
    }
    return size;
}

static void pair_alike(struct single *alike, size_t count, struct rule rule)
{
    size_t removed = 0;
    while (removed < count && !alike[removed].pair->after)
        removed++;
    if (rule.only_unique && count > 2)
        return;
    for (size_t i = 0; i < removed && removed + i < count; i++) {
        alike[removed + i].pair->before = alike[i].pair->before;
        alike[i].pair->before = NULL;
    }
}

static void apply(struct rule rule, struct pair *pairs, size_t pair_count, struct single *singles)
{
    size_t count = 0;
    for (struct pair *pair = pairs; pair < pairs + pair_count; pair++) {
        const struct shader *shader = pair_shader(pair);
        if (!shader || (pair->before && pair->after))
            continue;
        const char *key = rule.key == ENTRIES ? NULL : key_of(shader, rule);
        if (key)
            singles[count++] = (struct single){pair, key, size_of_key(key, rule)};
        else if (rule.key == ENTRIES)
            singles[count++] = (struct single){.pair = pair};
    }
    array_sort(singles, count, sizeof *singles, order_singles);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order_likeness(&singles[first], &singles[end]) == 0)
            end++;
        pair_alike(singles + first, end - first, rule);
    }
}

struct pair *pair_shaders(const struct tally *before, const struct tally *after, size_t *count)
{
    *count = 0;
    struct pair *pairs = calloc(before->count + after->count + 1, sizeof *pairs);
    struct single *singles = calloc(before->count + after->count + 1, sizeof *singles);
    if (!pairs || !singles) {
        free(pairs);
        free(singles);
        return NULL;
    }
    size_t all = pair_by_name(pairs, before, after);
    apply((struct rule){.key = GIT_RENAME}, pairs, all, singles);
    for (size_t parts = 1; parts <= MOST_PARTS; parts++)
        apply((struct rule){LAST_PARTS, parts, .only_unique = true}, pairs, all, singles);
    apply((struct rule){.key = ENTRIES}, pairs, all, singles);
    apply((struct rule){.key = FILE_WITH_OTHER_OPTIONS}, pairs, all, singles);
    apply((struct rule){.key = SOURCE_OR_MODULE}, pairs, all, singles);
    apply((struct rule){LAST_PARTS, .parts = 1}, pairs, all, singles);
    free(singles);

    for (size_t i = 0; i < all; i++)
        if (pair_shader(&pairs[i]))
            pairs[(*count)++] = pairs[i];
    return pairs;
}
