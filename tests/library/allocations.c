/*
 * allocations -O1|-O2 MODULE...
 *
 * Fails each allocation of each module's translation in turn, and prints how many there were. The
 * library must report it, translate the module correctly afterwards, and leak nothing. The linker
 * routes the library's calls here (--wrap).
 */
#include "digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(free) __real_free, __wrap_free;

static long allocations, failing, live_blocks;
static bool expand;

static bool must_fail(void)
{
    return ++allocations == failing;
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
    struct spv2mimg *translator = create_translator(expand);
    struct digest expected = digest_module(translator, file);
    spv2mimg_destroy(translator);

    long count = allocations;
    for (long allocation = 1; allocation <= count; allocation++) {
        const char *problem = fail_one(file, allocation, expected);
        if (problem) {
            fprintf(stderr, "%s: allocation %ld failed, and %s\n", file->path, allocation, problem);
            return false;
        }
    }
    printf("%ld\n", count);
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
