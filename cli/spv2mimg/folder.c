#define _DEFAULT_SOURCE /* for d_type, which saves a stat of each file */
#include "cli/spv2mimg/folder.h"

#include "report/array.h"

#include <dirent.h>
#include <errno.h>

bool is_shader_name(const char *name, const struct options *options)
{
    struct shader_name parsed = parse_shader_name(name);
    /* Without a stage, x.glsl is most likely a file for others to include. */
    if (parsed.language == LANGUAGE_GLSL || parsed.language == LANGUAGE_HLSL)
        return parsed.stage || options->stage;
    return parsed.stage || parsed.language != LANGUAGE_UNKNOWN;
}

static void add_entry(struct folder *folder, const struct dirent *entry,
                      const struct options *options)
{
    enum entry_type type;
    if (entry->d_name[0] == '.')
        return;
    if (entry->d_type == DT_REG && is_shader_name(entry->d_name, options))
        type = ENTRY_FILE;
    else if (entry->d_type == DT_DIR)
        type = ENTRY_FOLDER;
    else if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
        type = ENTRY_UNSURE;
    else
        return;
    text_char(&folder->names, (char)type);
    text_bytes(&folder->names, entry->d_name, strlen(entry->d_name) + 1);
    folder->count++;
}

static int order_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int sort_names(struct folder *folder)
{
    if (folder->count == 0)
        return 0;
    folder->sorted = folder->names.failed ? NULL : malloc(folder->count * sizeof *folder->sorted);
    if (!folder->sorted)
        return ENOMEM;
    const char *name = folder->names.bytes;
    for (size_t i = 0; i < folder->count; i++, name += strlen(name) + 1)
        folder->sorted[i] = ++name;
    array_sort(folder->sorted, folder->count, sizeof *folder->sorted, order_names);
    return 0;
}

int folder_read(struct folder *folder, const char *path, const struct options *options)
{
    DIR *stream = opendir(path);
    if (!stream)
        return errno;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            break;
        add_entry(folder, entry, options);
    }
    int error = errno;
    closedir(stream);
    return error ? error : sort_names(folder);
}

bool folder_has(const struct folder *folder, const char *name)
{
    const char *const *found =
        bsearch(&name, folder->sorted, folder->count, sizeof *folder->sorted, order_names);
    return found && entry_type_of(*found) != ENTRY_FOLDER;
}

void folder_free(struct folder *folder)
{
    text_free(&folder->names);
    free(folder->sorted);
}
