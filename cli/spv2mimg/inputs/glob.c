#include "cli/spv2mimg/inputs/glob.h"

#include <errno.h>

struct expansion {
    struct snapshot *past;
    struct words *paths, *blocks;
    struct text path, real_path;
    bool failed;
};

struct level {
    struct expansion *expansion;
    const char *glob, *part, *rest; /* the rest follows the first part's slash; NULL without one */
    bool is_any_depth;
};

static void expand(struct expansion *e, const char *glob);

static bool is_folder(struct expansion *e, enum os_kind kind, bool follows_links)
{
    struct os_status status;
    return kind == OS_FOLDER ||
           (kind == OS_UNSURE && follows_links &&
            snapshot_find(e->past, text_string(&e->path), &e->real_path, &status) == 0 &&
            status.kind == OS_FOLDER);
}

static void add_match(struct expansion *e)
{
    const char *path = blocks_copy(e->blocks, &e->path);
    e->failed |= !path || !words_add(e->paths, path);
}

static void visit(void *context, const char *name, enum os_kind kind)
{
    const struct level *level = context;
    struct expansion *e = level->expansion;
    size_t size = e->path.size;
    if ((name[0] == '.' && level->part[0] != '.') || !os_matches(level->part, name))
        return;
    text_put(&e->path, name);
    if (!level->rest || !level->rest[0]) {
        if (!level->rest || is_folder(e, kind, true))
            add_match(e);
    } else if (is_folder(e, kind, !level->is_any_depth)) {
        text_char(&e->path, '/');
        expand(e, level->is_any_depth ? level->glob : level->rest);
    }
    e->path.size = size;
}

static void expand(struct expansion *e, const char *glob)
{
    while (starts_with(glob, "**/**/"))
        glob += strlen("**/");
    struct text part = {0};
    const char *slash = strchr(glob, '/');
    text_bytes(&part, glob, strcspn(glob, "/"));
    struct level level = {e, glob, text_string(&part), slash ? slash + 1 : NULL,
                          starts_with(glob, "**/") && slash[1]};
    if (level.is_any_depth)
        expand(e, level.rest);
    int error = snapshot_list(e->past, e->path.size ? text_string(&e->path) : ".", visit, &level);
    e->failed |= part.failed || error == ENOMEM;
    if (error && error != ENOENT && error != ENOTDIR) /* the walk will say what is wrong with it */
        add_match(e);
    text_free(&part);
}

bool glob_expand(struct snapshot *past, const char *folder, const char *glob, struct words *paths,
                 struct words *blocks)
{
    struct expansion e = {past, paths, .blocks = blocks};
    text_put(&e.path, folder);
    expand(&e, glob);
    words_sort(paths);
    text_free(&e.path);
    text_free(&e.real_path);
    return !e.failed && !e.path.failed;
}
