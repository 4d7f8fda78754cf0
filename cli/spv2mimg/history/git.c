#include "cli/spv2mimg/history/git.h"

#include "cli/os/process.h"
#include "cli/spv2mimg/load/tool.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/read_file.h"

#include <errno.h>

/* A partial clone, or Git LFS, may have to download a file. */
enum { GIT_SECONDS = 600, MOST_WORDS = 16 };

static int run(const char *folder, const char *const *words, const struct text *lines, int output,
               struct text *log, struct os_ending *ending)
{
    const char *arguments[MOST_WORDS] = {"git", "--no-optional-locks", "-C", folder};
    size_t count = 0;
    while (arguments[count])
        count++;
    while (*words)
        arguments[count++] = *words++;

    struct os_temporary input = {0}, errors = {0};
    int error = os_temporary_create(&input, "");
    if (!error && lines) {
        error = os_write(input.fd, lines->bytes, lines->size);
        os_rewind(input.fd);
    }
    if (!error)
        error = os_temporary_create(&errors, "");
    if (!error)
        error = os_run(arguments, (int[]){input.fd, output, errors.fd}, GIT_SECONDS, ending);
    if (!error) {
        os_rewind(errors.fd);
        error = read_file(errors.fd, true, log);
    }
    os_temporary_remove(&input);
    os_temporary_remove(&errors);
    return error;
}

bool git_to_file(const char *folder, const char *const *words, const struct text *input,
                 struct os_temporary *output, struct text *cause)
{
    if (!check_temporary(os_temporary_create(output, ""), cause))
        return false;
    struct text log = {0};
    struct os_ending ending = {0};
    int error = run(folder, words, input, output->fd, &log, &ending);
    if (error == ENOENT)
        text_put(cause, "--since needs git, which was not found in PATH; install it, or compare "
                        "with --diff or --baseline");
    else if (error)
        text_format(cause, "cannot run git: %s", strerror(error));
    else if (ending.how == OS_TIMED_OUT)
        text_format(cause, "git did not finish in %d s", GIT_SECONDS);
    bool succeeded = !error && ending.how != OS_TIMED_OUT &&
                     tool_succeeded(&(struct tool){"git", .log = &log}, ending, cause);
    text_free(&log);
    return succeeded;
}

bool git_answer(const char *folder, const char *const *words, const struct text *input,
                struct text *output, struct text *cause)
{
    struct os_temporary file = {0};
    bool read = git_to_file(folder, words, input, &file, cause) &&
                read_path(file.path, true, output, cause);
    os_temporary_remove(&file);
    if (read && output->size > 0 && output->bytes[output->size - 1] == '\n')
        output->size--;
    return read;
}

static bool is_commit(const char *revision)
{
    struct text name = {0}, ignored = {0};
    text_format(&name, "%s^{commit}", revision);
    bool found = git_answer("", GIT_WORDS("rev-parse", "--verify", text_string(&name)), NULL,
                            &ignored, &ignored);
    TEXTS_FREE(&name, &ignored);
    return found;
}

static bool explain_no_base(const char *revision, bool is_shallow, struct text *cause)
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
    return false;
}

bool git_find_base(const char *revision, struct text *root, struct text *base, struct text *cause)
{
    if (revision[0] == '-')
        return fail(cause, "--since takes a revision, such as main, not '%s'", revision);
    if (!git_answer("",
                    GIT_WORDS("rev-parse", "--is-inside-work-tree", "--is-shallow-repository",
                              "--show-cdup"),
                    NULL, base, cause))
        return strstr(text_string(cause), "git failed") &&
               fail(cause, "\n--since needs a git working tree; outside one, use --diff or "
                           "--baseline");
    const char *facts = text_string(base), *last = strrchr(facts, '\n');
    if (!starts_with(facts, "true\n"))
        return fail(cause, "--since needs a git working tree; run it in a checkout");
    bool is_shallow = starts_with(facts, "true\ntrue");
    text_put(root, last + 1);
    return git_answer("", GIT_WORDS("merge-base", revision, "HEAD"), NULL, base, cause) ||
           explain_no_base(revision, is_shallow, cause);
}
