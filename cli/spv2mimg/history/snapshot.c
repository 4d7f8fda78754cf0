#include "cli/spv2mimg/history/snapshot.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/history/contents.h"
#include "cli/spv2mimg/history/git.h"
#include "cli/spv2mimg/inputs/ancestors.h"
#include "cli/spv2mimg/message.h"
#include "report/path.h"

#include <errno.h>

enum { MAX_LINKS = 16, MOST_UNHELD = 6 };

bool snapshot_open(struct snapshot *s, const char *revision)
{
    *s = (struct snapshot){.monitor = OS_MONITOR};
    if (!git_find_base(revision, &s->root, &s->commit, &s->cause))
        return false;
    struct os_status status;
    int error = os_status(s->root.size ? text_string(&s->root) : ".", &status);
    if (error)
        return fail(&s->cause, "cannot read the working tree: %s", strerror(error));
    s->root_id = status.id;
    return changed_files_read(&s->changes, text_string(&s->root), text_string(&s->commit),
                              &s->cause);
}

void snapshot_free(struct snapshot *s)
{
    changed_files_free(&s->changes);
    blocks_free(&s->unheld);
    TEXTS_FREE(&s->root, &s->commit, &s->plain_folder, &s->cause);
}

/* Looking up */

/* What the changes say of a path. */
struct place {
    struct changed_file *change; /* of the path or of a folder above it, or NULL */
    struct text rest;            /* the path below that folder */
    bool is_outside;
    /* For a folder that is gone: where its files are among the changes. */
    bool is_deleted_folder;
    struct os_file_id folder;
    struct text prefix;
};

static bool is_below(const struct changed_files *files, size_t at, struct os_file_id folder,
                     const char *prefix)
{
    return at < files->count && os_same_file(files->items[at].folder, folder) &&
           starts_with(files->items[at].below, prefix);
}

/* Looks for the path, and then for each shorter one that starts from the same folder. */
static void look_below(const struct changed_files *files, const struct ancestors *a,
                       struct place *place)
{
    struct text *below = &place->rest;
    below->size = 0;
    text_put(below, a->below);
    while (below->size > 0 && !below->failed &&
           !(place->change = changed_file_at(files, a->id, text_string(below))))
        path_append(below, "..");
    const char *rest = a->below + below->size;
    below->size = 0;
    text_put(below, rest + (*rest == '/'));
}

/* Most paths are beside the last one, which spares the look at each folder above them. */
static bool is_in_plain_folder(struct snapshot *s, const char *path)
{
    const struct changed_files *files = &s->changes;
    const char *name = file_name_of(path);
    size_t size = (size_t)(name - path);
    os_lock(&s->monitor);
    struct os_file_id folder = s->plain_id;
    bool is_beside =
        s->plain_folder.size == size + 1 && memcmp(s->plain_folder.bytes, path, size) == 0;
    os_unlock(&s->monitor);
    struct os_status status;
    return is_beside && name[strspn(name, ".")] &&
           !is_below(files, changed_files_from(files, folder, name), folder, name) &&
           (files->identity_count == 0 || os_status(path, &status) != 0 ||
            !changed_file_with(files, status.id));
}

static void remember_folder(struct snapshot *s, const char *path, struct os_file_id folder)
{
    os_lock(&s->monitor);
    s->plain_id = folder;
    s->plain_folder.size = 0;
    text_bytes(&s->plain_folder, path, (size_t)(file_name_of(path) - path) + 1);
    os_unlock(&s->monitor);
}

static void locate(struct snapshot *s, const char *path, struct place *place)
{
    const struct changed_files *files = &s->changes;
    struct os_status status;
    struct ancestors a;
    *place = (struct place){0};
    if (is_in_plain_folder(s, path))
        return;
    bool exists = os_status(path, &status) == 0, has_folder = false;
    place->is_outside = !exists || !os_same_file(status.id, s->root_id);
    ancestors_begin(&a, path);
    for (bool first = true; place->is_outside && ancestors_next(&a); first = false) {
        if (first) {
            text_format(&place->prefix, "%s/", a.below);
            const char *prefix = text_string(&place->prefix);
            place->folder = a.id;
            has_folder = strcmp(a.below, file_name_of(path)) == 0;
            place->is_deleted_folder =
                is_below(files, changed_files_from(files, a.id, prefix), a.id, prefix);
        }
        if (!place->is_deleted_folder)
            look_below(files, &a, place);
        place->is_outside =
            !place->change && !place->is_deleted_folder && !os_same_file(a.id, s->root_id);
    }
    if (has_folder && !place->change && !place->is_deleted_folder && !place->is_outside &&
        !place->rest.failed)
        remember_folder(s, path, place->folder);
    bool is_settled = place->change && place->change->state < UNTRACKED;
    struct changed_file *linked =
        exists && !is_settled ? changed_file_with(files, status.id) : NULL;
    if (linked) {
        place->change = linked;
        place->rest.size = 0;
        place->is_outside = false;
    }
    place->rest.failed |= !ancestors_end(&a) || place->prefix.failed;
}

static void place_free(struct snapshot *s, struct place *place)
{
    if (place->rest.failed) {
        os_lock(&s->monitor);
        s->cause.failed = true;
        os_unlock(&s->monitor);
    }
    TEXTS_FREE(&place->rest, &place->prefix);
}

static enum standing standing_of(const struct place *place)
{
    if (!place->change)
        return place->is_deleted_folder ? CHANGED : place->is_outside ? UNHELD : UNCHANGED;
    if (place->change->state < UNTRACKED)
        return CHANGED;
    return place->change->state == UNTRACKED && place->rest.size == 0 ? NEW_FILE : UNHELD;
}

enum standing snapshot_standing(struct snapshot *s, const char *path)
{
    struct place place;
    locate(s, path, &place);
    enum standing standing = standing_of(&place);
    place_free(s, &place);
    return standing;
}

/* Renames */

bool snapshot_rename_key(struct snapshot *s, const char *path, struct text *out)
{
    struct place place;
    locate(s, path, &place);
    const struct changed_file *change = place.change;
    if (change && change->renamed_from)
        text_format(out, "%s%s%s%s", change->repository, change->renamed_from,
                    place.rest.size ? "/" : "", text_string(&place.rest));
    place_free(s, &place);
    return change && change->renamed_from;
}

struct search {
    struct snapshot *snapshot;
    struct text path;
    bool has_file;
};

static void look_for_file(void *context, const char *name, enum os_kind kind)
{
    struct search *search = context;
    size_t size = search->path.size;
    search->has_file |= kind != OS_FOLDER;
    if (search->has_file || name[0] == '.')
        return;
    path_append(&search->path, name);
    snapshot_list(search->snapshot, text_string(&search->path), look_for_file, search);
    search->path.size = size;
}

/* A folder that holds only new files is there on the old side, but empty. */
static bool had_files(struct snapshot *s, const char *path)
{
    struct search search = {.snapshot = s};
    text_put(&search.path, path);
    snapshot_list(s, path, look_for_file, &search);
    text_free(&search.path);
    return search.has_file;
}

/* A folder was where one of its files had the same path below it. */
bool snapshot_old_path(struct snapshot *s, const char *path, struct text *out)
{
    struct text wanted = {0}, moved = {0};
    bool found = false;
    if (!s->changes.has_renames || !path[0] || (os_is_folder(path) && had_files(s, path)))
        return false;
    if (snapshot_rename_key(s, path, &moved)) {
        text_free(out);
        *out = moved;
        return true;
    }
    set_rooted(&wanted, path);
    for (size_t i = 0; i < s->changes.count && !found; i++) {
        const struct changed_file *file = &s->changes.items[i];
        if (file->state != WAS_ABSENT || !file->renamed_from)
            continue;
        moved.size = out->size = 0;
        set_rooted(&moved, file->repository);
        path_append(&moved, file->path);
        const char *whole = text_string(&moved), *rest = whole + wanted.size;
        if (!starts_with(whole, text_string(&wanted)) || wanted.failed || !strchr("/", *rest))
            continue;
        text_format(out, "%s%s", file->repository, file->renamed_from);
        found = !out->failed && out->size > strlen(rest) &&
                strcmp(text_string(out) + out->size - strlen(rest), rest) == 0;
        out->size -= found ? strlen(rest) : 0;
    }
    out->failed |= !TEXTS_FREE(&wanted, &moved);
    return found;
}

/* Reading */

static void note_unheld(struct snapshot *s, const char *path)
{
    os_lock(&s->monitor);
    bool is_known = false;
    for (size_t i = 0; i < s->unheld.count; i++) {
        const char *known = s->unheld.items[i];
        is_known |= starts_with(path, known) && strchr("/", path[strlen(known)]);
    }
    if (!is_known && s->unheld.count == MOST_UNHELD)
        s->has_more_unheld = true;
    else if (!is_known)
        s->cause.failed |= !blocks_join(&s->unheld, "", 0, path);
    os_unlock(&s->monitor);
}

/* After one failure the comparison is void, so nothing more is tried. */
static bool ensure_copy(struct snapshot *s, struct changed_file *file)
{
    os_lock(&s->monitor);
    bool is_there = s->cause.size == 0;
    if (is_there && file->state == WAS_LOST)
        is_there =
            fail(&s->cause,
                 "no submodule has %s, the old commit of %s%s; run `git submodule update --init`, "
                 "and `git fetch --unshallow` in a shallow one. If it was removed, check out the "
                 "old side and use --diff",
                 file->object, file->repository, file->path);
    else if (is_there && !file->copy.path)
        is_there = contents_copy(file, &s->cause);
    os_unlock(&s->monitor);
    return is_there;
}

/* Rewrites the path as the old link led it. */
static int follow_link(struct place *place, struct text *path)
{
    const struct changed_file *link = place->change;
    struct text target = {0}, cause = {0};
    bool read = read_path(link->copy.path, true, &target, &cause);
    path->size = 0;
    path_append(path, link->repository);
    path_append(path, link->path);
    path_append(path, "..");
    path_append(path, text_string(&target));
    path_append(path, text_string(&place->rest));
    TEXTS_FREE(&target, &cause);
    return read ? 0 : EIO;
}

/* Locates `path`, which it rewrites if it leads through links that have changed. */
static int resolve(struct snapshot *s, struct text *path, struct place *place)
{
    for (unsigned links = 0; links < MAX_LINKS; links++) {
        locate(s, path->size ? text_string(path) : ".", place);
        struct changed_file *change = place->change;
        if (!change || change->state >= UNTRACKED)
            return 0;
        if (change->state == WAS_ABSENT || (change->state == WAS_FILE && place->rest.size > 0))
            return ENOENT;
        if (!ensure_copy(s, change))
            return EIO;
        int error = change->state == WAS_LINK ? follow_link(place, path) : 0;
        if (error || change->state == WAS_FILE)
            return error;
        place_free(s, place);
    }
    return ELOOP;
}

int snapshot_find(struct snapshot *s, const char *path, struct text *real_path,
                  struct os_status *status)
{
    real_path->size = 0;
    text_put(real_path, path);
    if (!s)
        return real_path->failed ? ENOMEM : os_status(path, status);
    /* "gone/../x.h" leads through a folder that was there. */
    if (strstr(path, "/../") && os_status(path, status) != 0) {
        real_path->size = 0;
        path_append(real_path, path);
    }

    struct place place;
    int error = resolve(s, real_path, &place);
    if (!error && place.change && place.change->state == WAS_FILE) {
        real_path->size = 0;
        text_put(real_path, place.change->copy.path);
    }
    if (!error && place.is_deleted_folder)
        *status = (struct os_status){OS_FOLDER, {UINT64_MAX, hash_string(HASH_START, path)}, 0};
    else if (!error)
        error = os_status(real_path->size ? text_string(real_path) : ".", status);
    if (!error && standing_of(&place) >= NEW_FILE)
        note_unheld(s, path);
    place.rest.failed |= real_path->failed;
    place_free(s, &place);
    return real_path->failed ? ENOMEM : error;
}

struct listing {
    const struct changed_files *files;
    struct os_file_id folder;
    os_visitor *visit;
    void *context;
};

static void visit_if_unchanged(void *context, const char *name, enum os_kind kind)
{
    const struct listing *l = context;
    const struct changed_file *change = changed_file_at(l->files, l->folder, name);
    if (!change || change->state == IGNORED)
        l->visit(l->context, name, kind);
}

/* The files of a deleted folder follow each other, and give its name once. */
static int visit_changed(const struct listing *l, const char *prefix)
{
    struct text name = {0};
    for (size_t at = changed_files_from(l->files, l->folder, prefix);
         is_below(l->files, at, l->folder, prefix); at++) {
        const struct changed_file *change = &l->files->items[at];
        const char *rest = change->below + strlen(prefix);
        size_t size = strcspn(rest, "/");
        if (change->state >= WAS_ABSENT ||
            (name.size == size && strncmp(text_string(&name), rest, size) == 0))
            continue;
        name.size = 0;
        text_bytes(&name, rest, size);
        bool is_file = change->state == WAS_FILE;
        /* Few submodules hold shaders; if this one does, they show as added. */
        if (rest[size] || change->state != WAS_LOST)
            l->visit(l->context, text_string(&name),
                     rest[size] ? OS_FOLDER
                     : is_file  ? OS_REGULAR
                                : OS_UNSURE);
    }
    text_free(&name);
    return name.failed ? ENOMEM : 0;
}

int snapshot_list(struct snapshot *s, const char *path, os_visitor *visit, void *context)
{
    if (!s)
        return os_list_folder(path, visit, context);
    struct text real = {0};
    struct place place;
    struct os_status status;
    text_put(&real, path);
    int error = resolve(s, &real, &place);
    const char *folder = real.size ? text_string(&real) : ".";
    struct listing listing = {&s->changes, place.folder, visit, context};
    if (!error && place.is_deleted_folder) {
        error = visit_changed(&listing, text_string(&place.prefix));
    } else if (!error && !(error = os_status(folder, &status))) {
        listing.folder = status.id;
        error = os_list_folder(folder, visit_if_unchanged, &listing);
        error = error ? error : visit_changed(&listing, "");
    }
    place.rest.failed |= real.failed || error == ENOMEM;
    place_free(s, &place);
    text_free(&real);
    return error;
}
