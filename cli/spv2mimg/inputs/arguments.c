#include "cli/spv2mimg/inputs/arguments.h"

#include "cli/os/file.h"
#include "cli/spv2mimg/inputs/list.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/read_file.h"
#include "report/array.h"

/* Takes over a block from malloc, which may be NULL. Returns it, or NULL without memory. */
static char *own(struct arguments *arguments, char *block)
{
    char **owned = array_grow(arguments->owned, arguments->owned_count, &arguments->owned_capacity,
                              sizeof *owned);
    if (!owned) {
        free(block);
        return NULL;
    }
    arguments->owned = owned;
    return owned[arguments->owned_count++] = block;
}

/* The first `size` bytes of one string, and then the other. NULL without memory. */
static char *concatenate(struct arguments *arguments, const char *start, size_t size,
                         const char *end)
{
    char *whole = malloc(size + strlen(end) + 1);
    if (whole) {
        memcpy(whole, start, size);
        memcpy(whole + size, end, strlen(end) + 1);
    }
    return own(arguments, whole);
}

static char *folder_of(struct arguments *arguments, const char *path)
{
    return concatenate(arguments, path, (size_t)(file_name_of(path) - path), "");
}

/* Takes over the argument's options. Its path is NULL if memory has run out. */
static bool add(struct arguments *arguments, struct argument argument)
{
    struct argument *items = argument.path ? array_grow(arguments->items, arguments->count,
                                                        &arguments->capacity, sizeof *items)
                                           : NULL;
    if (!items) {
        shader_options_free(&argument.own);
        return complain(PROGRAM, NO_MEMORY);
    }
    arguments->items = items;
    items[arguments->count++] = argument;
    return true;
}

/* Wildcards */

struct expansion {
    struct arguments *arguments;
    const char *folder, *glob;
    struct words paths;
    bool failed;
};

static void add_if_matching(void *context, const char *name, enum os_kind kind)
{
    (void)kind;
    struct expansion *e = context;
    if (name[0] == '.' || !os_matches(e->glob, name))
        return;
    const char *path = concatenate(e->arguments, e->folder, strlen(e->folder), name);
    e->failed |= !path || !words_add(&e->paths, path);
}

/* As in a shell, a glob that matches nothing stays as it is, and fails as a file would. */
static bool add_matches(struct arguments *arguments, const char *path)
{
    struct expansion e = {arguments, folder_of(arguments, path), .glob = file_name_of(path)};
    if (e.folder)
        os_list_folder(e.folder[0] ? e.folder : ".", add_if_matching, &e);
    words_sort(&e.paths);
    bool added = (e.folder && !e.failed) || complain(PROGRAM, NO_MEMORY);
    if (added && e.paths.count == 0)
        added = add(arguments, (struct argument){.path = path});
    for (size_t i = 0; added && i < e.paths.count; i++)
        added = add(arguments, (struct argument){.path = e.paths.items[i]});
    free(e.paths.items);
    return added;
}

bool arguments_add_path(struct arguments *arguments, const char *path)
{
    if (os_is_unexpanded(path))
        return add_matches(arguments, path);
    return add(arguments, (struct argument){.path = path});
}

/* Lists */

static bool exists(const char *path)
{
    struct os_status status;
    return os_status(path, &status) == 0;
}

/* A list in a repository starts from its own folder; one that `find` wrote, from the working one.
 */
static void locate(struct arguments *arguments, struct argument *line, const char *folder)
{
    line->base = folder;
    line->relative_to_base = !os_is_absolute(line->path);
    if (!line->relative_to_base)
        return;
    const char *beside = concatenate(arguments, folder, strlen(folder), line->path);
    if (beside && !exists(beside) && exists(line->path))
        line->base = "";
    else
        line->path = beside;
}

static bool add_lines(struct arguments *arguments, struct list_reader *reader, const char *folder)
{
    struct argument line;
    while (list_next(reader, &line.path, &line.own)) {
        /* Both point into the list's text, which is ours to change. */
        os_use_slashes((char *)line.path);
        for (size_t i = 0; i < line.own.include_folders.count; i++)
            os_use_slashes((char *)line.own.include_folders.items[i]);
        locate(arguments, &line, folder);
        if (!add(arguments, line))
            return false;
    }
    return true;
}

bool arguments_add_list(struct arguments *arguments, const char *list_path)
{
    struct text text = {0};
    struct list_reader reader = {.text = &text};
    bool added = read_path(list_path, false, &text, &reader.cause);
    const char *folder = NULL;
    if (!added)
        text_free(&text);
    else if (!own(arguments, text.bytes) || !(folder = folder_of(arguments, list_path)) ||
             !words_add(&arguments->lists, list_path))
        added = fail(&reader.cause, NO_MEMORY);
    else
        added = add_lines(arguments, &reader, folder);

    if (reader.cause.size > 0 || reader.cause.failed)
        added = complain_at(list_path, reader.line, cause_of(&reader.cause));
    text_free(&reader.cause);
    return added;
}

void arguments_free(struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        shader_options_free(&arguments->items[i].own);
    for (size_t i = 0; i < arguments->owned_count; i++)
        free(arguments->owned[i]);
    free(arguments->items);
    free(arguments->lists.items);
    free(arguments->owned);
}
