#include "cli/spv2mimg/containers/container.h"

#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/containers/search.h"
#include "cli/spv2mimg/message.h"

#include <stdlib.h>

enum { READ_AHEAD = 64 << 10, INDEXED_AT_ONCE = 2 << 20 };

static bool is_archive(struct window *file)
{
    return window_find(file, 0, 1, ARCHIVE_MAGIC) == 0;
}

void container_open(struct container *container, const char *path)
{
    *container = (struct container){0};
    if (window_open(&container->file, path, READ_AHEAD) == 0 && is_archive(&container->file)) {
        container->archive = archive_open(&container->file, &container->found);
        if (!container->archive)
            container->indexed = container->file.size;
    }
    container->is_empty = container->file.size == 0 && !container->file.error;
}

/* Returns false when nothing is left to do. */
static bool index_or_list(struct container *container)
{
    struct window *file = &container->file;
    struct members *found = &container->found;
    if (container->indexed >= file->size)
        return container->archive && archive_list(container->archive, found);

    uint64_t left = file->size - container->indexed;
    uint64_t end = container->indexed + (left < INDEXED_AT_ONCE ? left : INDEXED_AT_ONCE);
    if (container->archive)
        archive_index(container->archive, &container->indexed, end, found);
    else
        search_part(file, &container->indexed, end, found);
    if (!container->archive && container->indexed >= file->size) {
        search_finish(found);
        container->is_empty = found->count == 0 && !file->error;
    }
    return true;
}

static struct member *take(struct container *container)
{
    struct members *found = &container->found;
    struct member *member = found->items[container->taken++];
    if (container->taken == found->count)
        container->taken = found->count = 0;
    found->failed |= member->name.failed || member->message.failed || member->entry.failed;
    return member;
}

static struct member *take_progress(struct container *container)
{
    struct member *note = members_add(&container->found, MEMBER_NOTE, 0);
    if (note) {
        note->percent = (unsigned)(100 * container->indexed / container->file.size);
        container->found.count--;
    }
    return note;
}

struct member *container_next(struct container *container)
{
    struct window *file = &container->file;
    struct members *found = &container->found;
    /* What a search finds has no name until the search ends. */
    while (found->count == 0 || (!container->archive && container->indexed < file->size)) {
        if (file->error) {
            struct member *member = members_add(found, MEMBER_MODULE, 0);
            if (member)
                text_put(&member->message, window_failure(file));
            file->size = container->indexed = 0;
            file->error = 0;
            archive_close(container->archive);
            container->archive = NULL;
        } else if (found->failed || !index_or_list(container)) {
            return NULL;
        } else if (container->indexed < file->size) {
            return take_progress(container);
        }
    }
    return take(container);
}

static void free_members(struct members *members, size_t first)
{
    for (size_t i = first; i < members->count; i++)
        member_free(members->items[i]);
    free(members->items);
}

void container_close(struct container *container)
{
    free_members(&container->found, container->taken);
    archive_close(container->archive);
    window_close(&container->file);
}

bool member_load(struct member *member, const char *path, struct text *module, struct text *cause)
{
    if (member->message.size)
        return fail(cause, "%s", text_string(&member->message));
    struct window file;
    window_open(&file, path, 0);
    module->size = 0;
    module->failed = false;
    bool loaded;
    if (member->kind == MEMBER_ARCHIVED) {
        loaded = archive_load(&file, member->offset, module, cause);
        if (loaded)
            single_out_entry(module, text_string(&member->entry), member->stage);
    } else {
        const uint8_t *bytes = window_at(&file, member->offset, member->size);
        text_bytes(module, bytes, bytes ? member->size : 0);
        loaded = (bytes && !module->failed) ||
                 fail(cause, "%s", bytes ? NO_MEMORY : window_failure(&file));
    }
    window_close(&file);
    return loaded;
}

#define AS_A_FILE "; give it as a regular file, with a name that is no shader's"

bool unwrap_module(struct text *file, struct text *cause)
{
    struct window window = {-1, file->size, .bytes = *file};
    if (file->size == 0 || has_magic((struct module_bytes){(uint8_t *)file->bytes, file->size}))
        return true;
    if (is_archive(&window))
        return fail(cause, "a Fossilize archive" AS_A_FILE);

    struct members found = {0};
    search_part(&window, &(uint64_t){0}, file->size, &found);
    struct member *only = found.count == 1 && !found.failed ? found.items[0] : NULL;
    bool unwrapped = only && !only->message.size && !only->message.failed;
    if (unwrapped)
        memmove(file->bytes, file->bytes + only->offset, file->size = only->size);
    else if (found.count > 1)
        text_format(cause, "it holds %zu modules" AS_A_FILE, found.count);
    else
        text_put(cause, only ? cause_of(&only->message) : found.failed ? NO_MEMORY : NO_MODULE);
    free_members(&found, 0);
    return unwrapped;
}
