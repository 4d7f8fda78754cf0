#include "cli/spv2mimg/history/mirror.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/inputs/roots.h"
#include "cli/spv2mimg/load/tool.h"

#include <errno.h>
#include <spv2mimg.h>

/* Links to folders may form loops. */
enum { MOST_LINKS = 2 };

struct copier {
    struct mirror *mirror;
    struct text path; /* as the working tree has it */
    struct text real_path, copy_path, contents;
    unsigned links;
    int error;
};

/* Only the start of a large file is read, unless it is text. */
static bool read_if_text(const char *path, struct text *contents)
{
    int error = read_named(path, true, 0, contents);
    return !error ||
           (is_text(contents) && read_named(path, true, SPV2MIMG_MAX_MODULE_SIZE, contents) == 0);
}

static void copy_entry(void *context, const char *name, enum os_kind kind)
{
    struct copier *c = context;
    struct snapshot *snapshot = c->mirror->snapshot;
    struct os_status status;
    size_t size = c->path.size;
    if (c->error || strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, ".git") == 0)
        return;
    text_put(&c->path, name);
    const char *path = text_string(&c->path);
    c->copy_path.size = 0;
    text_format(&c->copy_path, "%s%s", text_string(&c->mirror->root), path + snapshot->root.size);
    if (c->path.failed || c->copy_path.failed) {
        c->error = ENOMEM;
    } else if (snapshot_standing(snapshot, path) == UNHELD ||
               snapshot_find(snapshot, path, &c->real_path, &status) != 0) {
        /* The compiler finds it where it is, or not at all. */
    } else if (status.kind == OS_FOLDER && c->links + (kind == OS_UNSURE) <= MOST_LINKS) {
        bool is_link = kind == OS_UNSURE;
        c->error = os_temporary_add(&c->mirror->folder, text_string(&c->copy_path), NULL, 0);
        text_char(&c->path, '/');
        c->links += is_link;
        snapshot_list(snapshot, text_string(&c->path), copy_entry, c);
        c->links -= is_link;
    } else if (status.kind == OS_REGULAR &&
               read_if_text(text_string(&c->real_path), &c->contents)) {
        c->error = os_temporary_add(&c->mirror->folder, text_string(&c->copy_path),
                                    text_string(&c->contents), c->contents.size);
    }
    c->path.size = size;
}

bool mirror_create(struct mirror *mirror, struct snapshot *snapshot)
{
    struct copier c = {.mirror = mirror};
    mirror->snapshot = snapshot;
    c.error = os_temporary_folder_create(&mirror->folder);
    if (!c.error) {
        text_format(&mirror->root, "%s/", mirror->folder.path);
        text_put(&c.path, text_string(&snapshot->root));
        int error = snapshot_list(snapshot, text_string(&c.path), copy_entry, &c);
        c.error = c.error ? c.error : error;
    }
    TEXTS_FREE(&c.path, &c.real_path, &c.copy_path, &c.contents);
    return check_temporary(c.error, &snapshot->cause);
}

bool mirror_path(const struct mirror *mirror, const char *path, struct text *out)
{
    struct os_status status;
    struct text copy = {0};
    struct roots roots = {.paths[OLD_SIDE] = mirror->root,
                          .ids[NEW_SIDE] = mirror->snapshot->root_id};
    bool found =
        roots_map(&roots, path, OLD_SIDE, &copy) && os_status(text_string(&copy), &status) == 0;
    if (found)
        text_put(out, text_string(&copy));
    out->failed |= !TEXTS_FREE(&copy);
    return found;
}

void mirror_free(struct mirror *mirror)
{
    os_temporary_remove(&mirror->folder);
    text_free(&mirror->root);
}
