#include "cli/spv2mimg/inputs/glob.h"

#include <errno.h>
#include <stdlib.h>

/* One part of the glob leads from some folders to the paths that match it. */
struct step {
    struct snapshot *past;
    struct words *blocks, *matches;
    const char *part;
    bool needs_folder, follows_links;
    struct text path, real_path;
    bool failed;
};

static void add_path(struct step *step, struct words *paths)
{
    const char *path = blocks_copy(step->blocks, &step->path);
    step->failed |= !path || !words_add(paths, path);
}

static bool is_folder(struct step *step, enum os_kind kind)
{
    struct os_status status;
    return kind == OS_FOLDER ||
           (kind == OS_UNSURE && step->follows_links &&
            snapshot_find(step->past, text_string(&step->path), &step->real_path, &status) == 0 &&
            status.kind == OS_FOLDER);
}

static void visit(void *context, const char *name, enum os_kind kind)
{
    struct step *step = context;
    size_t size = step->path.size;
    if ((name[0] == '.' && step->part[0] != '.') || !os_matches(step->part, name))
        return;
    text_put(&step->path, name);
    if (!step->needs_folder || is_folder(step, kind)) {
        text_put(&step->path, step->needs_folder ? "/" : "");
        add_path(step, step->matches);
    }
    step->path.size = size;
}

/* A folder that cannot be read goes to `paths`, so that the walk says what is wrong with it. */
static void take_step(struct step *step, const struct words *folders, struct words *paths)
{
    for (size_t i = 0; i < folders->count && !step->failed; i++) {
        const char *folder = folders->items[i];
        step->path.size = 0;
        text_put(&step->path, folder);
        int error = snapshot_list(step->past, folder[0] ? folder : ".", visit, step);
        step->failed |= error == ENOMEM;
        if (error && error != ENOENT && error != ENOTDIR)
            add_path(step, paths);
    }
}

bool glob_expand(struct snapshot *past, const char *folder, const char *glob, struct words *paths,
                 struct words *blocks)
{
    struct words folders = {0};
    struct step step = {past, blocks, .failed = !words_add(&folders, folder)};
    bool was_any_depth = false;
    while (*glob && !step.failed) {
        size_t size = strcspn(glob, "/");
        const char *rest = glob + size + strspn(glob + size, "/");
        bool is_any_depth = starts_with(glob, "**/") && *rest;
        struct words next = {0};
        step.part = blocks_join(blocks, glob, size, "");
        step.failed = !step.part;
        step.needs_folder = glob[size];
        step.follows_links = !is_any_depth;
        /* For any depth, the folders that are found join those that are still to be read. */
        step.matches = is_any_depth ? &folders : *rest ? &next : paths;
        if (!is_any_depth || !was_any_depth)
            take_step(&step, &folders, paths);
        if (!is_any_depth) {
            free(folders.items);
            folders = next;
        }
        was_any_depth = is_any_depth;
        glob = rest;
    }
    words_sort(paths);
    free(folders.items);
    TEXTS_FREE(&step.path, &step.real_path);
    return !step.failed && !step.path.failed;
}
