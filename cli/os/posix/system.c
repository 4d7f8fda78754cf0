#include "cli/os/system.h"

#include "cli/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

int os_start(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
    (void)argc, (void)argv;
    /* The stand-in is open the wrong way round, so using it still fails. */
    for (int fd = OS_STDIN; fd <= OS_STDERR; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd == OS_STDIN ? O_WRONLY : O_RDONLY) < 0)
            return errno;
    return 0;
}

int64_t os_milliseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

size_t os_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (size_t)count;
}

size_t os_open_file_limit(void)
{
    struct rlimit limit;
    bool limited = getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < SIZE_MAX;
    return limited ? (size_t)limit.rlim_cur : SIZE_MAX;
}

void os_unset_variable(const char *name)
{
    unsetenv(name);
}
