/*
 * Other programs, started without a shell. However this process ends, they end with it, and so do
 * any that they start. `arguments` ends in NULL; its first is a path, or a name to look up in PATH.
 */
#ifndef CLI_OS_PROCESS_H
#define CLI_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

struct os_ending {
    enum { OS_EXITED, OS_SIGNALLED, OS_EXCEPTION, OS_TIMED_OUT } how;
    unsigned code; /* the exit status, POSIX's signal or Windows' exception */
};

/* Gives the program's path in new memory, or ENOENT. */
int os_find_program(const char *name, char **path);

/* Runs a program to its end. `streams` become its standard input, output and error. */
int os_run(const char *const *arguments, const int streams[3], unsigned seconds,
           struct os_ending *ending);

/* A program that keeps running, with its standard input and output connected to us. */
struct os_server;

/* It is installed beside this program. `seconds` limits each wait. Windows has no servers. */
int os_server_start(struct os_server **server, const char *name, unsigned seconds);
/* These move all the bytes. ETIMEDOUT means that the server hangs, other errors that it died. */
int os_server_send(struct os_server *server, const void *bytes, size_t size);
int os_server_receive(struct os_server *server, void *bytes, size_t size);
/* Takes NULL too. */
void os_server_stop(struct os_server *server);

#endif
