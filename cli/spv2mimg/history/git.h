/* git, as a program. Only commands that write nothing to the repository are used. */
#ifndef CLI_HISTORY_GIT_H
#define CLI_HISTORY_GIT_H

#include "cli/os/temporary.h"
#include "cli/spv2mimg/load/tool.h"

/*
 * Runs git in a folder, which may be "". `input` may be NULL. The output goes to a new temporary
 * file, which the caller removes either way. On failure, writes why to `cause`.
 */
bool git_to_file(const char *folder, const char *const *words, const struct text *input,
                 struct os_temporary *output, struct text *cause);
/* The same, which replaces the buffer's contents with the output, even if git fails. */
bool git_answer(const char *folder, const char *const *words, const struct text *input,
                struct text *output, struct text *cause);

/* Finds the working tree's root, as a prefix such as "../", and the merge base of REV and HEAD. */
bool git_find_base(const char *revision, struct text *root, struct text *base, struct text *cause);

#endif
