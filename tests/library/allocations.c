/*
 * allocations -O1|-O2 MODULE...
 *
 * Fails each allocation of each module's translation in turn, and prints how many it failed. The
 * library must report it, translate the module correctly afterwards, and leak nothing. The linker
 * routes the library's calls here (--wrap).
 *
 * That takes quadratic time. So past a module's first ALWAYS_FAILED allocations, one is failed only
 * if no earlier one came from the same place.
 */
#include "digest.h"

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(free) __real_free, __wrap_free;

enum { ALWAYS_FAILED = 32, PLACE_FRAMES = 12, MOST_CHOSEN = 1 << 14 };

static long allocations, failing, live_blocks;
static bool expand, choosing;
static long chosen[MOST_CHOSEN];
static size_t chosen_count;

/* A place is the innermost calls on the stack, of which the first few are the allocator's. */
static bool is_new_place(void)
{
    static void *places[MOST_CHOSEN][PLACE_FRAMES];
    static size_t count;
    if (count == MOST_CHOSEN - ALWAYS_FAILED)
        abort();
    backtrace(places[count], PLACE_FRAMES);
    for (size_t i = 0; i < count; i++)
        if (memcmp(places[i], places[count], sizeof *places) == 0)
            return false;
    count++;
    return true;
}

static bool must_fail(void)
{
    allocations++;
    if (choosing && (is_new_place() || allocations <= ALWAYS_FAILED))
        chosen[chosen_count++] = allocations;
    return allocations == failing;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return must_fail() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

/* spv2mimg_source_at reports it by ending the list early. */
static bool reports_no_memory(struct digest digest, struct digest expected)
{
    return digest.ran_out || digest.source_count < expected.source_count;
}

/* Returns what went wrong, or NULL. */
static const char *fail_one(const struct module_file *file, long allocation, struct digest expected)
{
    long blocks_before = live_blocks;
    allocations = 0;
    failing = allocation;
    struct spv2mimg *translator = create_translator(expand);
    bool reported = !translator || reports_no_memory(digest_module(translator, file), expected);
    failing = 0;
    bool recovered = !translator || digest_module(translator, file).hash == expected.hash;
    spv2mimg_destroy(translator);
    if (!reported)
        return "no call reported it";
    if (!recovered)
        return "the next translation was wrong";
    return live_blocks == blocks_before ? NULL : "memory was leaked";
}

static bool fail_each(const struct module_file *file)
{
    allocations = 0;
    chosen_count = 0;
    choosing = true;
    struct spv2mimg *translator = create_translator(expand);
    struct digest expected = digest_module(translator, file);
    spv2mimg_destroy(translator);
    choosing = false;

    for (size_t i = 0; i < chosen_count; i++) {
        const char *problem = fail_one(file, chosen[i], expected);
        if (problem) {
            fprintf(stderr, "%s: allocation %ld failed, and %s\n", file->path, chosen[i], problem);
            return false;
        }
    }
    printf("%zu\n", chosen_count);
    return true;
}

int main(int argc, char **argv)
{
    bool passed = true;
    expand = argc > 1 && strcmp(argv[1], "-O2") == 0;
    for (int i = 2; i < argc; i++) {
        struct module_file file = read_module_file(argv[i]);
        passed &= fail_each(&file);
        free(file.bytes);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
