#include "cli/input/read_file.h"

#include "cli/os/file.h"
#include "cli/os/heap.h"

#include <errno.h>
#include <spv2mimg.h>

enum { FIRST_READ = 64 << 10, SNIFFED_BYTES = 512 };

int read_file(int fd, bool regular, size_t limit, struct text *contents)
{
    contents->size = 0;
    contents->failed = false;
    for (size_t wanted = FIRST_READ;;) {
        char *room = text_room(contents, wanted);
        if (!room)
            return ENOMEM;
        size_t got;
        int error = os_read(fd, room, wanted, &got);
        if (error)
            return error;
        contents->size += got;
        if (contents->size > limit)
            return EFBIG;
        if (got == 0 || (regular && got < wanted))
            return 0;

        /* Few files get here, so only these pay for learning their size. */
        struct os_status status;
        if (os_status_of(fd, &status) == 0 && status.kind == OS_REGULAR &&
            status.size > contents->size) {
            if (status.size > limit)
                return EFBIG;
            os_expect_module((size_t)status.size);
            wanted = (size_t)status.size - contents->size + 1;
        }
    }
}

int read_named(const char *path, bool regular, size_t limit, struct text *contents)
{
    int fd = OS_STDIN, error = strcmp(path, "-") == 0 ? 0 : os_open(path, &fd);
    contents->size = 0;
    if (!error)
        error = read_file(fd, regular, limit, contents);
    if (fd > OS_STDIN)
        os_close(fd);
    return error;
}

bool read_path(const char *path, bool regular, struct text *contents, struct text *cause)
{
    int error = read_named(path, regular, SPV2MIMG_MAX_MODULE_SIZE, contents);
    if (error == EFBIG)
        text_format(cause, "the file is larger than the limit of %zu MiB",
                    SPV2MIMG_MAX_MODULE_SIZE >> 20);
    else if (error)
        text_put(cause, error == ENOMEM ? "out of memory" : strerror(error));
    return !error;
}

static bool has_at(const struct text *contents, size_t at, const char *bytes)
{
    size_t size = strlen(bytes);
    return contents->size - at >= size && memcmp(contents->bytes + at, bytes, size) == 0;
}

/* Files that were joined have a mark at the start of each part. */
bool tidy_text(struct text *contents)
{
    static const char mark[] = "\xef\xbb\xbf";
    char *bytes = contents->bytes;
    size_t size = contents->size, kept = 0;
    bool changed = false;
    if (size == 0 || (!memchr(bytes, '\r', size) && !memchr(bytes, mark[0], size)))
        return false;
    for (size_t at = 0; at < size; at++) {
        bool is_mark = has_at(contents, at, mark);
        bool is_lone = bytes[at] == '\r' && !has_at(contents, at, "\r\n");
        changed |= is_mark || is_lone;
        if (is_mark)
            at += strlen(mark) - 1;
        else
            bytes[kept++] = (char)(is_lone ? '\n' : bytes[at]);
    }
    contents->size = kept;
    return changed;
}

/* The magic number and version of SPIR-V hold controls, in either byte order. */
bool is_text(const struct text *contents)
{
    for (size_t i = 0; i < contents->size && i < SNIFFED_BYTES; i++)
        if ((unsigned char)contents->bytes[i] < '\t')
            return false;
    return contents->size > 0;
}

bool is_utf16(const struct text *contents)
{
    return has_at(contents, 0, "\xff\xfe") || has_at(contents, 0, "\xfe\xff");
}
