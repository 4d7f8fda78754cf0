#include "support/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_SEPARATE
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define ARENA_SEPARATE
#endif

enum {
    SHARED_BLOCK_SIZE = 120 * 1024, /* just under the size that malloc maps apart */
#ifdef ARENA_SEPARATE
    /* The sanitizer sees an overrun only at the edge of a block. */
    OWN_BLOCK_SIZE = 0,
    FIRST_CAPACITY = 4,
#else
    OWN_BLOCK_SIZE = ARENA_OWN_BLOCK_SIZE,
    FIRST_CAPACITY = 64, /* few vectors of a small module outgrow it */
#endif
};

struct arena_block {
    struct arena_block *next, *previous;
    alignas(ARENA_ALIGNMENT) char bytes[];
};

static struct arena_block *checked(struct arena *arena, struct arena_block *block)
{
    if (!block)
        longjmp(*arena->on_failure, 1);
    return block;
}

static void *add_block(struct arena *arena, size_t size, bool zeroed)
{
    size += sizeof(struct arena_block);
    struct arena_block *block = checked(arena, zeroed ? calloc(1, size) : malloc(size));
    *block = (struct arena_block){.next = arena->blocks};
    if (block->next)
        block->next->previous = block;
    arena->blocks = block;
    return block->bytes;
}

static void *resize_block(struct arena *arena, char *bytes, size_t size)
{
    struct arena_block *block = (void *)(bytes - offsetof(struct arena_block, bytes));
    block = checked(arena, realloc(block, sizeof *block + size));
    *(block->previous ? &block->previous->next : &arena->blocks) = block;
    if (block->next)
        block->next->previous = block;
    return block->bytes;
}

static bool needs_own_block(size_t size)
{
    return size + 1 > OWN_BLOCK_SIZE;
}

void *arena_alloc_apart(struct arena *arena, size_t size)
{
    if (needs_own_block(size))
        return add_block(arena, size, false);
    char *memory;
    if (arena->home) {
        memory = add_block(arena, SHARED_BLOCK_SIZE, false);
    } else {
        arena->home = checked(arena, malloc(sizeof *arena->home + SHARED_BLOCK_SIZE));
        memory = arena->home->bytes;
    }
    arena->end = memory + SHARED_BLOCK_SIZE;
    arena->left = (SHARED_BLOCK_SIZE - size) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    return memory;
}

void *arena_zeroed(struct arena *arena, size_t size)
{
    if (needs_own_block(size))
        return add_block(arena, size, true);
    return memset(arena_alloc(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *arena_grow(struct arena *arena, void *items, uint32_t *capacity, size_t needed,
                 size_t item_size)
{
    size_t old_size = *capacity * item_size;
    size_t count = *capacity ? 2 * (size_t)*capacity : FIRST_CAPACITY;
    if (count < needed)
        count = needed;
    if (count > UINT32_MAX || (uint64_t)count * item_size > SIZE_MAX / 2)
        longjmp(*arena->on_failure, 1);

    void *grown;
    if (items && needs_own_block(old_size)) {
        grown = resize_block(arena, items, count * item_size);
    } else {
        grown = arena_alloc(arena, count * item_size);
        if (items)
            memcpy(grown, items, old_size);
    }
    *capacity = (uint32_t)count;
    return grown;
}

void arena_reset(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    if (arena->home) {
        arena->end = arena->home->bytes + SHARED_BLOCK_SIZE;
        arena->left = SHARED_BLOCK_SIZE;
    }
}

void arena_free(struct arena *arena)
{
    arena_reset(arena);
    free(arena->home);
    *arena = (struct arena){0};
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
