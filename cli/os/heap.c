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
    PAGE = 4 << 10,
    USUAL_HEAP = 640 << 10, /* what a folder of small shaders touches */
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

/* One system call for these pages takes a third of the time of a fault for each. */
void os_prefault_heap(void)
{
#ifdef MADV_POPULATE_WRITE
    char *block = malloc(USUAL_HEAP);
    if (block)
        madvise(block + -(uintptr_t)block % PAGE, USUAL_HEAP - PAGE, MADV_POPULATE_WRITE);
    free(block);
#endif
}

/*
 * For a module of megabytes, page faults are a quarter of the time: glibc maps each large block
 * afresh, in small pages, and gives it back after every pass. So the heap is grown once, in huge
 * pages, and kept.
 */
void os_expect_module(size_t size)
{
    if (size < LARGE_MODULE)
        return;
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_MAX, 0);
    size_t room = size * ROOM_PER_BYTE;
    char *block = malloc(room);
    if (block)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, room - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
    mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
}
#else
void os_expect_many_modules(void)
{
}

void os_prefault_heap(void)
{
}

void os_expect_module(size_t size)
{
    (void)size;
}
#endif
