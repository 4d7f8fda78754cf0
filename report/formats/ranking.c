#include "report/formats/ranking.h"

#include "report/array.h"

static int order_by_cost(const struct ranked *a, const struct ranked *b)
{
    int order = order_by_size(&b->cost, &a->cost);
    order = order ? order : order_costs(&b->cost, &a->cost);
    order = order ? order : THREE_WAY(a->line, b->line);
    order = order ? order : THREE_WAY(a->index, b->index);
    order = order ? order : THREE_WAY(a->instance, b->instance);
    return order ? order : THREE_WAY(a->shader, b->shader);
}

static int order_sites(const struct ranked *a, const struct ranked *b)
{
    int order = order_by_cost(a, b);
    order = order ? order : strcmp(a->mnemonic, b->mnemonic);
    order = order ? order : THREE_WAY(a->description.size, b->description.size);
    return order || !a->description.size
               ? order
               : memcmp(a->description.bytes, b->description.bytes, a->description.size);
}

static int order_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    int order = order_sites(a, b);
    return order ? order : THREE_WAY(a->ordinal, b->ordinal);
}

static void free_item(struct ranking *ranking, struct ranked *item)
{
    ranking->failed |= !TEXTS_FREE(&item->description, &item->ordinals);
}

void ranking_sort(struct ranking *ranking, size_t top)
{
    array_sort(ranking->items, ranking->count, sizeof *ranking->items, order_ranked);
    size_t kept = 0;
    for (struct ranked *item = ranking->items; ranking->count > 0; item++, ranking->count--) {
        struct ranked *last = kept ? &ranking->items[kept - 1] : NULL;
        if (last && order_sites(last, item) == 0) {
            text_bytes(&last->ordinals, &item->ordinal, sizeof item->ordinal);
            text_bytes(&last->ordinals, item->ordinals.bytes, item->ordinals.size);
            ranking->failed |= last->ordinals.failed;
        } else if (kept < top) {
            ranking->failed |= item->description.failed;
            ranking->items[kept++] = *item;
            continue;
        }
        free_item(ranking, item);
    }
    ranking->count = kept;
    ranking->full = kept > 0 && kept == top;
}

struct text *ranking_add(struct ranking *ranking, size_t top, const struct ranked *item)
{
    ranking->seen++;
    if (ranking->count / 2 >= top)
        ranking_sort(ranking, top);
    if (ranking->full && order_by_cost(item, &ranking->items[top - 1]) > 0)
        return NULL;
    if (LIST_PUSH(ranking, *item))
        return &ranking->items[ranking->count - 1].description;
    ranking->failed = true;
    return NULL;
}

void ranking_merge(struct ranking *into, struct ranking *from, size_t top)
{
    into->seen += from->seen - from->count;
    for (size_t i = 0; i < from->count; i++) {
        if (!ranking_add(into, top, &from->items[i]))
            free_item(from, &from->items[i]);
    }
    from->count = 0;
    into->failed |= from->failed;
    ranking_free(from);
}

void ranking_free(struct ranking *ranking)
{
    ranking_sort(ranking, 0);
    free(ranking->items);
    *ranking = (struct ranking){0};
}
