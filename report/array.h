/* Growing arrays. */
#ifndef REPORT_ARRAY_H
#define REPORT_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

/* The same in place. `items` is the address of the array's pointer. */
static inline bool array_reserve(void *items, size_t count, size_t *capacity, size_t item_size)
{
    void *array;
    memcpy(&array, items, sizeof array);
    array = array_grow(array, count, capacity, item_size);
    if (array)
        memcpy(items, &array, sizeof array);
    return array;
}

/* These are false without memory, and then nothing has changed. */
#define ARRAY_RESERVE(items, count, capacity)                                                      \
    array_reserve(&(items), count, &(capacity), sizeof *(items))
#define ARRAY_PUSH(items, count, capacity, ...)                                                    \
    (ARRAY_RESERVE(items, count, capacity) && ((items)[(count)++] = (__VA_ARGS__), true))
/* For a struct with `items`, `count` and `capacity`. */
#define LIST_PUSH(list, ...) ARRAY_PUSH((list)->items, (list)->count, (list)->capacity, __VA_ARGS__)

/* qsort, for an array that may be NULL when empty. */
static inline void array_sort(void *items, size_t count, size_t item_size,
                              int (*order)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, order);
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

#endif
