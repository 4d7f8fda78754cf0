#include "cli/spv2mimg/read_file.h"

#include "cli/os/file.h"
#include "cli/os/heap.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>
#include <spv2mimg.h>

enum { FIRST_READ = 64 << 10 };

int read_file(int fd, bool regular, struct text *contents)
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
        if (contents->size > SPV2MIMG_MAX_MODULE_SIZE)
            return EFBIG;
        if (got == 0 || (regular && got < wanted))
            return 0;

        /* Few files get here, so only these pay for learning their size. */
        struct os_status status;
        if (regular && os_status_of(fd, &status) == 0 && status.size > contents->size) {
            if (status.size > SPV2MIMG_MAX_MODULE_SIZE)
                return EFBIG;
            os_expect_module((size_t)status.size);
            wanted = (size_t)status.size - contents->size + 1;
        }
    }
}

bool read_path(const char *path, bool regular, struct text *contents, struct text *cause)
{
    int fd = OS_STDIN, error = strcmp(path, "-") == 0 ? 0 : os_open(path, &fd);
    if (!error)
        error = read_file(fd, regular, contents);
    if (fd > OS_STDIN)
        os_close(fd);
    if (error == EFBIG)
        return fail(cause, "the file is larger than the limit of %zu MiB",
                    SPV2MIMG_MAX_MODULE_SIZE >> 20);
    return !error || fail(cause, "%s", error == ENOMEM ? NO_MEMORY : strerror(error));
}

/* Files that were joined have a mark at the start of each part. */
bool tidy_text(struct text *contents)
{
    const char *text = text_string(contents);
    bool changed = false;
    if (strlen(text) < contents->size || (!strchr(text, '\r') && !strstr(text, BYTE_ORDER_MARK)))
        return false;
    char *out = contents->bytes;
    for (const char *in = text; *in; in++) {
        bool is_mark = *in == BYTE_ORDER_MARK[0] && starts_with(in, BYTE_ORDER_MARK);
        bool is_lone = *in == '\r' && in[1] != '\n';
        changed |= is_mark || is_lone;
        if (is_mark)
            in += strlen(BYTE_ORDER_MARK) - 1;
        else
            *out++ = (char)(is_lone ? '\n' : *in);
    }
    contents->size = (size_t)(out - contents->bytes);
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

bool is_utf16(struct text *contents)
{
    const char *start = text_string(contents);
    return starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff");
}
