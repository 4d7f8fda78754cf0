/* What is the same on both sides: Windows' C library has descriptors too. */
#include "cli/os/side.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Windows counts the bytes of one call in an int. */
enum { MOST_AT_ONCE = 1 << 30 };

static unsigned at_once(size_t size)
{
    return size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE;
}

int os_read(int fd, void *bytes, size_t size, size_t *count)
{
    ssize_t got;
    do
        got = read(fd, bytes, at_once(size));
    while (got < 0 && errno == EINTR);
    *count = got < 0 ? 0 : (size_t)got;
    return got < 0 ? errno : 0;
}

int os_read_at(int fd, uint64_t offset, void *bytes, size_t size, size_t *count)
{
    int error = lseek(fd, (off_t)offset, SEEK_SET) < 0 ? errno : 0;
    *count = 0;
    for (size_t got = 1; !error && got > 0 && *count < size; *count += got)
        error = os_read(fd, (char *)bytes + *count, size - *count, &got);
    return error;
}

int os_write(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)bytes + done, at_once(size - done));
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0)
            done += (size_t)written;
    }
    return 0;
}

int os_close(int fd)
{
    return close(fd) == 0 ? 0 : errno;
}

int os_order_files(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct os_file_id));
}

bool os_is_folder(const char *path)
{
    struct os_status status;
    return os_status(path, &status) == 0 && status.kind == OS_FOLDER;
}

char *join_path(const char *folder, size_t size, const char *name, const char *suffix)
{
    size_t total = size + sizeof "/" + strlen(name) + strlen(suffix);
    const char *slash = size > 0 && folder[size - 1] != '/' ? "/" : "";
    char *path = malloc(total);
    if (path)
        snprintf(path, total, "%.*s%s%s%s", (int)size, folder, slash, name, suffix);
    return path;
}

size_t folder_size_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

int search_folders(const char *folders, char separator, const char *name, const char *suffix,
                   char **path)
{
    for (folders = folder_size_of(name) > 0 ? "" : folders; folders;) {
        const char *end = strchr(folders, separator);
        *path = join_path(folders, end ? (size_t)(end - folders) : strlen(folders), name, suffix);
        if (!*path || side_is_program(*path))
            return *path ? 0 : ENOMEM;
        free(*path);
        *path = NULL;
        folders = end ? end + 1 : NULL;
    }
    return ENOENT;
}
