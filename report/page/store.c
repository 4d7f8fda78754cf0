#include "report/page/store.h"

#include "report/array.h"
#include "report/text.h"

enum { FIRST_CAPACITY = 16 };

/* The key's slot, or the empty one where it belongs. */
static struct page_item **find_slot(const struct page_store *store, const char *key)
{
    size_t at = (size_t)(hash_string(HASH_START, key) % store->capacity);
    while (store->slots[at] && strcmp(store->slots[at]->key, key) != 0)
        at = (at + 1) % store->capacity;
    return &store->slots[at];
}

bool page_store_has(const struct page_store *store, const char *key)
{
    return store->count > 0 && *find_slot(store, key);
}

static bool make_room(struct page_store *store)
{
    if (store->count < store->capacity / 2)
        return true;
    struct page_store larger = *store;
    larger.capacity = store->capacity ? store->capacity * 2 : FIRST_CAPACITY;
    larger.slots = calloc(larger.capacity, sizeof(struct page_item *));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < store->capacity; i++)
        if (store->slots[i])
            *find_slot(&larger, store->slots[i]->key) = store->slots[i];
    free(store->slots);
    *store = larger;
    return true;
}

void page_store_add(struct page_store *store, const char *key, const char *value)
{
    if (page_store_has(store, key))
        return;
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    struct page_item *item = make_room(store) ? malloc(sizeof *item + key_size + value_size) : NULL;
    if (!item) {
        store->failed = true;
        return;
    }
    memcpy(item->key, key, key_size);
    item->value = memcpy(item->key + key_size, value, value_size);
    *find_slot(store, key) = item;
    store->count++;
}

void page_store_merge(struct page_store *into, struct page_store *from)
{
    for (size_t i = 0; i < from->capacity; i++)
        if (from->slots[i])
            page_store_add(into, from->slots[i]->key, from->slots[i]->value);
    into->failed |= from->failed;
    page_store_free(from);
}

static int order_items(const void *left, const void *right)
{
    const struct page_item *const *a = left, *const *b = right;
    return strcmp((*a)->key, (*b)->key);
}

const struct page_item **page_store_sorted(const struct page_store *store)
{
    const struct page_item **items = calloc(store->count + 1, sizeof(struct page_item *));
    if (!items)
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < store->capacity; i++)
        if (store->slots[i])
            items[count++] = store->slots[i];
    array_sort(items, count, sizeof(struct page_item *), order_items);
    return items;
}

void page_store_free(struct page_store *store)
{
    for (size_t i = 0; i < store->capacity; i++)
        free(store->slots[i]);
    free(store->slots);
    *store = (struct page_store){0};
}
