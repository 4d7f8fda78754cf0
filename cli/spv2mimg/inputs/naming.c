#include "cli/spv2mimg/inputs/naming.h"

#include "cli/os/file.h"
#include "report/path.h"

#include <stdlib.h>

/* File systems take 255 bytes, and the output adds its suffixes. */
enum { MAX_FILE_NAME = 232, ABRIDGED_FILE_NAME = 200 };

/* Links are not followed. */
static void set_rooted(struct naming *naming, struct text *out, const char *path)
{
    char *rooted = os_rooted_path(path[0] ? path : ".");
    if (rooted)
        path_append(out, rooted);
    naming->failed |= !rooted || out->failed;
    free(rooted);
}

static bool is_within(const char *path, const char *folder)
{
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (size == 1 || !path[size] || path[size] == '/');
}

static void widen_common(struct naming *naming, const char *path, bool is_folder)
{
    struct text *common = &naming->common, *folder = &naming->argument;
    set_rooted(naming, folder, path);
    if (!is_folder)
        path_append(folder, "..");
    if (common->size == 0)
        text_put(common, text_string(folder));
    naming->failed |= folder->failed || common->failed;
    while (!naming->failed && !is_within(text_string(folder), text_string(common)))
        path_append(common, "..");
}

void naming_begin(struct naming *naming, const struct argument *arguments, size_t count)
{
    for (const struct argument *argument = arguments; argument < arguments + count; argument++) {
        if (!is_standard_stream(argument->path))
            widen_common(naming, argument->path, os_is_folder(argument->path));
        /* So a new line in a list does not rename the others. */
        if (argument->relative_to_base)
            widen_common(naming, argument->base, true);
    }
}

void naming_enter(struct naming *naming, const struct argument *argument)
{
    naming->argument.size = 0;
    if (!is_standard_stream(argument->path))
        set_rooted(naming, &naming->argument, argument->path);
}

/* What some system's file names cannot hold is escaped as in a URL. */
static void write_permutation(struct text *out, const char *permutation)
{
    text_char(out, '[');
    for (const char *c = permutation; *c; c++) {
        if ((unsigned char)*c < ' ' || strchr("/\\:*?\"<>|%", *c))
            text_format(out, "%%%02X", (unsigned)*c);
        else
            text_char(out, *c);
    }
    text_char(out, ']');
}

const char *naming_name(struct naming *naming, const char *below, const char *permutation)
{
    struct text *name = &naming->name;
    name->size = 0;
    if (naming->argument.size == 0) {
        text_put(name, "stdin");
    } else if (naming->argument.size > naming->common.size) {
        const char *inside = text_string(&naming->argument) + naming->common.size;
        text_put(name, inside + (*inside == '/'));
    }
    path_append(name, below + strspn(below, "/"));
    if (name->size == 0)
        text_char(name, '.');
    if (permutation[0])
        write_permutation(name, permutation);
    naming->failed |= name->failed;
    return text_string(name);
}

void naming_end(struct naming *naming)
{
    text_free(&naming->common);
    text_free(&naming->argument);
    text_free(&naming->name);
}

void write_as_file_name(struct text *out, const char *name)
{
    const char *last = file_name_of(name);
    if (strlen(last) <= MAX_FILE_NAME) {
        text_put(out, name);
        return;
    }
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (const char *c = last; *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    char start[ABRIDGED_FILE_NAME];
    text_bytes(out, name, (size_t)(last - name));
    text_put(out, text_abridge(last, start, sizeof start));
    text_hex(out, (uint32_t)(hash >> 32), 8);
    text_hex(out, (uint32_t)hash, 8);
}
