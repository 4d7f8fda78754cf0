/* Strings by key, each kept once: the source files and encodings that a page's shaders share. */
#ifndef REPORT_PAGE_STORE_H
#define REPORT_PAGE_STORE_H

#include <stdbool.h>
#include <stddef.h>

struct page_item {
    const char *value;
    char key[];
};

/* Start from {0}. */
struct page_store {
    struct page_item **slots; /* a hash table with linear probing */
    size_t count, capacity;
    bool failed; /* memory ran out */
};

bool page_store_has(const struct page_store *store, const char *key);
/* Copies both strings, unless the key is there already. */
void page_store_add(struct page_store *store, const char *key, const char *value);
/* Moves the items of `from`, which is left empty. */
void page_store_merge(struct page_store *into, struct page_store *from);
/* The items in order of key, as an array to free; NULL without memory. */
const struct page_item **page_store_sorted(const struct page_store *store);
void page_store_free(struct page_store *store);

#endif
