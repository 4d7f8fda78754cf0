#include "cli/spv2mimg/guard.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/inputs/ancestors.h"
#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/message.h"
#include "report/compare/baseline.h"

bool is_regular_file(const char *path)
{
    struct os_status status;
    return path && !is_standard_stream(path) && os_status(path, &status) == 0 &&
           status.kind == OS_REGULAR;
}

/* Neither need exist. */
static bool is_same_place(const char *first, const char *second)
{
    struct os_status one, other;
    if (!first || !second || is_standard_stream(first) || is_standard_stream(second))
        return false;
    if (os_status(first, &one) == 0)
        return one.kind == OS_REGULAR && os_status(second, &other) == 0 &&
               os_same_file(one.id, other.id);
    struct ancestors a, b;
    ancestors_begin(&a, first);
    ancestors_begin(&b, second);
    bool same = ancestors_next(&a) && ancestors_next(&b) && os_same_file(a.id, b.id) &&
                strcmp(a.below, b.below) == 0;
    ancestors_end(&a);
    ancestors_end(&b);
    return same;
}

static bool is_unread(struct coverage *coverage, const char *path)
{
    return !is_regular_file(path) || !coverage_has_read(coverage, path) ||
           complain(path, "the output would replace an input");
}

/* What has a shader's name is protected even if this run leaves it out. */
static bool may_replace(struct coverage *coverage, const char *path, bool is_baseline)
{
    if (!is_regular_file(path))
        return true;
    if (!is_unread(coverage, path))
        return false;
    struct shader_name name = parse_shader_name(path);
    if (name.language || name.stage)
        return complain(path, "the output would replace a shader");
    struct text start = {0};
    bool is_empty = read_named(path, true, 0, &start) == 0;
    tidy_text(&start);
    bool is_same_kind = baseline_is_one(&start) == is_baseline;
    if (!TEXTS_FREE(&start))
        return complain(PROGRAM, NO_MEMORY);
    if (is_empty || is_same_kind)
        return true;
    return complain(path, is_baseline
                              ? "the baseline would replace a file that is not one; "
                                "remove it first, or choose another name"
                              : "the output would replace a baseline; --save-baseline writes one");
}

bool replaces_a_file(const struct options *options)
{
    return options->out_dir || is_regular_file(options->output) ||
           is_regular_file(options->save_baseline);
}

bool guard_named_files(const struct project sides[SIDE_COUNT], struct outcome *outcome)
{
    const struct options *options = sides->options;
    if (is_same_place(options->output, options->save_baseline))
        return complain(options->output, "-o and --save-baseline name the same file");
    if (!replaces_a_file(options))
        return true;
    for (const struct project *side = sides; side < sides + SIDE_COUNT; side++) {
        for (size_t i = 0; i < side->count; i++)
            coverage_add_path(&outcome->coverage, side->arguments[i].path);
        for (size_t i = 0; i < side->lists.count; i++)
            coverage_add_path(&outcome->coverage, side->lists.items[i]);
    }
    return may_replace(&outcome->coverage, options->output, false) &&
           may_replace(&outcome->coverage, options->save_baseline, true);
}

bool guard_read_files(const struct options *options, struct outcome *outcome)
{
    bool fine = is_unread(&outcome->coverage, options->output) &&
                is_unread(&outcome->coverage, options->save_baseline);
    for (struct replacement *file = outcome->replacements; file; file = file->next)
        fine &= may_replace(&outcome->coverage, file->path, false);
    for (struct replacement *file = outcome->replacements; file && fine; file = file->next)
        fine = close_output(&file->output, true);
    return fine;
}
