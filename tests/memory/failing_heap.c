/*
 * Preloaded into a single-threaded program, this fails the allocation that $FAIL_ALLOCATION
 * numbers, from 1. After main it prints how many allocations there were, and how many were leaked.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum { MOST_BLOCKS = 4096 };

typedef int main_function(int argc, char **argv, char **environment);

static main_function *real_main;
static bool in_main;
static long allocations, failing;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

static bool must_fail(void)
{
    if (!in_main || ++allocations != failing)
        return false;
    errno = ENOMEM;
    return true;
}

static void *remember(void *block)
{
    if (block_count == MOST_BLOCKS)
        abort();
    if (in_main && block)
        blocks[block_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i] == block)
            blocks[i] = blocks[--block_count];
}

void *malloc(size_t size)
{
    return must_fail() ? NULL : remember(NEXT(malloc)(size));
}

void *calloc(size_t nmemb, size_t size)
{
    return must_fail() ? NULL : remember(NEXT(calloc)(nmemb, size));
}

void *realloc(void *ptr, size_t size)
{
    if (must_fail())
        return NULL;
    forget(ptr);
    return remember(NEXT(realloc)(ptr, size));
}

void free(void *ptr)
{
    forget(ptr);
    /* While a sanitizer starts, dlsym itself frees, and would call this without end. */
    if (real_main)
        NEXT(free)(ptr);
}

static int watch_main(int argc, char **argv, char **environment)
{
    const char *number = getenv("FAIL_ALLOCATION");
    failing = number ? strtol(number, NULL, 10) : 0;
    unsetenv("LD_PRELOAD"); /* spares the compilers that the program starts */
    in_main = true;
    int status = real_main(argc, argv, environment);
    in_main = false;
    fprintf(stderr, "%ld allocations, %zu leaked\n", allocations, block_count);
    return status;
}

/* glibc calls main from here. */
int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    real_main = main;
    return NEXT(__libc_start_main)(watch_main, argc, argv, init, fini, loader_fini, stack_end);
}
