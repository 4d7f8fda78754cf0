#include "report/page/store.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16, SLOTS_PER_ITEM = 2 };

/* The key's slot, or the empty one where it belongs. */
static struct page_item **find_slot(const struct page_store *store, const char *key)
{
    size_t slot_count = store->capacity * SLOTS_PER_ITEM;
    size_t at = (size_t)(hash_string(HASH_START, key) % slot_count);
    while (store->slots[at] && strcmp(store->slots[at]->key, key) != 0)
        at = (at + 1) % slot_count;
    return &store->slots[at];
}

struct page_item *page_store_find(const struct page_store *store, const char *key)
{
    return store->count > 0 ? *find_slot(store, key) : NULL;
}

/* One block holds the items and then the slots. */
static bool make_room(struct page_store *store)
{
    if (store->count < store->capacity)
        return true;
    size_t capacity = store->capacity ? store->capacity * 2 : FIRST_CAPACITY;
    struct page_item **items = calloc(capacity * (1 + SLOTS_PER_ITEM), sizeof(struct page_item *));
    if (!items)
        return false;
    store->capacity = capacity;
    store->slots = items + capacity;
    for (size_t i = 0; i < store->count; i++)
        *find_slot(store, store->items[i]->key) = items[i] = store->items[i];
    free(store->items);
    store->items = items;
    return true;
}

struct page_item *page_store_add(struct page_store *store, const char *key, const char *value)
{
    struct page_item *item = page_store_find(store, key);
    if (item)
        return item;
    item = make_room(store) ? malloc(sizeof *item + strlen(key) + 1 + strlen(value) + 1) : NULL;
    if (!item) {
        store->failed = true;
        return &store->spare;
    }
    char *strings = (char *)(item + 1);
    *item = (struct page_item){pack_string(&strings, key), .index = store->count};
    item->value = pack_string(&strings, value);
    return *find_slot(store, key) = store->items[store->count++] = item;
}

void page_store_merge(struct page_store *into, struct page_store *from)
{
    for (size_t i = 0; i < from->count; i++) {
        const struct page_item *more = from->items[i];
        struct page_item *item = page_store_add(into, more->key, more->value);
        item->is_needed |= more->is_needed;
        item->readers += more->readers;
    }
    into->failed |= from->failed;
    page_store_free(from);
}

void page_store_free(struct page_store *store)
{
    for (size_t i = 0; i < store->count; i++)
        free(store->items[i]);
    free(store->items);
    *store = (struct page_store){0};
}
