#include "cli/spv2mimg/inputs/walk.h"

#include "cli/spv2mimg/inputs/filters.h"
#include "cli/spv2mimg/inputs/folder.h"
#include "cli/spv2mimg/inputs/shader_name.h"
#include "report/array.h"

#include <errno.h>

/* Filters */

static struct found_path here(struct walk *walk)
{
    return (struct found_path){walk->file.argument, text_string(&walk->path), walk->root_size};
}

static bool skip(struct walk *walk, enum skip_reason reason)
{
    if (reason != NOT_SKIPPED)
        skipped_add(&walk->skipped, reason, file_name_of(text_string(&walk->path)));
    return reason != NOT_SKIPPED;
}

static bool skip_if_excluded(struct walk *walk)
{
    return is_excluded(walk->project, here(walk)) && skip(walk, SKIPPED_EXCLUDED);
}

/* What a glob matches is also left out with any folder on its way. */
static bool skip_if_below_excluded(struct walk *walk)
{
    const struct argument *argument = walk->file.argument;
    size_t size = walk->path.size, start = argument->base ? strlen(argument->base) : 0;
    bool skipped = false;
    for (size_t end = start + 1; argument->is_match && end <= size && !skipped; end++) {
        if (end < size && argument->path[end] != '/')
            continue;
        walk->path.size = 0;
        text_bytes(&walk->path, argument->path, end);
        skipped = skip_if_excluded(walk);
    }
    return skipped;
}

static enum skip_reason reason_to_filter(struct walk *walk)
{
    if (!is_included(walk->project, here(walk)))
        return SKIPPED_NOT_INCLUDED;
    return is_excluded(walk->project, here(walk)) ? SKIPPED_EXCLUDED : NOT_SKIPPED;
}

/* For a file in a folder. */
static bool skip_if_filtered(struct walk *walk, const char *name)
{
    enum skip_reason by_name = reason_to_skip(walk->project, walk->file.argument, name);
    enum skip_reason by_glob = reason_to_filter(walk);
    if (by_name && !by_glob && walk->coverage && looks_like_source(name))
        coverage_add(walk->coverage, LEFT_OUT, text_string(&walk->path), walk->file.argument);
    if (by_name == SKIPPED_OTHER_NAME && !by_glob && walk->project->options->includes.count) {
        walk->may_hold_nothing = !is_asked_for(walk->project, here(walk));
        return false;
    }
    return skip(walk, by_name ? by_name : by_glob);
}

/* Sources beside their modules */

static void set_entry(struct walk *walk, const struct folder *folder, const char *name, size_t size)
{
    walk->path.size = folder->path_size;
    text_bytes(&walk->path, name, size);
}

/* Whether the folder has a shader of that name, which the globs let pass. It becomes walk->path. */
static bool has_sibling(struct walk *walk, const struct folder *folder, const char *stem,
                        size_t size, const char *suffix)
{
    set_entry(walk, folder, stem, size);
    text_put(&walk->path, suffix);
    const char *name = walk->path.failed ? "" : text_string(&walk->path) + folder->path_size;
    struct os_status status;
    bool exists = folder->sorted.count ? folder_has(folder, name)
                                       : os_status(text_string(&walk->path), &status) == 0;
    return exists && !reason_to_filter(walk) &&
           !reason_to_skip(walk->project, walk->file.argument, name);
}

static enum standing standing_here(struct walk *walk)
{
    struct snapshot *history = walk->project->history;
    return history ? snapshot_standing(history, text_string(&walk->path)) : UNCHANGED;
}

/* A module that git does not hold has no old side. */
static bool lacks_history(struct walk *walk)
{
    return standing_here(walk) >= NEW_FILE;
}

/* Returns whether the source is to be taken in the module's place; else it is walk->source. */
static bool find_source(struct walk *walk, const struct folder *folder, const char *name,
                        size_t stem)
{
    static const char *const suffixes[] = {"", ".glsl", ".hlsl", ".slang", ".spvasm"};
    bool gives_way = lacks_history(walk);
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        if (has_sibling(walk, folder, name, stem, suffixes[i]) &&
            parse_shader_name(text_string(&walk->path)).language != LANGUAGE_SPIRV) {
            text_put(&walk->source, text_string(&walk->path));
            return gives_way;
        }
    }
    return false;
}

/* x.frag and x.frag.glsl count once with x.frag.spv: as the module, which the team ships. */
static bool counts_as_sibling(struct walk *walk, const struct folder *folder, const char *name)
{
    struct shader_name parsed = parse_shader_name(name);
    bool counts = parsed.language == LANGUAGE_SPIRV
                      ? folder->has_sources && find_source(walk, folder, name, parsed.stem)
                      : (has_sibling(walk, folder, name, strlen(name), ".spv") ||
                         has_sibling(walk, folder, name, parsed.stem, ".spv")) &&
                            !lacks_history(walk);
    set_entry(walk, folder, name, strlen(name));
    return counts;
}

/* A glob for modules does not choose them over their sources, as a name does. */
static void find_source_of_match(struct walk *walk, const char *path)
{
    const char *name = file_name_of(path);
    struct shader_name parsed = parse_shader_name(name);
    struct folder unread = {.path_size = (size_t)(name - path)};
    if (parsed.language == LANGUAGE_SPIRV)
        find_source(walk, &unread, name, parsed.stem);
    set_entry(walk, &unread, name, strlen(name));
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
    walk->failed |= !ARRAY_PUSH(walk->linked, walk->linked_count, walk->linked_capacity, id);
    return !walk->failed;
}

/* Returns 0, the errno or TOO_DEEP. */
static int enter(struct walk *walk, struct os_file_id id, bool through_link)
{
    struct folder folder = {.id = id};
    if (!may_enter(walk, id, through_link))
        return 0;
    if (walk->depth > MAX_FOLDER_DEPTH)
        return TOO_DEEP;
    if (walk->path.failed || !ARRAY_RESERVE(walk->folders, walk->depth, walk->folder_capacity))
        return ENOMEM;

    int error = folder_read(&folder, walk);
    if (error) {
        folder_free(&folder);
        return error;
    }
    if (walk->path.bytes[walk->path.size - 1] != '/')
        text_char(&walk->path, '/');
    folder.path_size = walk->path.size;
    walk->folders[walk->depth++] = folder;
    return 0;
}

/* Each step returns whether walk->path is now a file to take, or something to complain of. */

static int find(struct walk *walk, struct os_status *status)
{
    return snapshot_find(past_of(walk->project), text_string(&walk->path), &walk->real_path,
                         status);
}

static bool step_to_argument(struct walk *walk)
{
    const struct project *project = walk->project;
    const struct argument *argument = &project->arguments[walk->next_argument++];
    struct input *file = &walk->file;
    struct os_status status;
    *file = (struct input){.argument = argument};
    walk->path.size = walk->real_path.size = walk->root_size = walk->linked_count = 0;
    text_put(&walk->path, argument->path);
    if (project->named_from)
        naming_enter(&walk->naming, argument);
    if (is_standard_stream(argument->path))
        return true;
    if (skip_if_below_excluded(walk))
        return false;
    file->standing = standing_here(walk);
    file->error = find(walk, &status);
    if (file->error) /* what the old side lacks was added */
        return project->side == NEW_SIDE || file->error != ENOENT;
    file->regular = status.kind == OS_REGULAR;
    if (file->regular && argument->is_match && argument->is_listed)
        find_source_of_match(walk, argument->path);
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
    struct os_status status;
    if (folder->next == folder->sorted.count) {
        folder_free(folder);
        walk->depth--;
        return false;
    }
    const char *name = folder->sorted.items[folder->next++];
    enum os_kind kind = entry_kind(name);
    set_entry(walk, folder, name, strlen(name));
    file->error = 0;

    if (kind != OS_REGULAR) {
        if (skip_if_excluded(walk))
            return false;
        file->error = find(walk, &status);
        if (!file->error && status.kind == OS_FOLDER)
            file->error = enter(walk, status.id, kind == OS_UNSURE);
        else if (kind == OS_UNSURE && (file->error || status.kind == OS_REGULAR))
            kind = OS_REGULAR; /* a dangling link matters only under a shader's name */
        if (kind != OS_REGULAR)
            return file->error != 0;
    }
    file->regular = true;
    if (skip_if_filtered(walk, name) || counts_as_sibling(walk, folder, name))
        return false;
    file->standing = standing_here(walk);
    walk->real_path.size = 0;
    if (past_of(walk->project) && file->standing != UNCHANGED)
        file->error = find(walk, &status);
    return true;
}

/* Inputs. A file gives one for each permutation, and a container one for each member in each. */

static void name_input(struct walk *walk, struct input *input, struct member *member)
{
    const struct project *project = walk->project;
    const struct argument *argument = walk->file.argument;
    struct text *permutation = &walk->permutation;
    *input = walk->file;
    input->member = member;
    input->ordinal = walk->found;
    input->path = text_string(&walk->path);
    input->real_path =
        past_of(project) && walk->real_path.size ? text_string(&walk->real_path) : input->path;
    input->source = text_string(&walk->source);
    permutation->size = 0;
    name_permutation(permutation, argument->line, &project->common, input->index, &walk->scratch);
    if (member && member->name.size)
        text_format(permutation, "%s%s", permutation->size ? " " : "", text_string(&member->name));
    input->permutation = text_string(permutation);
    input->name = "";
    if (project->named_from && !walk->path.failed)
        input->name =
            naming_name(&walk->naming, input->path + strlen(argument->path), input->permutation);
}

static bool take_file(struct walk *walk, struct input *input)
{
    const struct argument *argument = walk->file.argument;
    walk->file.index = argument->permutations - walk->permutations_left--;
    name_input(walk, input, NULL);
    enum claim claim = overrides_judge(&walk->overrides, argument, input->path, input->permutation);
    if (claim == DISPUTED && walk->project->named_from && !input->error)
        input->error = LISTED_TWICE;
    if (claim == OVERRIDDEN)
        return false;

    struct shader_name name = parse_shader_name(input->path);
    walk->in_container = input->regular && !input->error && !name.language && !name.stage;
    if (walk->in_container)
        container_open(&walk->container, input->real_path);
    return !walk->in_container;
}

/* -e picks among the entry points of an archive's pipelines. */
static bool has_wanted_entry(struct walk *walk, struct member *member)
{
    const struct input *file = &walk->file;
    walk->failed |= !project_choose(walk->project, file->argument, file->index, &walk->scratch);
    const char *wanted = only_entry(&walk->scratch);
    return !wanted || !member->entry.size || strcmp(wanted, text_string(&member->entry)) == 0;
}

static bool take_member(struct walk *walk, struct input *input)
{
    struct container *container = &walk->container;
    struct member *member = container_next(container);
    walk->failed |= container->found.failed;
    name_input(walk, input, member);
    if (member) {
        if (has_wanted_entry(walk, member))
            return true;
        member_free(member);
        input->member = NULL;
        return false;
    }
    /* A file with no module may be a source, and else the loader can tell what it is. */
    if (container->file.size > SPV2MIMG_MAX_MODULE_SIZE)
        input->error = HOLDS_NO_MODULE;
    walk->in_container = false;
    container_close(container);
    return container->is_empty && !(walk->may_hold_nothing && skip(walk, SKIPPED_OTHER_NAME));
}

bool is_module(const struct input *input)
{
    return input->member || parse_shader_name(input->path).language == LANGUAGE_SPIRV;
}

void walk_begin(struct walk *walk, const struct project *project, struct coverage *coverage)
{
    *walk = (struct walk){project, coverage, .naming.project = project};
    overrides_collect(&walk->overrides, project);
}

bool walk_may_continue(const struct walk *walk)
{
    return !walk->failed && (walk->in_container || walk->permutations_left > 0 || walk->depth > 0 ||
                             walk->next_argument < walk->project->count);
}

bool walk_next(struct walk *walk, struct input *input)
{
    bool taken = false;
    while (!taken && walk_may_continue(walk)) {
        if (walk->in_container) {
            taken = take_member(walk, input);
        } else if (walk->permutations_left > 0) {
            taken = take_file(walk, input);
        } else {
            walk->may_hold_nothing = false;
            walk->source.size = 0;
            if (walk->depth > 0 ? step_in_folder(walk) : step_to_argument(walk))
                walk->permutations_left = walk->file.argument->permutations;
        }
        walk->failed |= walk->path.failed || walk->real_path.failed || walk->source.failed ||
                        walk->permutation.failed || walk->naming.name.failed ||
                        walk->overrides.failed;
    }
    if (taken && walk->failed)
        member_free(input->member);
    taken &= !walk->failed;
    walk->found += taken && !is_note(input);
    return taken;
}

void walk_end(struct walk *walk)
{
    if (walk->in_container)
        container_close(&walk->container);
    while (walk->depth > 0)
        folder_free(&walk->folders[--walk->depth]);
    free(walk->folders);
    free(walk->linked);
    TEXTS_FREE(&walk->path, &walk->real_path, &walk->source, &walk->permutation);
    shader_options_free(&walk->scratch);
    overrides_free(&walk->overrides);
    naming_end(&walk->naming);
}
