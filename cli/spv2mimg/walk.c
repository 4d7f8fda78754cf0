#include "cli/spv2mimg/walk.h"

#include "cli/spv2mimg/folder.h"
#include "report/array.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

/*
 * Names. An input's name is its path from the deepest folder that holds all the arguments. It does
 * not depend on where the tree is or how it was spelt, and never leads out of --out-dir.
 */

static bool is_stdin(const char *argument)
{
    return strcmp(argument, "-") == 0;
}

static void drop_last_component(struct text *path)
{
    while (path->size > 0 && path->bytes[--path->size] != '/')
        continue;
}

/* Writes "/a/b", without ".", ".." or a closing slash. Links are not followed. */
static void make_absolute(struct walk *walk, struct text *out, const char *path)
{
    out->size = 0;
    if (path[0] != '/' && strcmp(text_string(&walk->directory), "/") != 0)
        text_put(out, text_string(&walk->directory));
    while (*path) {
        size_t size = strcspn(path, "/");
        if (size == 2 && strncmp(path, "..", 2) == 0) {
            drop_last_component(out);
        } else if (size > 1 || (size == 1 && path[0] != '.')) {
            text_char(out, '/');
            text_bytes(out, path, size);
        }
        path += size + (path[size] == '/');
    }
}

static bool is_within(const char *path, const char *folder)
{
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '/' || path[size] == '\0');
}

static void find_common_folder(struct walk *walk)
{
    char directory[PATH_MAX];
    if (getcwd(directory, sizeof directory))
        text_put(&walk->directory, directory);

    struct text *common = &walk->name, *other = &walk->path;
    bool first = true;
    for (size_t i = 0; i < walk->argument_count; i++) {
        struct stat status;
        if (is_stdin(walk->arguments[i]))
            continue;
        struct text *folder = first ? common : other;
        make_absolute(walk, folder, walk->arguments[i]);
        if (stat(walk->arguments[i], &status) != 0 || !S_ISDIR(status.st_mode))
            drop_last_component(folder);
        while (common->size > 0 && !is_within(text_string(folder), text_string(common)))
            drop_last_component(common);
        first = false;
    }
    walk->common_size = common->size;
}

static const char *name_input(struct walk *walk)
{
    const char *path = text_string(&walk->path);
    if (!walk->named)
        return "";
    if (is_stdin(path))
        return "stdin";
    make_absolute(walk, &walk->name, path);
    const char *name = text_string(&walk->name);
    return strlen(name) > walk->common_size ? name + walk->common_size + 1 : ".";
}

/* Filters */

static const char *without_dot(const char *path)
{
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

/* A glob with a slash is matched to the path, whole or below the argument; others to the name. */
static bool matches(struct walk *walk, const struct words *globs)
{
    const char *path = text_string(&walk->path);
    for (size_t i = 0; i < globs->count && !walk->path.failed; i++) {
        const char *glob = without_dot(globs->items[i]);
        if (!strchr(globs->items[i], '/') ? fnmatch(glob, file_name_of(path), 0) == 0
                                          : fnmatch(glob, path + walk->root_size, 0) == 0 ||
                                                fnmatch(glob, without_dot(path), 0) == 0)
            return true;
    }
    return false;
}

static bool is_wanted(struct walk *walk)
{
    const struct options *options = walk->options;
    return (options->includes.count == 0 || matches(walk, &options->includes)) &&
           !(options->excludes.count > 0 && matches(walk, &options->excludes));
}

static void set_entry(struct walk *walk, const struct folder *folder, const char *name, size_t size)
{
    walk->path.size = folder->path_size;
    text_bytes(&walk->path, name, size);
}

static bool takes_module(struct walk *walk, const struct folder *folder, const char *stem,
                         size_t size)
{
    set_entry(walk, folder, stem, size);
    text_put(&walk->path, ".spv");
    return !walk->path.failed && folder_has(folder, text_string(&walk->path) + folder->path_size) &&
           is_wanted(walk);
}

/* x.frag and x.frag.glsl give way to x.frag.spv, which is what the team ships. */
static bool is_compiled_beside(struct walk *walk, const struct folder *folder, const char *name)
{
    struct shader_name parsed = parse_shader_name(name);
    if (parsed.language == LANGUAGE_SPIRV)
        return false;
    bool found = takes_module(walk, folder, name, strlen(name)) ||
                 takes_module(walk, folder, name, parsed.stem);
    set_entry(walk, folder, name, strlen(name));
    return found;
}

/* Folders */

static bool is_same_file(struct file_id a, struct file_id b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* A link back up is a loop. Following only one link to any folder keeps webs of links cheap. */
static bool may_enter(struct walk *walk, struct file_id id, bool through_link)
{
    for (size_t i = 0; i < walk->depth; i++)
        if (is_same_file(walk->folders[i].id, id))
            return false;
    if (!through_link)
        return true;
    for (size_t i = 0; i < walk->linked_count; i++)
        if (is_same_file(walk->linked[i], id))
            return false;
    struct file_id *linked =
        array_grow(walk->linked, walk->linked_count, &walk->linked_capacity, sizeof *linked);
    if (!linked) {
        walk->failed = true;
        return false;
    }
    walk->linked = linked;
    linked[walk->linked_count++] = id;
    return true;
}

/* Returns 0, the errno or TOO_DEEP. */
static int enter(struct walk *walk, const struct stat *status, bool through_link)
{
    struct folder folder = {.id = {status->st_dev, status->st_ino}};
    if (!may_enter(walk, folder.id, through_link))
        return 0;
    if (walk->depth > MAX_FOLDER_DEPTH)
        return TOO_DEEP;
    struct folder *folders =
        array_grow(walk->folders, walk->depth, &walk->folder_capacity, sizeof *folders);
    if (!folders)
        return ENOMEM;
    walk->folders = folders;

    int error = folder_read(&folder, text_string(&walk->path), walk->options);
    if (error) {
        folder_free(&folder);
        return error;
    }
    if (walk->path.bytes[walk->path.size - 1] != '/')
        text_char(&walk->path, '/');
    folder.path_size = walk->path.size;
    folders[walk->depth++] = folder;
    return 0;
}

/* Each step returns whether walk->path is now an input, or something to complain of. */

static bool step_to_argument(struct walk *walk, struct input *input)
{
    const char *argument = walk->arguments[walk->next_argument++];
    struct stat status;
    walk->path.size = walk->root_size = walk->linked_count = 0;
    text_put(&walk->path, argument);
    if (is_stdin(argument))
        return true;
    if (stat(argument, &status) != 0) {
        input->error = errno;
        return true;
    }
    input->regular = S_ISREG(status.st_mode);
    if (!S_ISDIR(status.st_mode))
        return !matches(walk, &walk->options->excludes);
    input->error = enter(walk, &status, false);
    walk->root_size = walk->path.size;
    return input->error != 0;
}

static bool step_in_folder(struct walk *walk, struct input *input)
{
    struct folder *folder = &walk->folders[walk->depth - 1];
    if (folder->next == folder->count) {
        folder_free(folder);
        walk->depth--;
        return false;
    }
    const char *name = folder->sorted[folder->next++];
    enum entry_type type = entry_type_of(name);
    set_entry(walk, folder, name, strlen(name));

    if (type != ENTRY_FILE) {
        struct stat status;
        if (matches(walk, &walk->options->excludes))
            return false;
        input->error = stat(text_string(&walk->path), &status) == 0 ? 0 : errno;
        if (!input->error && S_ISDIR(status.st_mode))
            input->error = enter(walk, &status, type == ENTRY_UNSURE);
        else if (type == ENTRY_UNSURE && (input->error || S_ISREG(status.st_mode)))
            type = ENTRY_FILE; /* a dangling link matters only under a shader's name */
        if (type != ENTRY_FILE)
            return input->error != 0;
        if (!is_shader_name(name, walk->options))
            return false;
    }
    input->regular = true;
    return is_wanted(walk) && !is_compiled_beside(walk, folder, name);
}

void walk_begin(struct walk *walk, const struct options *options, const char *const *arguments,
                size_t count, bool named)
{
    *walk = (struct walk){options, arguments, count, .named = named};
    if (named)
        find_common_folder(walk);
}

bool walk_may_continue(const struct walk *walk)
{
    return !walk->failed && (walk->depth > 0 || walk->next_argument < walk->argument_count);
}

bool walk_next(struct walk *walk, struct input *input)
{
    while (walk_may_continue(walk)) {
        *input = (struct input){.ordinal = walk->found};
        bool found = walk->depth > 0 ? step_in_folder(walk, input) : step_to_argument(walk, input);
        if (found) {
            input->name = name_input(walk);
            input->path = text_string(&walk->path);
        }
        walk->failed |= walk->path.failed || walk->name.failed || walk->directory.failed;
        if (found && !walk->failed) {
            walk->found++;
            return true;
        }
    }
    return false;
}

void walk_end(struct walk *walk)
{
    while (walk->depth > 0)
        folder_free(&walk->folders[--walk->depth]);
    free(walk->folders);
    free(walk->linked);
    text_free(&walk->path);
    text_free(&walk->name);
    text_free(&walk->directory);
}
