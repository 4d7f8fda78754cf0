#include "cli/spv2mimg/inputs/folder.h"

#include "cli/spv2mimg/inputs/shader_name.h"
#include "report/array.h"

#include <errno.h>

struct reading {
    struct folder *folder;
    struct walk *walk;
};

static void add_entry(void *context, const char *name, enum os_kind kind)
{
    struct reading *reading = context;
    struct folder *folder = reading->folder;
    if (name[0] == '.') {
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            skipped_add(&reading->walk->skipped, SKIPPED_HIDDEN, name);
    } else if (kind != OS_SPECIAL) {
        text_char(&folder->names, (char)kind);
        text_bytes(&folder->names, name, strlen(name) + 1);
        folder->count++;
        folder->has_sources |= parse_shader_name(name).language != LANGUAGE_SPIRV;
    }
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
    array_sort(folder->sorted, folder->count, sizeof *folder->sorted, order_words);
    return 0;
}

int folder_read(struct folder *folder, struct walk *walk)
{
    int error = snapshot_list(past_of(walk->project), text_string(&walk->path), add_entry,
                              &(struct reading){folder, walk});
    return error ? error : sort_names(folder);
}

bool folder_has(const struct folder *folder, const char *name)
{
    const char *const *found =
        bsearch(&name, folder->sorted, folder->count, sizeof *folder->sorted, order_words);
    return found && entry_kind(*found) != OS_FOLDER;
}

void folder_free(struct folder *folder)
{
    text_free(&folder->names);
    free(folder->sorted);
}
