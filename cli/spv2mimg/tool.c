#include "cli/spv2mimg/tool.h"

#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/read_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Nameless files stand in for pipes: they cannot deadlock, and nothing is left to clean up. */
enum { INPUT, LOG, PRODUCT, FILE_COUNT };
enum { PRODUCT_FD = 3 };

static int open_nameless(int *fd)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" PROGRAM "-XXXXXX", folder && folder[0] ? folder : "/tmp");
    int first = mkstemp(path);
    if (first < 0)
        return errno;
    unlink(path);
    /* Above the numbers that the program gets, so that handing one over cannot close another. */
    *fd = fcntl(first, F_DUPFD_CLOEXEC, PRODUCT_FD + 1);
    int error = *fd < 0 ? errno : 0;
    close(first);
    return error;
}

static int open_files(const struct tool *tool, int files[FILE_COUNT])
{
    int error = 0;
    for (size_t i = 0; i < FILE_COUNT && !error; i++)
        error = open_nameless(&files[i]);
    if (!error)
        error = write_all(files[INPUT], tool->input, tool->input_size);
    if (!error)
        lseek(files[INPUT], 0, SEEK_SET);
    return error;
}

static int spawn(const struct tool *tool, const char *name, const int files[FILE_COUNT], pid_t *pid)
{
    const int sources[] = {[STDIN_FILENO] = files[INPUT],
                           [STDOUT_FILENO] = files[LOG],
                           [STDERR_FILENO] = files[LOG],
                           [PRODUCT_FD] = files[PRODUCT]};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int fd = 0; fd <= PRODUCT_FD && !error; fd++)
        error = posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    tool->arguments[0] = name;
    if (!error)
        error = posix_spawnp(pid, name, &actions, NULL, (char *const *)tool->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int read_back(int fd, struct text *contents)
{
    lseek(fd, 0, SEEK_SET);
    return read_file(fd, true, contents);
}

/* Returns 0 or the errno, and sets the status of waitpid. */
static int run(const struct tool *tool, const int files[FILE_COUNT], int *status)
{
    pid_t pid = 0;
    int error = spawn(tool, tool->name, files, &pid);
    if (error == ENOENT && tool->other_name)
        error = spawn(tool, tool->other_name, files, &pid);
    while (!error && waitpid(pid, status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    if (!error)
        error = read_back(files[LOG], tool->log);
    if (!error && tool->product)
        error = read_back(files[PRODUCT], tool->product);
    return error;
}

static bool judge(const struct tool *tool, int error, int status, struct text *cause)
{
    if (error == ENOENT)
        text_format(cause, "%s was not found in PATH; install %s", tool->name, tool->package);
    else if (error)
        text_format(cause, "cannot run %s: %s", tool->name, strerror(error));
    else if (WIFSIGNALED(status))
        text_format(cause, "%s crashed with signal %d", tool->arguments[0], WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        text_format(cause, "%s failed with status %d", tool->arguments[0], WEXITSTATUS(status));
    else if (tool->product && tool->product->size == 0)
        text_format(cause, "%s wrote no module", tool->arguments[0]);
    else
        return true;

    if (!error && tool->log->size > 0)
        text_format(cause, ":\n%s", text_string(tool->log));
    while (cause->size > 0 && strchr(" \r\n", cause->bytes[cause->size - 1]))
        cause->size--;
    return false;
}

bool tool_run(const struct tool *tool, struct text *cause)
{
    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no status to wait for */
    int files[FILE_COUNT] = {-1, -1, -1}, status = 0;
    int error = open_files(tool, files);
    if (error)
        text_format(cause, "cannot write a temporary file for %s: %s", tool->name, strerror(error));
    bool succeeded = false;
    if (!error) {
        error = run(tool, files, &status);
        succeeded = judge(tool, error, status, cause);
    }
    for (size_t i = 0; i < FILE_COUNT; i++)
        if (files[i] >= 0)
            close(files[i]);
    return succeeded;
}
