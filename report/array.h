/* Growing arrays. */
#ifndef REPORT_ARRAY_H
#define REPORT_ARRAY_H

#include <stdlib.h>

/* The array, with room for one item after `count`. Without memory: NULL, and nothing changes. */
static inline void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t larger = count ? count * 2 : 8;
    items = realloc(items, larger * item_size);
    if (items)
        *capacity = larger;
    return items;
}

/* qsort, for an array that may be NULL when empty. */
static inline void array_sort(void *items, size_t count, size_t item_size,
                              int (*order)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, order);
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

#endif
