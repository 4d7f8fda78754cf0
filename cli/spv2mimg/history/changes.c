#include "cli/spv2mimg/history/changes.h"

#include "cli/spv2mimg/history/contents.h"
#include "cli/spv2mimg/history/git.h"
#include "cli/spv2mimg/inputs/ancestors.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

#define NO_MODE "000000"
#define LINK_MODE "120000"
#define SUBMODULE_MODE "160000"

static int order_keys(const struct changed_file *a, struct os_file_id folder, const char *below)
{
    int order = os_order_files(&a->folder, &folder);
    return order ? order : strcmp(a->below, below);
}

static int order_files(const void *first, const void *second)
{
    const struct changed_file *a = first, *b = second;
    int order = order_keys(a, b->folder, b->below);
    return order ? order : THREE_WAY(a->state, b->state);
}

static bool add(struct changed_files *files, struct changed_file file, struct text *cause)
{
    struct text path = {0};
    text_format(&path, "%s%s", file.repository, file.path);
    struct ancestors a;
    ancestors_begin(&a, text_string(&path));
    if (!path.failed && ancestors_next(&a)) {
        file.folder = a.id;
        file.below = blocks_join(&files->blocks, "", 0, a.below);
    }
    ancestors_end(&a);
    text_free(&path);
    return (file.below && LIST_PUSH(files, file)) || fail(cause, NO_MEMORY);
}

static enum file_state state_of_mode(const char *mode)
{
    return starts_with(mode, NO_MODE)          ? WAS_ABSENT
           : starts_with(mode, LINK_MODE)      ? WAS_LINK
           : starts_with(mode, SUBMODULE_MODE) ? WAS_LOST
                                               : WAS_FILE;
}

/* Reading git's lists */

/* Of one repository. */
struct reader {
    struct changed_files *files;
    const char *repository, *store;
    struct text *cause;
    char *next;            /* of the fields, which have a NUL after each and end in an empty one */
    struct words compared; /* the paths that diff-index gave */
    bool has_others, has_changed_link;
};

/* The output stays with the files. */
static bool read_list(struct reader *r, const char *const *words,
                      bool (*add_record)(struct reader *, char *))
{
    struct text output = {0};
    bool read = git_answer(r->store, words, NULL, &output, r->cause);
    text_bytes(&output, "\0", 2); /* even if the last field is cut short */
    r->next = blocks_add(&r->files->blocks, output.bytes);
    read = read && ((r->next && !output.failed) || fail(r->cause, NO_MEMORY));
    while (read && *r->next)
        read = add_record(r, cut_field(&r->next, ""));
    return read;
}

static struct changed_file entry(const struct reader *r, enum file_state state, const char *path,
                                 const char *object)
{
    return (struct changed_file){.state = state, r->repository, path, object, r->store};
}

/* ":100644 100644 OLD_OBJECT NEW_OBJECT M", its path, and for a rename (R) the new path. */
static bool add_change(struct reader *r, char *record)
{
    const char *old_mode = cut_field(&record, " ") + 1, *new_mode = cut_field(&record, " ");
    const char *object = cut_field(&record, " "), *path = cut_field(&r->next, "");
    struct changed_file file = entry(r, state_of_mode(old_mode), path, object);
    file.is_link_now = state_of_mode(new_mode) == WAS_LINK;
    r->has_changed_link |= file.is_link_now || file.state == WAS_LINK;
    file.is_submodule_now = state_of_mode(new_mode) == WAS_LOST;
    file.may_be_unchanged = strstr(record, "0000000000000000 M") && file.state == WAS_FILE &&
                            state_of_mode(new_mode) == WAS_FILE;
    if (strchr(record, 'R')) {
        r->files->has_renames = true;
        file.renamed_from = path;
        if (!add(r->files, file, r->cause))
            return false;
        file.path = cut_field(&r->next, "");
        file.state = WAS_ABSENT;
    }
    return add(r->files, file, r->cause) &&
           (words_add(&r->compared, file.path) || fail(r->cause, NO_MEMORY));
}

static bool has_file(const char *folder, const char *path, const char *suffix)
{
    struct text whole = {0};
    struct os_status status;
    text_format(&whole, "%s%s%s", folder, path, suffix);
    bool exists = os_status(text_string(&whole), &status) == 0;
    text_free(&whole);
    return exists || whole.failed;
}

static bool add_untracked(struct reader *r, char *path)
{
    return add(r->files, entry(r, UNTRACKED, without_last_slash(path), NULL), r->cause);
}

/*
 * "? PATH", or "TAG MODE OBJECT STAGE\tPATH". diff-index does not look into submodules, at files
 * marked assume-unchanged or skip-worktree, or at a link whose way has changed or leads nowhere.
 */
static bool add_indexed(struct reader *r, char *record)
{
    char tag = *cut_field(&record, " ");
    r->has_others |= tag == '?';
    if (tag == '?')
        return add(r->files, entry(r, IGNORED, without_last_slash(record), NULL), r->cause);
    enum file_state state = state_of_mode(cut_field(&record, " "));
    if (tag == 'H' && state == WAS_FILE)
        return true;
    const char *object = cut_field(&record, " ");
    cut_field(&record, "\t");
    struct changed_file file = entry(r, state, record, object);
    bool exists = has_file(r->store, file.path, state == WAS_LOST ? "/.git" : "");
    bool is_not_checked_out = !exists && (state == WAS_LOST || !strchr("Hh", tag));
    bool is_same_link = tag == 'H' && state == WAS_LINK && exists && !r->has_changed_link;
    file.is_link_now = state == WAS_LINK;
    file.may_be_unchanged = exists && state == WAS_FILE;
    return is_not_checked_out || is_same_link || words_search(&r->compared, file.path) ||
           add(r->files, file, r->cause);
}

/* "MODE TYPE OBJECT\tPATH" */
static bool add_moved(struct reader *r, char *record)
{
    enum file_state state = state_of_mode(cut_field(&record, " "));
    cut_field(&record, " ");
    const char *object = cut_field(&record, "\t");
    struct changed_file file = entry(r, state, record, object);
    file.renamed_from = file.path;
    return add(r->files, file, r->cause);
}

/* Repositories */

#define LIST_OTHERS "ls-files", "-z", "--others", "--directory", "--no-empty-directory"

/* Unlike `git diff`, diff-index never refreshes the index. */
static bool add_differences(struct reader *r, const char *commit)
{
    if (!read_list(r,
                   WORDS("diff-index", "-z", "--raw", "--find-renames", "--no-abbrev",
                         "--ignore-submodules=dirty", commit, "--"),
                   add_change))
        return false;
    words_sort(&r->compared);
    return read_list(r, WORDS(LIST_OTHERS, "--cached", "--stage", "-v"), add_indexed) &&
           (!r->has_others ||
            read_list(r, WORDS(LIST_OTHERS, "--exclude-standard"), add_untracked));
}

/* All files of one that has moved are gone from their place. */
static bool add_repository(struct reader r, const char *commit)
{
    size_t first = r.files->count;
    bool read = strcmp(r.repository, r.store) == 0
                    ? add_differences(&r, commit)
                    : read_list(&r, WORDS("ls-tree", "-z", "-r", commit), add_moved);
    free(r.compared.items);
    if (!read)
        r.files->count = first;
    contents_drop_unchanged(r.files, first);
    contents_read_ahead(r.files, first);
    return read;
}

static const char *folder_of(struct changed_files *files, const char *prefix, const char *path)
{
    const char *folder = blocks_join(&files->blocks, prefix, strlen(prefix), path);
    return folder ? blocks_join(&files->blocks, folder, strlen(folder), "/") : NULL;
}

/* Whether the submodule at the entry `now` has the commit of the entry `old`. */
static bool add_submodule_from(struct changed_files *files, size_t old, size_t now)
{
    struct changed_file was = files->items[old], is = files->items[now];
    struct text ignored = {0};
    struct reader r = {files, folder_of(files, was.repository, was.path),
                       folder_of(files, is.store, is.path), .cause = &ignored};
    bool read =
        r.repository && r.store && has_file(r.store, "", ".git") && add_repository(r, was.object);
    text_free(&ignored);
    if (read && now != old && is.repository == was.repository) {
        files->items[now].renamed_from = was.path;
        files->has_renames = true;
    }
    return read;
}

/* Its changes take its entry's place. One that stays lost is no error until a shader needs it. */
static bool add_submodule(struct changed_files *files, size_t old)
{
    bool read = add_submodule_from(files, old, old);
    for (size_t i = 0; i < files->count && !read; i++)
        read = files->items[i].state == WAS_ABSENT && files->items[i].is_submodule_now &&
               add_submodule_from(files, old, i);
    return read;
}

/* Looking up */

static bool index_identities(struct changed_files *files)
{
    struct text path = {0};
    files->identities = calloc(files->count + 1, sizeof *files->identities);
    if (!files->identities)
        return false;
    for (size_t i = 0; i < files->count; i++) {
        struct changed_file *file = &files->items[i];
        struct os_status status;
        path.size = 0;
        text_format(&path, "%s%s", file->repository, file->path);
        if (file->state < UNTRACKED && !file->is_link_now &&
            os_status(text_string(&path), &status) == 0 && status.kind == OS_REGULAR)
            files->identities[files->identity_count++] = (struct changed_identity){status.id, file};
    }
    array_sort(files->identities, files->identity_count, sizeof *files->identities, os_order_files);
    text_free(&path);
    return !path.failed;
}

bool changed_files_read(struct changed_files *files, const char *root, const char *commit,
                        struct text *cause)
{
    if (!add_repository((struct reader){files, root, root, .cause = cause}, commit))
        return false;
    for (size_t i = 0; i < files->count; i++)
        while (i < files->count && files->items[i].state == WAS_LOST && add_submodule(files, i))
            files->items[i] = files->items[--files->count];
    array_sort(files->items, files->count, sizeof *files->items, order_files);
    return index_identities(files) || fail(cause, NO_MEMORY);
}

size_t changed_files_from(const struct changed_files *files, struct os_file_id folder,
                          const char *below)
{
    size_t low = 0, high = files->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (order_keys(&files->items[middle], folder, below) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct changed_file *changed_file_at(const struct changed_files *files, struct os_file_id folder,
                                     const char *below)
{
    size_t at = changed_files_from(files, folder, below);
    bool found = at < files->count && order_keys(&files->items[at], folder, below) == 0;
    return found ? &files->items[at] : NULL;
}

struct changed_file *changed_file_with(const struct changed_files *files, struct os_file_id id)
{
    const struct changed_identity *found =
        bsearch(&id, files->identities, files->identity_count, sizeof *found, os_order_files);
    return found ? found->file : NULL;
}

void changed_files_free(struct changed_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        os_temporary_remove(&files->items[i].copy);
    free(files->items);
    free(files->identities);
    blocks_free(&files->blocks);
}
