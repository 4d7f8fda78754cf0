/* Each program runs in a job, which Windows ends when our handle to it closes. */
#include "cli/os/process.h"

#include "cli/os/side.h"
#include "cli/os/thread.h"
#include "cli/os/windows/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_EXCEPTION 0xc0000000u

/* Held while handles can be inherited, which only one child may do. */
static struct os_monitor starting = OS_MONITOR;

/* An empty entry in PATH does not mean the working folder. */
bool side_is_program(const char *path)
{
    struct os_status status;
    return folder_size_of(path) > 0 && os_status(path, &status) == 0 && status.kind == OS_REGULAR;
}

/* Only an .exe will do: a batch file would pass its arguments through a shell. */
int os_find_program(const char *name, char **path)
{
    const char *dot = strrchr(name, '.'), *suffix = dot && _stricmp(dot, ".exe") == 0 ? "" : ".exe";
    const wchar_t *wide = _wgetenv(L"PATH");
    char *folders = narrow(wide ? wide : L""), *wanted = strdup(name);
    int error = ENOMEM;
    if (folders && wanted)
        error = search_folders(os_use_slashes(folders), ';', os_use_slashes(wanted), suffix, path);
    free(folders);
    free(wanted);
    return error;
}

/* A program splits its own command line. Backslashes are literal there, except before a quote. */
static char *put_quoted(char *out, const char *argument)
{
    *out++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || !*argument) {
            size_t escapes = backslashes + (*argument == '"');
            out = (char *)memset(out, '\\', escapes) + escapes;
        }
        if (!*argument)
            break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *out++ = *argument;
    }
    *out++ = '"';
    return out;
}

static wchar_t *join_arguments(const char *const *arguments)
{
    size_t size = 1;
    for (size_t i = 0; arguments[i]; i++)
        size += 2 * strlen(arguments[i]) + strlen(" \"\"");
    char *line = calloc(size, 1), *out = line;
    for (size_t i = 0; line && arguments[i]; i++) {
        if (i > 0)
            *out++ = ' ';
        out = put_quoted(out, arguments[i]);
    }
    wchar_t *wide = line ? widen(line) : NULL;
    free(line);
    return wide;
}

static void let_inherit(const STARTUPINFOW *streams, DWORD inherit)
{
    SetHandleInformation(streams->hStdInput, HANDLE_FLAG_INHERIT, inherit);
    SetHandleInformation(streams->hStdOutput, HANDLE_FLAG_INHERIT, inherit);
    SetHandleInformation(streams->hStdError, HANDLE_FLAG_INHERIT, inherit);
}

static int start_suspended(const char *const *arguments, const int fds[3],
                           PROCESS_INFORMATION *child)
{
    char *path;
    int error = os_find_program(arguments[0], &path);
    if (error)
        return error;
    wchar_t *program = widen(path), *line = join_arguments(arguments);
    STARTUPINFOW streams = {
        .cb = sizeof streams,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = handle_of(fds[OS_STDIN]),
        .hStdOutput = handle_of(fds[OS_STDOUT]),
        .hStdError = handle_of(fds[OS_STDERR]),
    };
    os_lock(&starting);
    let_inherit(&streams, HANDLE_FLAG_INHERIT);
    if (!program || !line)
        error = ENOMEM;
    else if (!CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                             &streams, child))
        error = last_error();
    let_inherit(&streams, 0);
    os_unlock(&starting);
    free(line);
    free(program);
    free(path);
    return error;
}

static struct os_ending run_in_job(HANDLE job, const PROCESS_INFORMATION *child, unsigned seconds)
{
    /* The second flag keeps a crash from opening a dialog. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, child->hProcess);
    ResumeThread(child->hThread);

    DWORD code = 0;
    if (WaitForSingleObject(child->hProcess, seconds * 1000) == WAIT_TIMEOUT) {
        TerminateProcess(child->hProcess, EXIT_FAILURE);
        WaitForSingleObject(child->hProcess, INFINITE);
        return (struct os_ending){OS_TIMED_OUT, 0};
    }
    GetExitCodeProcess(child->hProcess, &code);
    return (struct os_ending){code >= FIRST_EXCEPTION ? OS_EXCEPTION : OS_EXITED, code};
}

int os_run(const char *const *arguments, const int streams[3], unsigned seconds,
           struct os_ending *ending)
{
    PROCESS_INFORMATION child;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job)
        return last_error();
    int error = start_suspended(arguments, streams, &child);
    if (!error) {
        *ending = run_in_job(job, &child, seconds);
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    CloseHandle(job);
    return error;
}
