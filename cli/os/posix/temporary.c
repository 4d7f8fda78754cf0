#include "cli/os/side.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, EXIT_INTERRUPTED = 2, WRITABLE = S_IWUSR | S_IWGRP | S_IWOTH };

/* Interrupts */

static _Thread_local sigset_t usual_mask;

static void end_by_signal(int number)
{
    remove_all_temporaries();
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(EXIT_INTERRUPTED); /* the first process of a container ignores its own signal */
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = end_by_signal}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
}

void side_defer_interrupts(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_signals);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual_mask);
}

void side_allow_interrupts(void)
{
    pthread_sigmask(SIG_SETMASK, &usual_mask, NULL);
}

/* Temporary files */

const char *os_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

int side_create(const char *path, bool owner_only, int *fd)
{
    *fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, owner_only ? 0600 : 0666);
    return *fd < 0 ? errno : 0;
}

int side_create_folder(const char *path)
{
    return mkdir(path, 0700) == 0 ? 0 : errno;
}

void side_remove(const char *path)
{
    if (unlink(path) != 0)
        rmdir(path);
}

/* Outputs */

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static int follow_links(const char *start, char **path)
{
    *path = strdup(start);
    for (int links = 0; *path; links++) {
        char target[PATH_MAX];
        ssize_t size = readlink(*path, target, sizeof target - 1);
        if (size < 0)
            return 0;
        if (links == MAX_LINKS)
            return ELOOP;
        target[size] = '\0';
        char *link = *path;
        *path = join_path(link, os_is_absolute(target) ? 0 : folder_size_of(link), target, "");
        free(link);
    }
    return ENOMEM;
}

static bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/std") == path || strstr(path, "/dev/fd/") == path;
}

int os_output_open(struct os_output *output, const char *path)
{
    *output = (struct os_output){.file.fd = -1};
    struct stat old;
    bool found = stat(path, &old) == 0;
    /* Appending keeps what a redirection of /dev/stdout has already put in a file. */
    if (found && (!S_ISREG(old.st_mode) || names_descriptor(path))) {
        output->file.fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return output->file.fd < 0 ? errno : 0;
    }
    /* A rename would not ask, and `access` lets root write anything. */
    if (found && (!(old.st_mode & WRITABLE) || access(path, W_OK) != 0))
        return EACCES;

    int error = follow_links(path, &output->destination);
    if (!error)
        error = create_beside_destination(output);
    if (!error && found) {
        output->replaces = old.st_size > 0;
        output->in_place = fchown(output->file.fd, old.st_uid, old.st_gid) != 0;
        fchmod(output->file.fd, output->in_place ? 0600 : old.st_mode & 0777);
    }
    return error;
}

static int copy_contents(int from, int to)
{
    char block[1 << 14];
    size_t count;
    int error;
    do {
        error = os_read(from, block, sizeof block, &count);
        if (!error)
            error = os_write(to, block, count);
    } while (!error && count > 0);
    return error;
}

static int copy_into(const char *source, const char *destination)
{
    int from, error = os_open(source, &from);
    if (error)
        return error;
    int to = open(destination, O_WRONLY | O_TRUNC | O_CLOEXEC);
    error = to < 0 ? errno : copy_contents(from, to);
    if (to >= 0 && close(to) != 0 && !error)
        error = errno;
    close(from);
    return error;
}

int side_replace(const struct os_output *output)
{
    if (!output->in_place)
        return rename(output->file.path, output->destination) == 0 ? 0 : errno;
    int error = copy_into(output->file.path, output->destination);
    side_remove(output->file.path);
    return error;
}
