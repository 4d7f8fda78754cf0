#include "cli/spv2mimg/inputs/naming.h"

#include "cli/spv2mimg/inputs/ancestors.h"
#include "report/path.h"

/* File systems take 255 bytes, and the output adds its suffixes. */
enum { MAX_FILE_NAME = 232, ABRIDGED_FILE_NAME = 200 };

/* Links are not followed. */
static void set_place(struct text *out, const struct project *project, const char *path)
{
    struct text moved = {0};
    const struct roots *roots = project->side == OLD_SIDE ? project->roots : NULL;
    if (roots && path == roots->given[OLD_SIDE])
        path = roots->given[NEW_SIDE];
    else if (roots && roots_map(roots, path, NEW_SIDE, &moved))
        path = text_string(&moved);
    out->size = 0;
    if (!is_standard_stream(path))
        set_rooted(out, path);
    out->failed |= !TEXTS_FREE(&moved);
}

static bool is_within(const char *path, const char *folder)
{
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (size == 1 || !path[size] || path[size] == '/');
}

static void widen(struct text *common, const struct project *project, const char *path,
                  bool is_folder)
{
    struct text folder = {0};
    set_place(&folder, project, path);
    if (!is_folder && folder.size > 0)
        path_append(&folder, "..");
    if (common->size == 0)
        text_put(common, text_string(&folder));
    common->failed |= folder.failed;
    while (!common->failed && folder.size > 0 &&
           !is_within(text_string(&folder), text_string(common)))
        path_append(common, "..");
    text_free(&folder);
}

void naming_widen(struct text *folder, const struct project *project)
{
    for (size_t i = 0; i < project->count; i++) {
        const struct argument *argument = &project->arguments[i];
        struct os_status status = {0};
        if (project_has(project, argument->path, &status) || project->side == NEW_SIDE)
            widen(folder, project, argument->path, status.kind == OS_FOLDER);
        /* So a new line in a list does not rename the others. */
        if (argument->base && (i == 0 || argument->base != argument[-1].base))
            widen(folder, project, argument->base, true);
    }
}

void naming_enter(struct naming *naming, const struct argument *argument)
{
    set_place(&naming->argument, naming->project, argument->path);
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
    size_t common_size = strlen(naming->project->named_from);
    name->size = 0;
    if (naming->argument.size == 0) {
        text_put(name, "stdin");
    } else if (naming->argument.size > common_size && !naming->argument.failed) {
        const char *inside = text_string(&naming->argument) + common_size;
        text_put(name, inside + (*inside == '/'));
    }
    path_append(name, below + strspn(below, "/"));
    if (name->size == 0)
        text_char(name, '.');
    if (permutation[0])
        write_permutation(name, permutation);
    name->failed |= naming->argument.failed;
    return text_string(name);
}

void naming_end(struct naming *naming)
{
    TEXTS_FREE(&naming->argument, &naming->name);
}

void write_as_file_name(struct text *out, const char *name)
{
    const char *last = file_name_of(name);
    if (strlen(last) <= MAX_FILE_NAME) {
        text_put(out, name);
        return;
    }
    uint64_t hash = hash_string(HASH_START, last);
    char start[ABRIDGED_FILE_NAME];
    text_bytes(out, name, (size_t)(last - name));
    text_put(out, text_abridge(last, start, sizeof start));
    text_hex(out, (uint32_t)(hash >> 32), 8);
    text_hex(out, (uint32_t)hash, 8);
}
