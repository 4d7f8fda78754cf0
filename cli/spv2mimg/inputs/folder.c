#include "cli/spv2mimg/inputs/folder.h"

#include "report/array.h"

#include <errno.h>

static enum skip_reason reason_to_skip(const struct walk *walk, const char *name)
{
    struct shader_name parsed = parse_shader_name(name);
    if (parsed.language == LANGUAGE_SLANG)
        return walk->options->compiler.text ? NOT_SKIPPED : SKIPPED_NO_COMPILER;
    if (parsed.stage)
        return NOT_SKIPPED;
    /* Without a stage, x.glsl is most likely a file for others to include. */
    if (parsed.language == LANGUAGE_GLSL || parsed.language == LANGUAGE_HLSL)
        return given_stage(walk->options, walk->file.argument) ? NOT_SKIPPED : SKIPPED_NO_STAGE;
    return parsed.language == LANGUAGE_UNKNOWN ? SKIPPED_OTHER_NAME : NOT_SKIPPED;
}

bool is_shader_name(struct walk *walk, const char *name)
{
    enum skip_reason reason = reason_to_skip(walk, name);
    if (reason != NOT_SKIPPED)
        skipped_add(&walk->skipped, reason, name);
    return reason == NOT_SKIPPED;
}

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
    } else if (kind == OS_REGULAR ? is_shader_name(reading->walk, name) : kind != OS_SPECIAL) {
        text_char(&folder->names, (char)kind);
        text_bytes(&folder->names, name, strlen(name) + 1);
        folder->count++;
    }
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

int folder_read(struct folder *folder, struct walk *walk)
{
    int error =
        os_list_folder(text_string(&walk->path), add_entry, &(struct reading){folder, walk});
    return error ? error : sort_names(folder);
}

bool folder_has(const struct folder *folder, const char *name)
{
    const char *const *found =
        bsearch(&name, folder->sorted, folder->count, sizeof *folder->sorted, order_names);
    return found && entry_kind(*found) != OS_FOLDER;
}

void folder_free(struct folder *folder)
{
    text_free(&folder->names);
    free(folder->sorted);
}
