#define _DEFAULT_SOURCE /* for d_type, which saves a stat of each file */
#include "cli/os/side.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int describe(const struct stat *file, struct os_status *status)
{
    *status = (struct os_status){
        OS_SPECIAL, {(uint64_t)file->st_dev, file->st_ino}, (uint64_t)file->st_size};
    if (S_ISREG(file->st_mode))
        status->kind = OS_REGULAR;
    else if (S_ISDIR(file->st_mode))
        status->kind = OS_FOLDER;
    return 0;
}

int os_status(const char *path, struct os_status *status)
{
    struct stat file;
    return stat(path, &file) == 0 ? describe(&file, status) : errno;
}

int os_status_of(int fd, struct os_status *status)
{
    struct stat file;
    return fstat(fd, &file) == 0 ? describe(&file, status) : errno;
}

int os_open(const char *path, int *fd)
{
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? errno : 0;
}

bool os_is_terminal(int fd)
{
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool os_stderr_is_stdout(void)
{
    struct stat out, err;
    return fstat(OS_STDOUT, &out) == 0 && fstat(OS_STDERR, &err) == 0 && out.st_dev == err.st_dev &&
           out.st_ino == err.st_ino;
}

static enum os_kind kind_of(const struct dirent *entry)
{
    switch (entry->d_type) {
    case DT_REG:
        return OS_REGULAR;
    case DT_DIR:
        return OS_FOLDER;
    case DT_LNK:
    case DT_UNKNOWN:
        return OS_UNSURE;
    default:
        return OS_SPECIAL;
    }
}

int os_list_folder(const char *path, os_visitor *visit, void *context)
{
    DIR *stream = opendir(path);
    if (!stream)
        return errno;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            break;
        visit(context, entry->d_name, kind_of(entry));
    }
    int error = errno;
    closedir(stream);
    return error;
}

int os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

char *os_use_slashes(char *path)
{
    return path;
}

bool os_is_absolute(const char *path)
{
    return path[0] == '/';
}

char *os_rooted_path(const char *path)
{
    char folder[PATH_MAX] = "";
    if (!os_is_absolute(path) && !getcwd(folder, sizeof folder))
        memcpy(folder, "/",
               sizeof "/"); /* the working folder is gone, and nothing in it will open */
    return join_path(folder, strlen(folder), path, "");
}

bool os_matches(const char *glob, const char *text)
{
    return fnmatch(glob, text, 0) == 0;
}

bool os_is_unexpanded(const char *argument)
{
    (void)argument;
    return false;
}
