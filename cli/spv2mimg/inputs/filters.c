#include "cli/spv2mimg/inputs/filters.h"

#include "cli/spv2mimg/inputs/shader_name.h"

static const char *without_dot(const char *path)
{
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

/*
 * A glob with a slash is matched to the path: whole, below the argument, or from the list's folder.
 * Others are matched to the name.
 */
static bool matches(const struct words *globs, struct found_path found)
{
    const char *path = found.path, *base = found.argument->base;
    const char *from_list = base && starts_with(path, base) ? path + strlen(base) : path;
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = without_dot(globs->items[i]);
        if (!strchr(globs->items[i], '/')
                ? os_matches(glob, file_name_of(path))
                : os_matches(glob, path + found.root_size) || os_matches(glob, without_dot(path)) ||
                      os_matches(glob, without_dot(from_list)))
            return true;
    }
    return false;
}

bool is_excluded(const struct project *project, struct found_path found)
{
    return matches(&project->excludes, found);
}

bool is_included(const struct project *project, struct found_path found)
{
    const struct words *includes = &project->options->includes;
    return includes->count == 0 || matches(includes, found);
}

bool is_asked_for(const struct project *project, struct found_path found)
{
    const struct words *includes = &project->options->includes;
    for (size_t i = 0; i < includes->count; i++) {
        const char *star = strrchr(includes->items[i], '*');
        if ((!star || star[1]) && matches(&(struct words){&includes->items[i], 1, 1}, found))
            return true;
    }
    return false;
}

enum skip_reason reason_to_skip(const struct project *project, const struct argument *argument,
                                const char *name)
{
    struct shader_name parsed = parse_shader_name(name);
    if (parsed.language == LANGUAGE_SLANG)
        return project->options->compiler.text ? NOT_SKIPPED : SKIPPED_NO_COMPILER;
    if (parsed.stage)
        return NOT_SKIPPED;
    /* Without a stage, x.glsl is most likely a file for others to include. */
    if (parsed.language == LANGUAGE_GLSL || parsed.language == LANGUAGE_HLSL)
        return project->common.stage || line_has(argument->line, OPTION_STAGE) ? NOT_SKIPPED
                                                                               : SKIPPED_NO_STAGE;
    const char *suffix = strrchr(name, '.');
    bool is_archive = suffix && strcmp(suffix, ".foz") == 0;
    return parsed.language == LANGUAGE_UNKNOWN && !is_archive ? SKIPPED_OTHER_NAME : NOT_SKIPPED;
}
