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

/* The output is fields with a NUL after each. It stays with the files, and ends in an empty one. */
static char *read_fields(struct changed_files *files, const char *repository,
                         const char *const *words, struct text *cause)
{
    struct text output = {0};
    bool read = git_answer(repository, words, NULL, &output, cause);
    text_string(&output);
    if (!read || output.failed) {
        text_free(&output);
        return NULL;
    }
    return blocks_add(&files->blocks, output.bytes);
}

static bool add_others(struct changed_files *files, const char *repository, enum file_state state,
                       struct text *cause)
{
    const char *filter = state == UNTRACKED ? "--exclude-standard" : NULL;
    char *next = read_fields(
        files, repository,
        WORDS("ls-files", "-z", "--others", "--directory", "--no-empty-directory", filter), cause);
    for (char *path; next && *next;) {
        path = next;
        next += strlen(next) + 1;
        struct changed_file file = {
            .state = state, .repository = repository, .path = without_last_slash(path)};
        if (!add(files, file, cause))
            return false;
    }
    return next;
}

/* ":100644 100644 OLD_OBJECT NEW_OBJECT M", its path, and for a rename (R) the new path. */
static bool add_change(struct changed_files *files, const char *repository, char **next,
                       struct text *cause)
{
    char *record = *next;
    const char *fields = record + strlen(record) + 1, *path = next_packed(&fields);
    const char *new_path = strchr(record, 'R') ? next_packed(&fields) : NULL;
    *next += fields - record;
    size_t object_start = strlen(":" NO_MODE " " NO_MODE " ");
    if (strlen(record) <= object_start)
        return fail(cause, "git diff-index wrote what is not a change: '%s'", record);
    const char *old_mode = record + 1;
    char *object = record + object_start;
    bool is_unhashed = strstr(object, "0000000000000000 M");
    object[strcspn(object, " ")] = '\0';
    struct changed_file file = {.repository = repository, .path = path, .object = object};
    files->has_renames |= new_path != NULL;
    file.renamed_from = new_path ? path : NULL;
    struct changed_file moved = file;
    moved.path = new_path;
    moved.state = WAS_ABSENT;
    moved.is_link_now = starts_with(old_mode, LINK_MODE);
    if (new_path && !add(files, moved, cause))
        return false;
    file.state = starts_with(old_mode, NO_MODE)          ? WAS_ABSENT
                 : starts_with(old_mode, LINK_MODE)      ? WAS_LINK
                 : starts_with(old_mode, SUBMODULE_MODE) ? WAS_LOST
                                                         : WAS_FILE;
    file.is_link_now = starts_with(old_mode + strlen(NO_MODE " "), LINK_MODE);
    file.may_be_unchanged = is_unhashed && file.state == WAS_FILE && !file.is_link_now;
    return add(files, file, cause);
}

/* Unlike `git diff`, diff-index never refreshes the index. */
static bool add_repository(struct changed_files *files, const char *repository, const char *commit,
                           struct text *cause)
{
    char *next = read_fields(files, repository,
                             WORDS("diff-index", "-z", "--raw", "--find-renames", "--no-abbrev",
                                   "--ignore-submodules=untracked", commit, "--"),
                             cause);
    size_t first = files->count;
    while (next && *next)
        if (!add_change(files, repository, &next, cause))
            return false;
    contents_drop_unchanged(files, first);
    contents_read_ahead(files, first);
    return next && add_others(files, repository, UNTRACKED, cause) &&
           add_others(files, repository, IGNORED, cause);
}

/* Its changes take its entry's place. One that stays lost is no error until a shader needs it. */
static bool add_submodule(struct changed_files *files, struct changed_file file)
{
    struct text folder = {0}, ignored = {0};
    struct os_status status;
    text_format(&folder, "%s%s/", file.repository, file.path);
    const char *repository = blocks_copy(&files->blocks, &folder);
    text_put(&folder, ".git");
    bool read = repository && os_status(text_string(&folder), &status) == 0 &&
                add_repository(files, repository, file.object, &ignored);
    TEXTS_FREE(&folder, &ignored);
    return read;
}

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
    if (!add_repository(files, root, commit, cause))
        return false;
    for (size_t i = 0; i < files->count; i++)
        while (i < files->count && files->items[i].state == WAS_LOST &&
               add_submodule(files, files->items[i]))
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
