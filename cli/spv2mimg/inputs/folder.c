#include "cli/spv2mimg/inputs/folder.h"

#include "cli/spv2mimg/inputs/shader_name.h"

#include <errno.h>
#include <stdlib.h>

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
        folder->has_sources |= parse_shader_name(name).language != LANGUAGE_SPIRV;
    }
}

int folder_read(struct folder *folder, struct walk *walk)
{
    int error = snapshot_list(past_of(walk->project), text_string(&walk->path), add_entry,
                              &(struct reading){folder, walk});
    struct text *names = &folder->names;
    for (size_t at = 1; at < names->size && !names->failed; at += strlen(names->bytes + at) + 2)
        names->failed = !words_add(&folder->sorted, names->bytes + at);
    words_sort(&folder->sorted);
    return names->failed ? ENOMEM : error;
}

bool folder_has(const struct folder *folder, const char *name)
{
    const char *found = words_search(&folder->sorted, name);
    return found && entry_kind(found) != OS_FOLDER;
}

void folder_free(struct folder *folder)
{
    text_free(&folder->names);
    free(folder->sorted.items);
}
