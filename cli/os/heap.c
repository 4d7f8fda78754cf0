/* Tuning of glibc's heap, which is the program's choice to make and not the library's. */
#define _DEFAULT_SOURCE /* for madvise */
#include "cli/os/heap.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(__GLIBC__) && defined(__linux__)
#include <limits.h>
#include <malloc.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE_MODULE = 3 * HUGE_PAGE, /* below that, half-filled huge pages would weigh too much */
    ROOM_PER_BYTE = 8,
    MOST_HEAPS = 4,
    USUAL_MMAP_MAX = 65536,
    KEPT_BYTES = 8 << 20,
    GROWTH = 1 << 20,
    USUAL_HEAP = 3 * HUGE_PAGE, /* with the growth, it is under KEPT_BYTES */
};

/* By default, glibc gives memory back after one module, only to fault it in again for the next. */
void os_expect_many_modules(void)
{
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
    mallopt(M_TOP_PAD, GROWTH);
    /* Each thread would reserve 64 MiB for a heap of its own, though it seldom allocates. */
    mallopt(M_ARENA_MAX, MOST_HEAPS);
}

/*
 * Page faults are a tenth of the time for a folder, and a quarter for a module of megabytes. So the
 * heap is grown once, in huge pages. Returns what lies before the first, to be kept out of use.
 */
static void *grow_heap(size_t size)
{
    mallopt(M_MMAP_MAX, 0);
    char *block = malloc(size + HUGE_PAGE);
    size_t before = -(uintptr_t)block % HUGE_PAGE;
    mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
    if (!block)
        return NULL;
    madvise(block + before, size, MADV_HUGEPAGE);
    void *gap = realloc(block, before + 1);
    if (!gap)
        free(block);
    return gap;
}

void *os_prepare_heap(void)
{
    return grow_heap(USUAL_HEAP);
}

/* glibc would map each large block afresh, and give it back after every pass. */
void os_expect_module(size_t size)
{
    if (size < LARGE_MODULE)
        return;
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    free(grow_heap(size * ROOM_PER_BYTE));
}
#else
void os_expect_many_modules(void)
{
}

void *os_prepare_heap(void)
{
    return NULL;
}

void os_expect_module(size_t size)
{
    (void)size;
}
#endif
