#include "cli/spv2mimg/inputs/walk.h"

#include "cli/spv2mimg/inputs/folder.h"
#include "report/array.h"

#include <errno.h>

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
        if (!strchr(globs->items[i], '/')
                ? os_matches(glob, file_name_of(path))
                : os_matches(glob, path + walk->root_size) || os_matches(glob, without_dot(path)))
            return true;
    }
    return false;
}

static bool is_included(struct walk *walk)
{
    return walk->options->includes.count == 0 || matches(walk, &walk->options->includes);
}

static bool skip(struct walk *walk, enum skip_reason reason)
{
    skipped_add(&walk->skipped, reason, file_name_of(text_string(&walk->path)));
    return true;
}

static bool skip_if_excluded(struct walk *walk)
{
    return matches(walk, &walk->options->excludes) && skip(walk, SKIPPED_EXCLUDED);
}

static bool skip_if_filtered(struct walk *walk)
{
    return is_included(walk) ? skip_if_excluded(walk) : skip(walk, SKIPPED_NOT_INCLUDED);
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
           is_included(walk) && !matches(walk, &walk->options->excludes);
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

/* A link back up is a loop. Following only one link to any folder keeps webs of links cheap. */
static bool may_enter(struct walk *walk, struct os_file_id id, bool through_link)
{
    for (size_t i = 0; i < walk->depth; i++)
        if (os_same_file(walk->folders[i].id, id))
            return false;
    if (!through_link)
        return true;
    for (size_t i = 0; i < walk->linked_count; i++)
        if (os_same_file(walk->linked[i], id))
            return false;
    struct os_file_id *linked =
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
static int enter(struct walk *walk, struct os_file_id id, bool through_link)
{
    struct folder folder = {.id = id};
    if (!may_enter(walk, id, through_link))
        return 0;
    if (walk->depth > MAX_FOLDER_DEPTH)
        return TOO_DEEP;
    struct folder *folders =
        array_grow(walk->folders, walk->depth, &walk->folder_capacity, sizeof *folders);
    if (!folders)
        return ENOMEM;
    walk->folders = folders;

    int error = folder_read(&folder, walk);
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

/* Each step returns whether walk->path is now a file to take, or something to complain of. */

static bool step_to_argument(struct walk *walk)
{
    const struct argument *argument = &walk->arguments[walk->next_argument++];
    struct input *file = &walk->file;
    struct os_status status;
    *file = (struct input){.argument = argument};
    walk->path.size = walk->root_size = walk->linked_count = 0;
    text_put(&walk->path, argument->path);
    if (walk->named)
        naming_enter(&walk->naming, argument);
    if (is_standard_stream(argument->path))
        return true;
    file->error = os_status(argument->path, &status);
    if (file->error)
        return true;
    file->regular = status.kind == OS_REGULAR;
    if (status.kind != OS_FOLDER)
        return !skip_if_excluded(walk);
    file->error = enter(walk, status.id, false);
    walk->root_size = walk->path.size;
    return file->error != 0;
}

static bool step_in_folder(struct walk *walk)
{
    struct folder *folder = &walk->folders[walk->depth - 1];
    struct input *file = &walk->file;
    if (folder->next == folder->count) {
        folder_free(folder);
        walk->depth--;
        return false;
    }
    const char *name = folder->sorted[folder->next++];
    enum os_kind kind = entry_kind(name);
    set_entry(walk, folder, name, strlen(name));
    file->error = 0;

    if (kind != OS_REGULAR) {
        struct os_status status;
        if (skip_if_excluded(walk))
            return false;
        file->error = os_status(text_string(&walk->path), &status);
        if (!file->error && status.kind == OS_FOLDER)
            file->error = enter(walk, status.id, kind == OS_UNSURE);
        else if (kind == OS_UNSURE && (file->error || status.kind == OS_REGULAR))
            kind = OS_REGULAR; /* a dangling link matters only under a shader's name */
        if (kind != OS_REGULAR)
            return file->error != 0;
        if (!is_shader_name(walk, name))
            return false;
    }
    file->regular = true;
    return !skip_if_filtered(walk) && !is_compiled_beside(walk, folder, name);
}

/* Inputs. A file gives one for each entry point that is asked for. */

static const struct words *entries_of(const struct walk *walk)
{
    const struct words *own = &walk->file.argument->own.entries;
    return own->count > 0 ? own : &walk->options->shader.entries;
}

static void take_input(struct walk *walk, struct input *input)
{
    const struct argument *argument = walk->file.argument;
    const struct words *entries = entries_of(walk);
    *input = walk->file;
    input->ordinal = walk->found;
    input->path = text_string(&walk->path);
    input->entry = entries->count ? entries->items[entries->count - walk->entries_left] : NULL;
    walk->entries_left--;

    bool shows_entry = entries->count > 1 || entries == &argument->own.entries;
    walk->permutation.size = 0;
    shader_options_write(&walk->permutation, &argument->own, shows_entry ? input->entry : NULL);
    input->permutation = text_string(&walk->permutation);
    input->name = "";
    if (walk->named && !walk->path.failed)
        input->name =
            naming_name(&walk->naming, input->path + strlen(argument->path), input->permutation);
}

void walk_begin(struct walk *walk, const struct options *options, const struct argument *arguments,
                size_t count, bool named)
{
    *walk = (struct walk){options, arguments, count, .named = named};
    if (named)
        naming_begin(&walk->naming, arguments, count);
}

bool walk_may_continue(const struct walk *walk)
{
    return !walk->failed && (walk->entries_left > 0 || walk->depth > 0 ||
                             walk->next_argument < walk->argument_count);
}

bool walk_next(struct walk *walk, struct input *input)
{
    bool taken = false;
    while (!taken && walk_may_continue(walk)) {
        taken = walk->entries_left > 0;
        if (taken)
            take_input(walk, input);
        else if (walk->depth > 0 ? step_in_folder(walk) : step_to_argument(walk))
            walk->entries_left = entries_of(walk)->count > 0 ? entries_of(walk)->count : 1;
        walk->failed |= walk->path.failed || walk->permutation.failed || walk->naming.failed;
    }
    walk->found += taken && !walk->failed;
    return taken && !walk->failed;
}

void walk_end(struct walk *walk)
{
    while (walk->depth > 0)
        folder_free(&walk->folders[--walk->depth]);
    free(walk->folders);
    free(walk->linked);
    text_free(&walk->path);
    text_free(&walk->permutation);
    naming_end(&walk->naming);
}
