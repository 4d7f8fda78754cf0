/* Which files of a folder are shaders to take: by their names, --include and --exclude. */
#ifndef CLI_INPUTS_FILTERS_H
#define CLI_INPUTS_FILTERS_H

#include "cli/spv2mimg/inputs/project.h"
#include "cli/spv2mimg/inputs/skipped.h"

/* The path is the argument's, or lies below it; `root_size` is the size of the argument's part. */
struct found_path {
    const struct argument *argument;
    const char *path;
    size_t root_size;
};

bool is_excluded(const struct project *project, struct found_path found);
bool is_included(const struct project *project, struct found_path found);
/* Whether an --include matches it by the end of its name, as *.bin does and post* does not. */
bool is_asked_for(const struct project *project, struct found_path found);
/* By the file's name alone. */
enum skip_reason reason_to_skip(const struct project *project, const struct argument *argument,
                                const char *name);

#endif
