/*
 * Memory that is freed all at once. An arena never returns NULL: it jumps to on_failure, which the
 * library's entry points set. Nothing leaks, because nothing is owned anywhere else.
 */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "support/portable.h"

/* From this size, memory gets its own block, which can grow in place and is zeroed lazily. */
enum { ARENA_OWN_BLOCK_SIZE = 48 * 1024, ARENA_ALIGNMENT = _Alignof(uint64_t) };

struct arena {
    struct arena_block *home;   /* kept by a reset, so that small modules never call malloc */
    struct arena_block *blocks; /* all the others */
    char *end;                  /* of the block that small requests share */
    size_t left;
    jmp_buf *on_failure;
};

/* The slow path of arena_alloc. */
void *arena_alloc_apart(struct arena *arena, size_t size);

static inline void *arena_alloc(struct arena *arena, size_t size)
{
    if (size >= arena->left || size >= ARENA_OWN_BLOCK_SIZE)
        return arena_alloc_apart(arena, size);
    char *memory = arena->end - arena->left;
    arena->left = (arena->left - size) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    return memory;
}

void *arena_zeroed(struct arena *arena, size_t size);
/* `bytes` may be NULL if there are none. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
#define ARENA_ZEROED(arena, type, count)                                                           \
    ((type *)arena_zeroed(arena, sizeof(type) * (size_t)(count)))

char *arena_vformat(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* A growing array in an arena. Start from {0}. Growth moves the items. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

void *arena_grow(struct arena *arena, void *items, uint32_t *capacity, size_t needed,
                 size_t item_size);

/* Makes room for `extra` more items. */
#define VECTOR_RESERVE(arena, vector, extra)                                                       \
    ((vector).capacity - (vector).count < (extra)                                                  \
         ? (void)((vector).at = arena_grow(arena, (vector).at, &(vector).capacity,                 \
                                           (size_t)(vector).count + (extra), sizeof *(vector).at)) \
         : (void)0)

/* The item is evaluated last, so it must not grow the same vector. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    (VECTOR_RESERVE(arena, vector, 1U), (vector).at[(vector).count] = (__VA_ARGS__),               \
     (void)(vector).count++)

typedef VECTOR(uint32_t) index_vector;

/* An empty vector may have no items to point at. */
#define FOR_EACH_ITEM(pointer, item, vector)                                                       \
    for (pointer item = (vector).at; (vector).count && (item) < (vector).at + (vector).count;      \
         (item)++)

#endif
