#include "cli/spv2mimg/inputs/project.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/inputs/glob.h"
#include "cli/spv2mimg/inputs/list.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

enum { MOST_BASES = 4 };

struct builder {
    struct project *project;
    struct options *takes_targets;  /* or NULL */
    const struct project *new_side; /* on the old side */
    const char *bases[MOST_BASES];  /* what a relative path in the list may start from */
    size_t base_count;
    struct text path, *cause;
};

bool project_has(const struct project *project, const char *path, struct os_status *status)
{
    path = path[0] ? path : ".";
    if (!past_of(project))
        return os_status(path, status) == 0;
    struct text real_path = {0};
    int error = snapshot_find(past_of(project), path, &real_path, status);
    text_free(&real_path);
    return !error;
}

static bool exists(const struct project *project, const char *path)
{
    return project_has(project, path, &(struct os_status){0});
}

/* Sides */

/* The two joined, and moved to that side: to its tree, or to where git saw it come from. NULL
 * without memory. */
static char *place(struct builder *b, enum side_name side, const char *base, const char *path)
{
    struct project *p = b->project;
    char *whole = blocks_join(&p->blocks, base, os_is_absolute(path) ? 0 : strlen(base), path);
    if (whole && past_of(p) && snapshot_old_path(p->history, whole, &b->path))
        return blocks_copy(&p->blocks, &b->path);
    if (!whole || !p->roots)
        return whole;
    roots_map(p->roots, whole, side, &b->path);
    return blocks_copy(&p->blocks, &b->path);
}

static const char *as_prefix(struct builder *b, const char *folder)
{
    size_t size = folder ? strlen(folder) : 0;
    if (size == 0 || folder[size - 1] == '/')
        return folder;
    return blocks_join(&b->project->blocks, folder, size, "/");
}

/* A folder that only the other side has, such as one of generated headers, serves both. */
static const char *place_folder(struct builder *b, const char *base, const char *folder)
{
    struct project *p = b->project;
    const char *own = place(b, p->side, base, folder);
    if (!own || exists(p, own) || !p->roots)
        return own;
    const char *other = place(b, p->side == OLD_SIDE ? NEW_SIDE : OLD_SIDE, base, folder);
    if (!other || !exists(p, other) || words_have(&p->borrowed, other))
        return other ? own : NULL;
    text_format(&p->notes, "there is no %s, so %s serves both sides\n", own, other);
    return words_add(&p->borrowed, other) ? own : NULL;
}

/* Arguments */

static bool add(struct builder *b, struct argument argument)
{
    struct project *p = b->project;
    argument.permutations = count_permutations(argument.line, &p->common);
    p->permutations += argument.permutations;
    if (argument.is_listed && p->permutations > MAX_PERMUTATIONS)
        return fail(b->cause, "the list expands past the limit of %d shaders", MAX_PERMUTATIONS);
    return (argument.path && ARRAY_PUSH(p->arguments, p->count, p->capacity, argument)) ||
           fail(b->cause, NO_MEMORY);
}

/* The argument's path is the folder that the glob starts from. */
static bool add_matches(struct builder *b, struct argument argument, const char *glob)
{
    struct project *p = b->project;
    struct words paths = {0};
    const char *folder = as_prefix(b, argument.path);
    bool added = (folder && glob_expand(past_of(p), folder, glob, &paths, &p->blocks)) ||
                 fail(b->cause, NO_MEMORY);
    argument.is_match = true;
    for (size_t i = 0; added && i < paths.count; i++) {
        argument.path = paths.items[i];
        added = add(b, argument);
    }
    free(paths.items);
    return added;
}

/* As in a shell, a glob that matches nothing stays as it is, and fails as a file would. */
static bool add_given(struct builder *b, const char *path)
{
    size_t count = b->project->count;
    if (past_of(b->project) && !(path = place(b, OLD_SIDE, "", path)))
        return fail(b->cause, NO_MEMORY);
    if (os_is_unexpanded(path)) {
        const char *glob = file_name_of(path);
        const char *folder = blocks_join(&b->project->blocks, path, (size_t)(glob - path), "");
        if (!add_matches(b, (struct argument){.path = folder}, glob))
            return false;
    }
    return b->project->count > count || add(b, (struct argument){.path = path});
}

/* Lists */

/* The first base from which the path, or something that matches its glob, exists. */
static bool add_line_shader(struct builder *b, const struct list_line *line)
{
    struct project *p = b->project;
    struct argument argument = {.line = line->options, .is_listed = true};
    size_t count = p->count;
    for (size_t i = 0; i <= b->base_count && p->count == count; i++) {
        bool is_missing = i == b->base_count;
        const char *base = b->bases[is_missing ? 0 : i];
        argument.base = os_is_absolute(line->path) ? NULL : base;
        argument.path = place(b, p->side, base, line->path);
        if (is_missing && line->glob && argument.path)
            argument.path = place(b, p->side, as_prefix(b, argument.path), line->glob);
        if (line->glob && !is_missing) {
            if (!add_matches(b, argument, line->glob))
                return false;
        } else if ((is_missing || !argument.path || exists(p, argument.path)) &&
                   !add(b, argument)) {
            return false;
        }
    }
    if (p->roots && p->side == NEW_SIDE && !roots_map(p->roots, argument.path, p->side, &b->path))
        text_format(&p->notes, "%s is in neither tree, so it serves both sides\n", argument.path);
    return true;
}

static bool place_line_folder(struct builder *b, struct list_option *option)
{
    const char *folder = option->text[0] ? os_use_slashes((char *)option->text) : ".";
    size_t at = 0;
    for (const char *path; at < b->base_count; at++)
        if (!(path = place(b, b->project->side, b->bases[at], folder)) || exists(b->project, path))
            break;
    option->folder = place_folder(b, b->bases[at < b->base_count ? at : 0], folder);
    return option->folder || fail(b->cause, NO_MEMORY);
}

static bool add_line(struct builder *b, const struct list_reader *reader, struct list_line *line)
{
    for (size_t i = 0; b->takes_targets && i < reader->targets.count; i++)
        if (!options_add_targets(b->takes_targets, reader->targets.items[i], b->cause))
            return false;
    /* These strings are in the list's text, which is ours to change. */
    for (size_t i = 0; i < reader->excludes.count; i++)
        if (!words_add(&b->project->excludes,
                       without_last_slash(os_use_slashes((char *)reader->excludes.items[i]))))
            return fail(b->cause, NO_MEMORY);
    for (struct list_option *option = line->options; option != line->shared;
         option = option->earlier)
        if (option->option == OPTION_INCLUDE_FOLDER && !place_line_folder(b, option))
            return false;
    if (!line->path)
        return true;
    os_use_slashes(line->path);
    if (line->glob)
        os_use_slashes(line->glob);
    return add_line_shader(b, line);
}

/*
 * A list in a repository starts from its own folder, and one that `find` wrote from the working
 * one. One that lies outside both trees of --diff describes each of them.
 */
static bool choose_bases(struct builder *b, const char *list_path)
{
    struct project *p = b->project;
    const char *folder =
        blocks_join(&p->blocks, list_path, (size_t)(file_name_of(list_path) - list_path), "");
    b->base_count = 0;
    if (folder && p->roots && !roots_map(p->roots, folder, p->side, &b->path)) {
        struct text root = p->roots->paths[p->side];
        b->bases[b->base_count++] = as_prefix(b, p->roots->given[p->side]);
        b->bases[b->base_count++] = as_prefix(b, blocks_copy(&p->blocks, &root));
    }
    b->bases[b->base_count++] = folder ? as_prefix(b, place(b, p->side, folder, "")) : NULL;
    if (folder && folder[0])
        b->bases[b->base_count++] = "";
    for (size_t i = 0; i < b->base_count; i++)
        if (!b->bases[i])
            return false;
    return true;
}

/* Takes over the text. On failure, the project is as it was, and `line` says where. */
static bool add_lines(struct builder *b, const char *list_path, struct text *text, size_t *line)
{
    struct project *p = b->project, before = *p;
    struct list_reader reader = {text, .blocks = &p->blocks};
    text_string(text);
    bool added = blocks_add(&p->blocks, text->bytes) && !text->failed && choose_bases(b, list_path);
    if (!added)
        text_put(b->cause, NO_MEMORY);
    for (struct list_line next; added && list_next(&reader, &next);)
        added = add_line(b, &reader, &next);
    if (reader.cause.size > 0 || reader.cause.failed)
        added = fail(b->cause, "%s", cause_of(&reader.cause));
    if (!added) {
        p->count = before.count;
        p->permutations = before.permutations;
        p->excludes.count = before.excludes.count;
    }
    *line = reader.line;
    *text = (struct text){0};
    text_free(&reader.cause);
    free(reader.targets.items);
    free(reader.excludes.items);
    return added;
}

static bool read_list(const char *path, struct text *text, struct text *cause)
{
    bool read = read_path(path, false, text, cause);
    tidy_text(text);
    return read;
}

static bool add_new_list(struct builder *b, const char *given)
{
    struct project *p = b->project;
    const char *path = is_standard_stream(given) ? NULL : place(b, NEW_SIDE, "", given);
    path = path && exists(p, path) ? path : given;
    struct text text = {0};
    size_t line = 0;
    bool added = read_list(path, &text, b->cause);
    const char *copy = options_have_two_sides(p->options) ? blocks_copy(&p->blocks, &text) : "";
    if (added && !(copy && words_add(&p->list_texts, copy) && words_add(&p->lists, path)))
        added = fail(b->cause, NO_MEMORY);
    added = added && add_lines(b, path, &text, &line);
    text_free(&text);
    return added || complain_at(path, line, cause_of(b->cause));
}

/* If the old side has no list, or a wrong one, the new list serves both. */
static bool add_old_list(struct builder *b, size_t index)
{
    struct project *p = b->project;
    const char *new_path = b->new_side->lists.items[index];
    const char *new_text = b->new_side->list_texts.items[index];
    const char *path = place(b, OLD_SIDE, "", new_path);
    struct text text = {0}, real_path = {0};
    struct os_status status;
    size_t line;
    bool added = path && !is_standard_stream(new_path) &&
                 snapshot_find(p->history, path, &real_path, &status) == 0 &&
                 status.kind == OS_REGULAR && read_list(text_string(&real_path), &text, b->cause) &&
                 words_add(&p->lists, path) && strcmp(text_string(&text), new_text) != 0 &&
                 add_lines(b, path, &text, &line);
    p->has_other_lists |= added;
    if (b->cause->size > 0)
        text_format(&p->notes, "the old side's list is wrong (%s), so the new one serves both\n",
                    text_string(b->cause));
    b->cause->size = text.size = 0;
    text_put(&text, new_text);
    added = added || add_lines(b, new_path, &text, &line) ||
            complain_at(new_path, line, cause_of(b->cause));
    TEXTS_FREE(&text, &real_path);
    return added;
}

/* --since also looks in the folders above, up to the repository's root. */
static bool add_default_list(struct builder *b)
{
    struct project *p = b->project;
    size_t depth = p->history ? p->history->root.size / strlen("../") : 0;
    for (size_t up = 0; up <= depth; up++) {
        const char *root = up ? p->history->root.bytes : "";
        const char *path = blocks_join(&p->blocks, root, up * strlen("../"), DEFAULT_LIST);
        if (!path)
            return complain(PROGRAM, NO_MEMORY);
        if (exists(p, path))
            return add_new_list(b, path);
    }
    return complain(PROGRAM, "no input, and no " DEFAULT_LIST " here; --help shows the usage");
}

/* Projects */

static bool take_options(struct builder *b)
{
    struct project *p = b->project;
    const struct options *options = p->options;
    bool taken = true;
    p->common = options->shader;
    p->common.include_folders = (struct words){0};
    for (size_t i = 0; taken && i < options->shader.include_folders.count; i++) {
        const char *given = options->shader.include_folders.items[i];
        const char *folder = given[0] ? place_folder(b, "", given) : NULL;
        taken = !given[0] ||
                (folder && words_add(&p->common.include_folders, folder[0] ? folder : "."));
    }
    for (size_t i = 0; taken && i < options->excludes.count; i++)
        taken = words_add(&p->excludes, options->excludes.items[i]);
    return taken || complain(PROGRAM, NO_MEMORY);
}

static bool read_inputs(struct builder b)
{
    const struct project *p = b.project;
    const struct options *options = p->options;
    struct text cause = {0};
    b.cause = &cause;
    bool read = take_options(&b);
    if (read && options->input_count == 0)
        read = b.new_side ? add_old_list(&b, 0) : add_default_list(&b);
    for (size_t i = 0, lists = 0; read && i < options->input_count; i++) {
        const char *path = options->inputs[i].path;
        bool is_taken = !p->roots || (!options->list_count && i == p->side);
        if (options->inputs[i].is_list)
            read = b.new_side ? add_old_list(&b, lists++) : add_new_list(&b, path);
        else if (is_taken)
            read = add_given(&b, path) || complain_at(path, 0, cause_of(&cause));
    }
    TEXTS_FREE(&b.path, &cause);
    return read;
}

bool project_read_new(struct project *project, struct options *options)
{
    bool has_targets = options->targets.count > 0;
    return read_inputs((struct builder){project, .takes_targets = has_targets ? NULL : options}) &&
           (project->count > 0 || complain(PROGRAM, "no shader found: the list names none")) &&
           options_settle_targets(options, !has_targets);
}

bool project_read_old(struct project *project, const struct project *new_side)
{
    return read_inputs((struct builder){project, .new_side = new_side});
}

bool project_choose(const struct project *project, const struct argument *argument, size_t index,
                    struct shader_options *chosen)
{
    bool whole = choose_permutation(argument->line, &project->common, index, chosen);
    for (size_t i = 0; i < project->borrowed.count; i++)
        whole &= words_add(&chosen->include_folders, project->borrowed.items[i]);
    return whole;
}

void project_free(struct project *project)
{
    free(project->common.include_folders.items);
    free(project->borrowed.items);
    free(project->unchanged.items);
    free(project->excludes.items);
    free(project->arguments);
    free(project->lists.items);
    free(project->list_texts.items);
    text_free(&project->notes);
    blocks_free(&project->blocks);
}
