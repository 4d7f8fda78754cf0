#include "report/formats/ranking.h"

#include "report/array.h"

static int order_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    int order = order_by_size(&b->cost, &a->cost);
    order = order ? order : order_costs(&b->cost, &a->cost);
    order = order ? order : THREE_WAY(a->ordinal, b->ordinal);
    order = order ? order : THREE_WAY(a->index, b->index);
    return order ? order : THREE_WAY(a->instance, b->instance);
}

static void truncate_to(struct ranking *ranking, size_t count)
{
    while (ranking->count > count)
        text_free(&ranking->items[--ranking->count].description);
}

void ranking_sort(struct ranking *ranking, size_t top)
{
    for (size_t i = 0; i < ranking->count; i++)
        ranking->failed |= ranking->items[i].description.failed;
    array_sort(ranking->items, ranking->count, sizeof *ranking->items, order_ranked);
    truncate_to(ranking, top);
    ranking->full = ranking->count == top;
}

struct text *ranking_add(struct ranking *ranking, size_t top, const struct ranked *item)
{
    ranking->seen++;
    if (ranking->count / 2 >= top)
        ranking_sort(ranking, top);
    if (ranking->full && order_ranked(item, &ranking->items[top - 1]) > 0)
        return NULL;
    struct ranked *items =
        array_grow(ranking->items, ranking->count, &ranking->capacity, sizeof *items);
    if (!items) {
        ranking->failed = true;
        return NULL;
    }
    ranking->items = items;
    items[ranking->count] = *item;
    return &items[ranking->count++].description;
}

void ranking_merge(struct ranking *into, struct ranking *from, size_t top)
{
    into->seen += from->seen - from->count;
    for (size_t i = 0; i < from->count; i++) {
        from->failed |= from->items[i].description.failed;
        if (ranking_add(into, top, &from->items[i]))
            from->items[i].description = (struct text){0};
    }
    into->failed |= from->failed;
    ranking_free(from);
}

void ranking_free(struct ranking *ranking)
{
    truncate_to(ranking, 0);
    free(ranking->items);
    *ranking = (struct ranking){0};
}
