/*
 * Each program runs in a process group of its own, with a watchdog: a copy of this process that
 * kills the group when the time is up, or when a pipe that only we write to closes. That covers
 * every way in which we can end, SIGKILL included.
 */
#include "cli/os/process.h"

#include "cli/os/side.h"
#include "cli/os/system.h"
#include "cli/os/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

enum { NO_TIME_LIMIT = -1 };

struct group {
    pid_t watchdog, program;
};

struct os_server {
    struct group group;
    int socket;
};

/* Held while a descriptor exists that only one child may inherit. It also guards the pipe. */
static struct os_monitor starting = OS_MONITOR;
static int lifeline[2] = {-1, -1};

/* Finding programs */

bool side_is_program(const char *path)
{
    return access(path, X_OK) == 0 && !os_is_folder(path);
}

int os_find_program(const char *name, char **path)
{
    const char *folders = getenv("PATH");
    return search_folders(folders ? folders : "/bin:/usr/bin", ':', name, "", path);
}

static bool find_self(char path[PATH_MAX])
{
#ifdef __APPLE__
    char link[PATH_MAX];
    return _NSGetExecutablePath(link, &(uint32_t){sizeof link}) == 0 && realpath(link, path);
#else
    return readlink("/proc/self/exe", path, PATH_MAX - 1) >= 0;
#endif
}

/* Groups */

static void close_on_exec(const int pair[2])
{
    fcntl(pair[0], F_SETFD, FD_CLOEXEC);
    fcntl(pair[1], F_SETFD, FD_CLOEXEC);
}

static int start_watchdog(struct group *group, int milliseconds)
{
    if (lifeline[0] < 0) {
        signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no status to get */
        if (pipe(lifeline) != 0)
            return errno;
        close_on_exec(lifeline);
    }
    side_defer_interrupts(); /* the watchdog never allows them again */
    group->watchdog = fork();
    if (group->watchdog == 0) {
        close(lifeline[1]);
        struct pollfd parent = {.fd = lifeline[0], .events = POLLIN};
        while (poll(&parent, 1, milliseconds) < 0 && errno == EAGAIN) /* as macOS may give */
            continue;
        kill(-getpid(), SIGKILL);
        _exit(EXIT_FAILURE);
    }
    int error = group->watchdog < 0 || setpgid(group->watchdog, group->watchdog) != 0 ? errno : 0;
    side_allow_interrupts();
    return error;
}

static int start_program(struct group *group, const char *const *arguments, const int streams[3])
{
    char *path;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = os_find_program(arguments[0], &path);
    if (error)
        return error;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0) {
        free(path);
        return ENOMEM;
    }
    for (int fd = OS_STDIN; fd <= OS_STDERR && !error; fd++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group->watchdog);
    if (!error)
        error = posix_spawn(&group->program, path, &actions, &attributes, (char *const *)arguments,
                            environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(path);
    return error;
}

/* Returns the status of waitpid. */
static int reap(pid_t *child)
{
    int status = 0;
    while (*child > 0 && waitpid(*child, &status, 0) < 0 && errno == EINTR)
        continue;
    *child = 0;
    return status;
}

static void end_group(struct group *group)
{
    if (group->watchdog > 0)
        kill(-group->watchdog, SIGKILL);
    reap(&group->program);
    reap(&group->watchdog);
}

int os_run(const char *const *arguments, const int streams[3], unsigned seconds,
           struct os_ending *ending)
{
    struct group group = {0};
    int limit = (int)seconds * 1000;
    int64_t deadline = os_milliseconds() + limit;
    os_lock(&starting);
    int error = start_watchdog(&group, limit);
    if (!error)
        error = start_program(&group, arguments, streams);
    os_unlock(&starting);

    int status = reap(&group.program);
    end_group(&group);
    if (WIFEXITED(status))
        *ending = (struct os_ending){OS_EXITED, (unsigned)WEXITSTATUS(status)};
    else if (os_milliseconds() < deadline)
        *ending = (struct os_ending){OS_SIGNALLED, (unsigned)WTERMSIG(status)};
    else
        *ending = (struct os_ending){OS_TIMED_OUT, 0};
    return error;
}

/* Servers. Unlike a pipe, a socket has time limits, and can fail without a signal. */

static int connect_server(struct os_server *server, const char *const *arguments, unsigned seconds)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0)
        return errno;
    close_on_exec(pair);
    server->socket = pair[0];
    struct timeval limit = {.tv_sec = seconds};
    setsockopt(server->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(server->socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
#ifdef SO_NOSIGPIPE /* macOS documents only this, and not MSG_NOSIGNAL */
    setsockopt(server->socket, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    int error = start_program(&server->group, arguments, (int[]){pair[1], pair[1], pair[1]});
    close(pair[1]);
    return error;
}

int os_server_start(struct os_server **server, const char *name, unsigned seconds)
{
    char path[PATH_MAX] = ""; /* if this program's own is unknown, PATH is searched */
    size_t size = find_self(path) ? folder_size_of(path) : 0;
    snprintf(path + size, sizeof path - size, "%s", name);
    if (size > 0 && !side_is_program(path))
        return ENOENT;
    *server = malloc(sizeof **server);
    if (!*server)
        return ENOMEM;
    **server = (struct os_server){.socket = -1};
    os_lock(&starting);
    int error = start_watchdog(&(*server)->group, NO_TIME_LIMIT);
    if (!error)
        error = connect_server(*server, (const char *[]){path, NULL}, seconds);
    os_unlock(&starting);
    if (error) {
        os_server_stop(*server);
        *server = NULL;
    }
    return error;
}

/* Adds what send or recv moved to `done`. */
static int advance(size_t *done, ssize_t moved)
{
    if (moved > 0)
        *done += (size_t)moved;
    else if (moved == 0)
        return EPIPE;
    else if (errno != EINTR)
        return errno == EAGAIN ? ETIMEDOUT : errno;
    return 0;
}

int os_server_send(struct os_server *server, const void *bytes, size_t size)
{
    int error = 0;
    for (size_t done = 0; done < size && !error;)
        error = advance(
            &done, send(server->socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
    return error;
}

int os_server_receive(struct os_server *server, void *bytes, size_t size)
{
    int error = 0;
    for (size_t done = 0; done < size && !error;)
        error = advance(&done, recv(server->socket, (char *)bytes + done, size - done, 0));
    return error;
}

void os_server_stop(struct os_server *server)
{
    if (!server)
        return;
    end_group(&server->group);
    if (server->socket >= 0)
        close(server->socket);
    free(server);
}
