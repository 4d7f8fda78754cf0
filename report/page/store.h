/* Values by key, each kept once: what a page's shaders share, and the sums of a profile. */
#ifndef REPORT_PAGE_STORE_H
#define REPORT_PAGE_STORE_H

#include "report/cost.h"

struct page_item {
    const char *key, *value;
    size_t index;

    /* Of what shaders share. It is written if it is needed, or if the two sides differ in it. */
    bool is_needed;
    ptrdiff_t readers; /* shaders of the new side, less those of the old */

    /* Of a sum: the cost of its own operations, and of those that it calls. */
    struct amount own, called;
    size_t last_visitor; /* what passes it twice counts once */
};

/* Start from {0}. */
struct page_store {
    struct page_item **items; /* in order of adding */
    struct page_item **slots; /* a hash table with linear probing */
    size_t count, capacity;
    bool failed;            /* memory ran out */
    struct page_item spare; /* stands for the items that could then not be added */
};

/* NULL if the store lacks the key. */
struct page_item *page_store_find(const struct page_store *store, const char *key);
/* The key's item, never NULL. A new one gets copies of both strings. */
struct page_item *page_store_add(struct page_store *store, const char *key, const char *value);
/* Moves the shared items of `from`, which is left empty. */
void page_store_merge(struct page_store *into, struct page_store *from);
void page_store_free(struct page_store *store);

#endif
