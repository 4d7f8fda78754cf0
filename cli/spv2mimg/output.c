#define _DEFAULT_SOURCE /* for realpath */
#include "cli/spv2mimg/output.h"

#include "cli/spv2mimg/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * The temporary files that exist. A signal handler cannot take a mutex, so a flag guards them, and
 * threads block signals while they hold it.
 */
static struct output *unfinished;
static unsigned long temporary_count;
static atomic_flag busy = ATOMIC_FLAG_INIT;

static void acquire(void)
{
    while (atomic_flag_test_and_set(&busy))
        poll(NULL, 0, 0);
}

static void lock(sigset_t *saved)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, saved);
    acquire();
}

static void unlock(const sigset_t *saved)
{
    atomic_flag_clear(&busy);
    pthread_sigmask(SIG_SETMASK, saved, NULL);
}

/* Keeps the flag, so that no thread starts another file before the signal ends the process. */
static void remove_unfinished(int number)
{
    acquire();
    for (const struct output *output = unfinished; output; output = output->next)
        unlink(output->temporary);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(EXIT_TROUBLE); /* the first process of a container ignores its own signal */
}

void output_catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = remove_unfinished}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

/* Beside the destination, since rename cannot leave a file system. */
static int create_temporary(struct output *output)
{
    int folder_size = (int)(file_name_of(output->destination) - output->destination);
    size_t size = (size_t)folder_size + 64;
    char *name = malloc(size);
    if (!name)
        return ENOMEM;

    sigset_t saved;
    int error;
    lock(&saved);
    do {
        snprintf(name, size, "%.*s." PROGRAM "-%ld-%lu", folder_size, output->destination,
                 (long)getpid(), temporary_count++);
        output->fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        error = output->fd < 0 ? errno : 0;
    } while (error == EEXIST);
    if (!error) {
        output->temporary = name;
        output->next = unfinished;
        unfinished = output;
    }
    unlock(&saved);
    if (error)
        free(name);
    return error;
}

static void forget_temporary(struct output *output)
{
    sigset_t saved;
    lock(&saved);
    struct output **link = &unfinished;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    unlock(&saved);
    free(output->temporary);
}

static bool names_descriptor(const char *path)
{
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/");
}

static int open_path(struct output *output, const char *path)
{
    struct stat old;
    bool found = stat(path, &old) == 0;
    /* Appending keeps what a redirection of /dev/stdout has already put in a file. */
    if (found && (!S_ISREG(old.st_mode) || names_descriptor(path))) {
        output->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return output->fd < 0 ? errno : 0;
    }
    output->exists = found && old.st_size > 0;
    output->destination = found ? realpath(path, NULL) : strdup(path);
    int error = output->destination ? create_temporary(output) : errno;
    if (!error && found)
        fchmod(output->fd, old.st_mode & 0777);
    return error;
}

int output_open(struct output *output, const char *path)
{
    *output = (struct output){.fd = STDOUT_FILENO};
    if (path && strcmp(path, "-") != 0) {
        output->path = path;
        output->fd = -1;
        output->error = open_path(output, path);
    }
    return output->error;
}

void output_write(void *owner, const char *bytes, size_t size)
{
    struct output *output = owner;
    if (!output->error)
        output->error = write_all(output->fd, bytes, size);
}

int output_close(struct output *output, bool keep)
{
    if (output->path && output->fd >= 0 && close(output->fd) != 0 && !output->error)
        output->error = errno;
    if (output->temporary) {
        if (keep && !output->error && rename(output->temporary, output->destination) != 0)
            output->error = errno;
        if (!keep || output->error)
            unlink(output->temporary);
        forget_temporary(output);
    }
    free(output->destination);
    return output->error;
}

int make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int error = mkdir(path, 0777) == 0 ? 0 : errno;
        *slash = '/';
        if (error && error != EEXIST)
            return error;
    }
    return 0;
}
