#include "cli/spv2mimg/containers/search.h"

#include "cli/spv2mimg/containers/outline.h"
#include "report/array.h"

#include <inttypes.h>

static struct module_bytes bytes_up_to(struct window *file, uint64_t start, uint64_t end)
{
    size_t size = (size_t)((end < file->size ? end : file->size) - start);
    const uint8_t *bytes = window_at(file, start, size);
    return (struct module_bytes){bytes, bytes ? size : 0};
}

static bool starts_module(struct window *file, uint64_t at)
{
    return has_header(bytes_up_to(file, at, at + (HEADER_WORDS + 1UL) * WORD_SIZE));
}

/* The first module that starts from `from` up to `to`; `to` if none does. */
static uint64_t find_module(struct window *file, uint64_t from, uint64_t to)
{
    /* The magic number's third byte, or its second in the other byte order */
    for (uint64_t at = from; (at = window_find(file, at + 1, to + 2, "\x23")) < to + 2;) {
        if (at >= from + 2 && starts_module(file, at - 2))
            return at - 2;
        if (at - 1 < to && starts_module(file, at - 1))
            return at - 1;
    }
    return to;
}

/* A module that is cut short must not run on into the next, so that is where it ends at most. */
static uint64_t add_module(struct window *file, uint64_t start, struct members *found)
{
    uint64_t limit = start + SPV2MIMG_MAX_MODULE_SIZE;
    uint64_t next = find_module(file, start + 1, limit < file->size ? limit : file->size);
    struct module_bytes module = bytes_up_to(file, start, next);
    struct member *member = members_add(found, MEMBER_MODULE, start);
    if (!member)
        return next;
    write_identity(&member->name, module);
    if (find_module_end(module, &member->size))
        return next;
    text_format(&member->message,
                "the module at byte %" PRIu64 " is cut short or damaged at word %zu", start,
                member->size / WORD_SIZE);
    if (next == limit)
        text_format(&member->message, ", or is larger than the limit of %zu MiB",
                    SPV2MIMG_MAX_MODULE_SIZE >> 20);
    return next;
}

void search_part(struct window *file, uint64_t *at, uint64_t end, struct members *found)
{
    while (*at < end && (*at = find_module(file, *at, end)) < end)
        *at = add_module(file, *at, found);
}

static int by_offset(const void *left, const void *right)
{
    const struct member *const *a = left, *const *b = right;
    return THREE_WAY((*a)->offset, (*b)->offset);
}

/* Only namesakes are numbered, so that adding or removing any other module renames none. */
void search_finish(struct members *found)
{
    members_sort(found);
    for (size_t first = 0, i = 1; i < found->count; i++) {
        if (same_name(found->items[first], found->items[i]))
            text_format(&found->items[i]->name, " #%zu", i - first + 1);
        else
            first = i;
    }
    array_sort(found->items, found->count, sizeof *found->items, by_offset);
    if (found->count == 1 && found->items[0]->offset == 0)
        found->items[0]->name.size = 0;
}
