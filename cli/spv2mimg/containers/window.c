#include "cli/spv2mimg/containers/window.h"

#include "cli/os/file.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>

enum { SEARCHED_AT_ONCE = 4096 };

int window_open(struct window *window, const char *path, size_t least_read)
{
    struct os_status status = {0};
    *window = (struct window){.least_read = least_read};
    window->error = os_open(path, &window->fd);
    if (!window->error)
        window->error = os_status_of(window->fd, &status);
    window->size = status.size;
    return window->error;
}

void window_close(struct window *window)
{
    if (window->fd >= 0)
        os_close(window->fd);
    text_free(&window->bytes);
}

const uint8_t *window_at(struct window *window, uint64_t offset, size_t size)
{
    struct text *bytes = &window->bytes;
    if (window->error || offset > window->size || size > window->size - offset)
        return NULL;
    if (!bytes->bytes || offset < window->start || offset + size > window->start + bytes->size) {
        size_t wanted = size > window->least_read ? size : window->least_read;
        bytes->size = 0;
        window->start = offset;
        char *room = text_room(bytes, wanted);
        window->error = room ? os_read_at(window->fd, offset, room, wanted, &bytes->size) : ENOMEM;
        if (!window->error && bytes->size < size)
            window->error = EIO; /* it has shrunk */
        if (window->error)
            return NULL;
    }
    return (const uint8_t *)bytes->bytes + (offset - window->start);
}

const char *window_failure(const struct window *window)
{
    return window->error == ENOMEM ? NO_MEMORY : strerror(window->error ? window->error : EIO);
}

uint64_t window_find(struct window *window, uint64_t from, uint64_t to, const char *pattern)
{
    size_t length = strlen(pattern);
    for (; from < to && from + length <= window->size; from += SEARCHED_AT_ONCE) {
        uint64_t starts = window->size - length + 1 < to ? window->size - length + 1 : to;
        size_t count = starts - from < SEARCHED_AT_ONCE ? starts - from : SEARCHED_AT_ONCE;
        const uint8_t *part = window_at(window, from, count + length - 1), *at = part;
        if (!part)
            break;
        for (; (at = memchr(at, pattern[0], count - (size_t)(at - part))); at++)
            if (memcmp(at, pattern, length) == 0)
                return from + (size_t)(at - part);
    }
    return to;
}
