/* A file of any size, seen a part at a time. */
#ifndef CLI_CONTAINERS_WINDOW_H
#define CLI_CONTAINERS_WINDOW_H

#include "report/text.h"

struct window {
    int fd;         /* -1 if all of the file is in `bytes` from the start */
    uint64_t size;  /* of the file */
    uint64_t start; /* of `bytes` in it */
    struct text bytes;
    size_t least_read; /* more than is asked for, if the reader goes from start to end */
    int error;         /* the first errno */
};

/* Returns 0 or the errno. Close the window either way. */
int window_open(struct window *window, const char *path, size_t least_read);
void window_close(struct window *window);
/* Valid until the next call. NULL past the end of the file, and after an error. */
const uint8_t *window_at(struct window *window, uint64_t offset, size_t size);
/* Why it gave NULL. */
const char *window_failure(const struct window *window);
/* Where the pattern first starts from `from` up to `to`; `to` if it does not. */
uint64_t window_find(struct window *window, uint64_t from, uint64_t to, const char *pattern);

static inline uint32_t little_endian_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
