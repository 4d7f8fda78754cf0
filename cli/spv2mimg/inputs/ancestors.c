#include "cli/spv2mimg/inputs/ancestors.h"

#include "report/path.h"

#include <stdlib.h>

void set_rooted(struct text *out, const char *path)
{
    char *rooted = os_rooted_path(path[0] ? path : ".");
    if (rooted)
        path_append(out, rooted);
    out->failed |= !rooted;
    free(rooted);
}

void ancestors_begin(struct ancestors *a, const char *path)
{
    *a = (struct ancestors){.has_drive = os_is_absolute(path) && path[0] != '/'};
    path_append(&a->path, path);
    set_rooted(&a->rooted, path);
    a->rooted_size = a->rooted.size > 1 ? a->rooted.size : 0;
}

bool ancestors_next(struct ancestors *a)
{
    const char *rooted = text_string(&a->rooted);
    while (a->rooted_size > 0 && !a->rooted.failed && !a->path.failed) {
        while (rooted[--a->rooted_size] != '/')
            continue;
        if (a->rooted_size == 0 && a->has_drive)
            break;
        a->path.size -= a->path.size > 1 && a->path.bytes[a->path.size - 1] == '/';
        path_append(&a->path, "..");
        if (a->path.size > 0 && a->path.bytes[a->path.size - 1] != '/')
            text_char(&a->path, '/');

        struct os_status status;
        if (os_status(a->path.size ? text_string(&a->path) : ".", &status) == 0 &&
            status.kind == OS_FOLDER) {
            a->id = status.id;
            a->below = rooted + a->rooted_size + 1;
            return true;
        }
    }
    return false;
}

bool ancestors_end(struct ancestors *a)
{
    return TEXTS_FREE(&a->path, &a->rooted);
}
