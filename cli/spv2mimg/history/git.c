#include "cli/spv2mimg/history/git.h"

#include "cli/input/read_file.h"
#include "cli/os/system.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>

/* A partial clone, or Git LFS, may have to download a file. */
enum { GIT_SECONDS = 600, MOST_ANSWERED = 1 << 30 };

#define NO_GIT_ADVICE "it, or compare with --diff or --baseline" /* after "install" */

struct call {
    const char *folder;
    const char *const *words;
};

/* The settings that let git overlook an edit are undone. */
static void add_arguments(struct text *command, const char *product_path, const void *context)
{
    const struct call *call = context;
    add_words(command, product_path,
              WORDS("--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.trustctime=true",
                    "-c", "core.checkStat=default", "-C", call->folder));
    add_words(command, product_path, call->words);
}

bool git_to_file(const char *folder, const char *const *words, const struct text *input,
                 struct os_temporary *output, struct text *cause)
{
    if (!check_temporary(os_temporary_create(output, ""), cause))
        return false;
    struct text log = {0};
    struct call call = {folder, words};
    struct tool git = {"git", NO_GIT_ADVICE, GIT_SECONDS, add_arguments, &call, input, .log = &log};
    git.output = output->fd;
    bool succeeded = tool_run(&git, cause);
    text_free(&log);
    return succeeded;
}

bool git_answer(const char *folder, const char *const *words, const struct text *input,
                struct text *output, struct text *cause)
{
    struct os_temporary file = {0};
    bool succeeded = git_to_file(folder, words, input, &file, cause);
    int error = file.path ? read_named(file.path, true, MOST_ANSWERED, output) : 0;
    os_temporary_remove(&file);
    text_string(output);
    return succeeded &&
           ((!error && !output->failed) ||
            fail(cause, "cannot read what git wrote: %s", strerror(error ? error : ENOMEM)));
}

static bool is_commit(const char *revision)
{
    struct text name = {0}, ignored = {0};
    text_format(&name, "%s^{commit}", revision);
    bool found = git_answer("", WORDS("rev-parse", "--verify", text_string(&name)), NULL, &ignored,
                            &ignored);
    TEXTS_FREE(&name, &ignored);
    return found;
}

static void explain_no_base(const char *revision, bool is_shallow, struct text *cause)
{
    struct text remote = {0};
    text_format(&remote, "origin/%s", revision);
    cause->size = 0;
    if (!is_commit("HEAD"))
        text_put(cause, "the repository has no commit yet, so there is nothing to compare with");
    else if (is_commit(revision))
        text_format(cause, "'%s' and HEAD have no commit in common", revision);
    else if (is_commit(text_string(&remote)))
        text_format(cause, "unknown revision '%s'; try --since %s", revision, text_string(&remote));
    else
        text_format(cause, "unknown revision '%s'; check its name, or get it with `git fetch`",
                    revision);
    if (is_shallow)
        text_put(cause, ". This is a shallow clone: run `git fetch --unshallow`, or give "
                        "actions/checkout `fetch-depth: 0`");
    text_free(&remote);
}

/* The answer has a line for each option, then HEAD, REV, and each merge base after a ^. */
bool git_find_base(const char *revision, struct text *root, struct text *base, struct text *cause)
{
    if (revision[0] == '-')
        return fail(cause, "--since takes a revision, such as main, not '%s'", revision);
    /* A hook gets these, which mislead git in a subfolder or a submodule. */
    os_unset_variable("GIT_INDEX_FILE");
    if (!os_variable("GIT_WORK_TREE")[0])
        os_unset_variable("GIT_DIR");
    struct text range = {0}, answer = {0};
    text_format(&range, "%s...HEAD", revision);
    const char *const *words =
        WORDS("rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-cdup",
              text_string(&range), "--");
    bool found =
        range.failed ? fail(cause, NO_MEMORY) : git_answer("", words, NULL, &answer, cause);
    bool has_run = found || starts_with(text_string(cause), "git failed");
    const char *facts = text_string(&answer), *first_base = strstr(facts, "\n^");
    found &= starts_with(facts, "true\n") && first_base;
    if (found) {
        const char *up = strchr(facts + strlen("true\n"), '\n') + 1;
        text_bytes(root, up, strcspn(up, "\n"));
        text_bytes(base, first_base + 2, strcspn(first_base + 2, "\n"));
    } else if (has_run && starts_with(facts, "true\n")) {
        explain_no_base(revision, starts_with(facts, "true\ntrue"), cause);
    } else if (has_run) {
        text_format(cause,
                    "%s--since needs a git working tree; outside one, use --diff or --baseline",
                    cause->size ? "\n" : "");
    }
    TEXTS_FREE(&range, &answer);
    return found && ((!root->failed && !base->failed) || fail(cause, NO_MEMORY));
}
