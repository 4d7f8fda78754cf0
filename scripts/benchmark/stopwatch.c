/*
 * stopwatch PROGRAM [ARGUMENT]...
 *
 * Runs a program with its output discarded, and prints its exit status, its wall and CPU seconds
 * and its peak resident bytes. Python cannot measure that: a child's peak starts at its parent's.
 */
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SECONDS = 300 };

extern char **environ;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    int results = dup(STDOUT_FILENO), status;
    pid_t child;
    if (argc < 2 || !freopen("/dev/null", "w", stdout))
        return 2;
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});

    double start = now();
    if (posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
        waitpid(child, &status, 0) != child)
        return 2;
    double wall = now() - start;

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    dprintf(results, "%d %.6f %.6f %ld\n",
            WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), wall,
            seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024);
    return 0;
}
