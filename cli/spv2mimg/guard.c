#include "cli/spv2mimg/guard.h"

#include "cli/spv2mimg/comparison.h"
#include "cli/spv2mimg/inputs/ancestors.h"
#include "cli/spv2mimg/inputs/shader_name.h"

static bool is_regular(const char *path, struct os_status *status)
{
    return path && !is_standard_stream(path) && os_status(path, status) == 0 &&
           status->kind == OS_REGULAR;
}

static bool is_same_file(const char *path, struct os_file_id id)
{
    struct os_status other;
    return path &&
           (is_standard_stream(path) ? os_status_of(OS_STDIN, &other) : os_status(path, &other)) ==
               0 &&
           os_same_file(other.id, id);
}

/* Neither need exist. */
static bool is_same_place(const char *first, const char *second)
{
    struct os_status status;
    if (!first || !second || is_standard_stream(first) || is_standard_stream(second))
        return false;
    if (os_status(first, &status) == 0)
        return status.kind == OS_REGULAR && is_same_file(second, status.id);
    struct ancestors a, b;
    ancestors_begin(&a, first);
    ancestors_begin(&b, second);
    bool same = ancestors_next(&a) && ancestors_next(&b) && os_same_file(a.id, b.id) &&
                strcmp(a.below, b.below) == 0;
    ancestors_end(&a);
    ancestors_end(&b);
    return same;
}

/* What has a shader's name is protected even if this run leaves it out. */
static bool may_replace(const struct project *project, const char *path, bool is_baseline)
{
    struct os_status output;
    if (!is_regular(path, &output))
        return true;
    bool is_input = !is_baseline && is_same_file(project->options->baseline, output.id);
    for (size_t i = 0; i < project->count; i++)
        is_input |= is_same_file(project->arguments[i].path, output.id);
    for (size_t i = 0; i < project->lists.count; i++)
        is_input |= is_same_file(project->lists.items[i], output.id);
    if (is_input)
        return complain(path, REPLACES_INPUT);
    struct shader_name name = parse_shader_name(path);
    if (name.language || name.stage)
        return complain(path, "the output would replace a shader");
    if (output.size == 0 || is_baseline == is_baseline_file(path))
        return true;
    return complain(path, is_baseline ? "the baseline would replace a file that is not one; "
                                        "remove it first, or choose another name"
                                      : REPLACES_BASELINE);
}

bool guard_named_files(const struct project *project)
{
    const struct options *options = project->options;
    if (is_same_place(options->output, options->save_baseline))
        return complain(options->output, "-o and --save-baseline name the same file");
    return may_replace(project, options->output, false) &&
           may_replace(project, options->save_baseline, true);
}

bool replaces_a_file(const struct options *options)
{
    struct os_status status;
    return is_regular(options->output, &status) || is_regular(options->save_baseline, &status);
}

bool guard_read_files(const struct options *options, struct coverage *coverage)
{
    const char *const paths[] = {options->output, options->save_baseline};
    struct os_status status;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (is_regular(paths[i], &status) && coverage_has_read(coverage, paths[i]))
            return complain(paths[i], REPLACES_INPUT);
    return true;
}
