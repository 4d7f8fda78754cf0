#include "report/path.h"

static void add_part(struct text *out, const char *part, size_t size)
{
    if (out->size > 0 && out->bytes[out->size - 1] != '/')
        text_char(out, '/');
    text_bytes(out, part, size);
}

static void go_up(struct text *out)
{
    const char *path = text_string(out), *last = file_name_of(path);
    size_t start = (size_t)(last - path);
    if (!path[0] || strcmp(last, "..") == 0)
        add_part(out, "..", strlen(".."));
    else
        out->size = start > 1 ? start - 1 : start; /* the root keeps its slash */
}

void path_append(struct text *out, const char *path)
{
    if (path[0] == '/') {
        out->size = 0;
        text_char(out, '/');
    }
    while (*path) {
        size_t size = strcspn(path, "/");
        if (size == 2 && starts_with(path, ".."))
            go_up(out);
        else if (size > 1 || (size == 1 && path[0] != '.'))
            add_part(out, path, size);
        path += size + (path[size] == '/');
    }
}
