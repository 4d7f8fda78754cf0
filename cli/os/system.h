/*
 * cli/os holds the programs' calls to the operating system: what both sides share here, the rest
 * in posix/ and windows/. Strings are UTF-8. A function that returns int returns 0 or an errno.
 */
#ifndef CLI_OS_SYSTEM_H
#define CLI_OS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Call it first. It puts the arguments in UTF-8, makes the standard streams binary, and keeps
 * files from taking the number of one that is closed.
 */
int os_start(int *argc, char ***argv);

/* Since some fixed moment. */
int64_t os_milliseconds(void);
size_t os_core_count(void);
/* How many files the process may have open. */
size_t os_open_file_limit(void);
/* An environment variable whose value is in ASCII; "" if it is not set. */
const char *os_variable(const char *name);
void os_unset_variable(const char *name);

#endif
