#include "cli/spv2mimg/inputs/roots.h"

#include "cli/spv2mimg/inputs/ancestors.h"
#include "cli/spv2mimg/message.h"
#include "report/path.h"

static void remove_shared_end(struct roots *roots)
{
    struct text rooted[SIDE_COUNT] = {{0}};
    for (enum side_name side = OLD_SIDE; side < SIDE_COUNT; side++) {
        set_rooted(&rooted[side], roots->given[side]);
        path_append(&roots->paths[side], roots->given[side]);
    }
    while (rooted[OLD_SIDE].size > 1 && !rooted[OLD_SIDE].failed &&
           strcmp(file_name_of(text_string(&rooted[OLD_SIDE])),
                  file_name_of(text_string(&rooted[NEW_SIDE]))) == 0) {
        for (enum side_name side = OLD_SIDE; side < SIDE_COUNT; side++) {
            path_append(&rooted[side], "..");
            path_append(&roots->paths[side], "..");
        }
    }
    for (enum side_name side = OLD_SIDE; side < SIDE_COUNT; side++) {
        struct text *path = &roots->paths[side];
        struct os_status status = {0};
        os_status(text_string(path)[0] ? text_string(path) : ".", &status);
        roots->ids[side] = status.id;
        path->failed |= !TEXTS_FREE(&rooted[side]);
    }
}

bool roots_find(struct roots *roots, const struct options *options)
{
    bool is_folder[SIDE_COUNT] = {0};
    for (size_t i = 0, side = OLD_SIDE; i < options->input_count; i++) {
        if (options->inputs[i].is_list)
            continue;
        struct os_status status = {0};
        const char *path = roots->given[side] = options->inputs[i].path;
        int error = is_standard_stream(path) ? 0 : os_status(path, &status);
        if (error)
            return complain(path, "%s", strerror(error));
        is_folder[side++] = status.kind == OS_FOLDER;
    }
    if (is_folder[OLD_SIDE] != is_folder[NEW_SIDE])
        return complain(PROGRAM, "--diff compares two shaders or two folders, not one of each");
    if (options->list_count > 0 && !is_folder[OLD_SIDE])
        return complain(PROGRAM, "with --inputs, --diff takes two folders");
    remove_shared_end(roots);
    return (!roots->paths[OLD_SIDE].failed && !roots->paths[NEW_SIDE].failed) ||
           complain(PROGRAM, NO_MEMORY);
}

/* One root may hold the other, so the innermost counts. */
bool roots_map(const struct roots *roots, const char *path, enum side_name side, struct text *out)
{
    struct ancestors a;
    struct os_status status;
    ancestors_begin(&a, path);
    bool more = os_status(path[0] ? path : ".", &status) == 0, found = false;
    a.id = more ? status.id : a.id;
    a.below = "";
    for (more = more || ancestors_next(&a); more && !found; more = found || ancestors_next(&a))
        found =
            os_same_file(a.id, roots->ids[OLD_SIDE]) || os_same_file(a.id, roots->ids[NEW_SIDE]);

    out->size = 0;
    if (found && !os_same_file(a.id, roots->ids[side])) {
        text_bytes(out, roots->paths[side].bytes, roots->paths[side].size);
        path_append(out, a.below);
    } else {
        text_put(out, path);
    }
    out->failed |= !ancestors_end(&a);
    return found;
}

void roots_free(struct roots *roots)
{
    TEXTS_FREE(&roots->paths[OLD_SIDE], &roots->paths[NEW_SIDE]);
}
